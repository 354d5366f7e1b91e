"""The built-in task of taking a message."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from voicerag.settings import Settings
from voicerag.tasks.catalogue import Parameter, Task
from voicerag.tasks.formats import Context, Format, Name, Phone, Text
from voicerag.text.sentences import split_sentences
from voicerag.text.words import content_stems
from voicerag.understanding.smalltalk import kinds_in
from voicerag.understanding.utterance import Utterance

NAME = "message"
# All that there is to "can I leave a message?" or "I'd like someone to call me back".
_ASKING = frozenset(
    content_stems(
        "leave take pass give get have put want like need wish mind rather prefer possible able"
        " message note voicemail word call callback ring phone contact back speak talk chat"
        " connect transfer through someone somebody anyone person human operator agent staff"
        " member representative receptionist reception front desk real live actual quick please"
        " hello hi hey good morning afternoon evening yes yeah no okay oh well right just actually"
        " instead maybe thanks thank sorry wondering let now today"
    )
)
_ADDRESSEE = re.compile(r"\b(?:for|to|with) (?:(?:the|my|your) \w+|(?:[A-Z][\w'-]*\.? ?)+)\W*$")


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
    promise = settings.messages.promise if settings.messages else ""
    return Message(NAME, "leave a message", (), (), parameters, own_number, promise, earlier)


def names_a_subject(text: str) -> bool:
    """False of a turn that only asks for a person or to leave a message, and says for whom."""
    return not _ASKING.issuperset(content_stems(_ADDRESSEE.sub("", text)))


def is_aside(said: Utterance) -> bool:
    """Whether a turn asks us something, where free text was awaited.

    "Can you tell her I'm late?" and "Could the nurse ring me?" are messages all the same.
    """
    sentences = [Utterance(sentence) for sentence in split_sentences(said.text)]
    return all(_asks(one) or kinds_in(one) for one in sentences)


def _asks(said: Utterance) -> bool:
    is_errand = re.search(r"^(?:can|could|will|would) (?:you|some\w+)\b|\b(?:me|us)\b", said.gist)
    return said.asks_for_facts or (said.is_question and not is_errand)
