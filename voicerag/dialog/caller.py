"""How and when a caller reached us, which decides what "a person" and "today" mean."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from voicerag.dialog import lines
from voicerag.settings import Settings
from voicerag.text.phones import find_phones
from voicerag.text.sentences import split_sentences

Clock = Callable[[], datetime]
"""The time at the organisation, with no zone."""


@dataclass(frozen=True, kw_only=True)
class Caller:
    is_on_phone: bool = False
    can_be_transferred: bool = False
    number: str = ""
    """As the exchange gave it. It may be withheld, or an extension."""
    clock: Clock | None = None
    """A recorded caller rang at another time than now."""
    leaves_requests: bool = True


NOT_ON_PHONE = Caller()


def without_number_rung(reply: str, settings: Settings) -> str:
    """Less the sentences of the operator's contact lines that say to ring the main number."""
    phone = settings.about.phone and lines.detail("phone", settings.about.phone)
    own_lines = phone, settings.contact, settings.handoff.reply
    rung = next(filter(None, (_numbers(line, settings) for line in own_lines)), [])[:1]
    for sentence in (one for line in own_lines for one in split_sentences(line)):
        # One line may give the area code and another not.
        numbers = _numbers(sentence, settings)
        if any(a.endswith(b) or b.endswith(a) for a in numbers for b in rung):
            reply = reply.replace(sentence, "")
    return " ".join(reply.split())


def _numbers(text: str, settings: Settings) -> list[str]:
    """Short ones, such as an emergency number, are nobody's own."""
    return [str(one.key[1]) for one in find_phones(text, settings.country) if one.number is None]
