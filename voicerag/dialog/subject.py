"""What a message would be about, kept from the call so that the caller need not say it again."""

import re
from dataclasses import dataclass, replace
from typing import Self

from voicerag.text.words import content_stems

_REMEMBERED_TURNS = 4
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
_ADDRESSEE = re.compile(
    r"(?:\b(?:message|note) (?:for|to|with)|\b(?:speak|talk|through) (?:to|with))"
    r" (?:(?:the|my|your) \w+|(?:[A-Z][\w'-]*\.? ?)+)(?:,? please)?\W*$"
)
_POINTS_BACK = re.compile(r"(?i)\b(?:about|pass|put|take|do|get) (?:it|that|this)\b")


@dataclass(frozen=True)
class Subject:
    """`said` are the caller's last turns, and `unmet` the latest that no answer settled."""

    said: tuple[str, ...] = ()
    unmet: str = ""

    @property
    def earlier(self) -> tuple[str, ...]:
        return tuple(text for text in self.said if text != self.unmet)

    def after(self, text: str, *, is_met: bool) -> Self:
        if _is_bare(text):
            points_back = self.said and not is_met and _POINTS_BACK.search(text)
            return replace(self, unmet=self.said[-1]) if points_back else self
        said = (*(each for each in self.said if each != text), text)[-_REMEMBERED_TURNS:]
        if is_met or not names_a_subject(text):
            return replace(self, said=said, unmet=self.unmet if self.unmet in said else "")
        return replace(self, said=said, unmet=text)


def names_a_subject(text: str) -> bool:
    """False of "can I leave a message for Dr. Rao?", which says only who it is for."""
    return not _is_bare(_ADDRESSEE.sub("", text))


def _is_bare(text: str) -> bool:
    return _ASKING.issuperset(content_stems(text))
