"""The built-in task of taking a message."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from voicerag.settings import Settings
from voicerag.tasks.catalogue import Parameter, Task
from voicerag.tasks.formats import Context, Format, Name, Phone, Text
from voicerag.text.sentences import split_sentences
from voicerag.understanding.smalltalk import kinds_in
from voicerag.understanding.utterance import Utterance

NAME = "message"


@dataclass(frozen=True)
class Message(Task):
    own_number: str = ""
    """The number that the caller is calling from, if the exchange gave it."""
    promise: str = ""
    earlier: tuple[str, ...] = ()
    """What the caller said before, without which "can you see to it?" would mean nothing."""

    @property
    def taken(self) -> str:
        return f"Thank you. I have taken your message. {self.promise}".strip()

    def read_back(self, values: Mapping[str, str], spelled: frozenset[str]) -> str:
        said = {
            p.name: p.format.described(values[p.name], spelled)
            for p in self.parameters
            if p.name in values
        }
        if values.get("phone") == self.own_number:
            said["phone"] = "the number that you are calling from"
        message = said.pop("message")
        sender = f", with {' and '.join(said.values())}" if said else ""
        return f"I will pass on {message}{sender.removesuffix('.')}."


def message_task(
    settings: Settings, own_number: str = "", earlier: tuple[str, ...] = ()
) -> Message:
    def parameter(name: str, label: str, question: str, kind: type[Format]) -> Parameter:
        form = kind(context=Context(label, question, country=settings.country))
        # A message is worth having even from someone whose name cannot be made out.
        return Parameter(name, label, question, form, is_optional=kind is not Text)

    parameters = (
        parameter("message", "message", "What is the message?", Text),
        parameter("name", "name", "What is your name?", Name),
        parameter("phone", "phone number", "What number can we reach you on?", Phone),
    )
    # The exchange may give an extension, or a stand-in for a withheld number.
    own_number = own_number if parameters[-1].format.accepts(own_number) else ""
    promise = settings.messages.promise if settings.messages else ""
    return Message(NAME, "leave a message", (), (), parameters, own_number, promise, earlier)


def is_aside(said: Utterance) -> bool:
    """Whether a turn asks us something, where free text was awaited.

    "Can you tell her I'm late?" and "Could the nurse ring me?" are messages all the same.
    """
    sentences = [Utterance(sentence) for sentence in split_sentences(said.text)]
    return all(_asks(one) or kinds_in(one) for one in sentences)


def _asks(said: Utterance) -> bool:
    is_errand = re.search(r"^(?:can|could|will|would) (?:you|some\w+)\b|\b(?:me|us)\b", said.gist)
    return said.asks_for_facts or (sounds_asked(said) and not is_errand)


def sounds_asked(said: Utterance) -> bool:
    """Also true of a follow-up with no verb, such as "and on Saturday?"."""
    return said.is_question or said.text.rstrip().endswith("?")
