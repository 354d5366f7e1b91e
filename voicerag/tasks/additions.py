"""A turn that holds a second matter: "yes, and can someone call me back?"."""

import re
from dataclasses import dataclass

from voicerag.understanding.smalltalk import Kind, kinds_in
from voicerag.understanding.utterance import Utterance

_LONGEST_YES_WORDS = 8
_MOST_PARTS = 3
_ADDS = re.compile(r"(?i)(?:oh,? )?(?:and also|and|also|plus)\b,? ")
_AND = re.compile(r"(?i)(?:[,.!?] | )(?:and also|and then|and|also),? |(?<=[.!?]) ")
# Each of these makes the yes wait on what follows it.
_RESERVES = re.compile(r"^(?:but|if|only|though)\b|\b(?:unless|first|before|instead|wait)\b")
_ANOTHER = re.compile(r"\b(?:too|also|as well|another|other|second)\b")


@dataclass(frozen=True)
class YesAndRest:
    yes: Utterance
    rest: str
    is_added: bool
    """Whether an "and" or an "also" joins the two."""
    is_another: bool
    """Whether the rest says that it is one more of a kind."""

    @property
    def may_qualify(self) -> bool:
        """In "yes, what is the fee?" the yes may hang on the answer."""
        return not (self.is_added or self.yes.text.endswith((".", "!")))


def yes_and_rest(said: Utterance) -> YesAndRest | None:
    """The plain yes that opens a turn, and what follows it, unless that is a reservation."""
    words = said.text.split()
    if kinds_in(said):
        return None
    for count in range(min(len(words) - 1, _LONGEST_YES_WORDS), 0, -1):
        yes, rest = Utterance(" ".join(words[:count])), " ".join(words[count:])
        if Kind.YES in kinds_in(yes) and yes.plain.split()[-1] not in ("and", "oh", "actually"):
            added = _ADDS.match(rest)
            rest = rest[added.end() :] if added else rest
            after = Utterance(rest).plain
            is_apart = after and not _RESERVES.search(after) and not after.startswith("actually")
            is_another = bool(added and _ANOTHER.search(f"{added[0]} {after}"))
            # After a code, "too" would be taken for one more digit.
            rest = re.sub(r",? too(?=\W*$)", "", rest)
            return YesAndRest(yes, rest, bool(added), is_another) if is_apart else None
    return None


def added_parts(said: Utterance) -> list[str]:
    """The sentences of a turn, and their halves about an "and"; none if it is all one."""
    parts = [part for part in _AND.split(said.text) if len(part.split()) > 1]
    return parts[-_MOST_PARTS:] if len(parts) > 1 else []
