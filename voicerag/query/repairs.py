"""Finding which of the words already said a correction replaces."""

import re

from voicerag.text.dates import RELATIVE_DAY
from voicerag.text.days import DAY_PHRASE
from voicerag.text.patterns import FLAGS
from voicerag.text.quantities import find_quantities
from voicerag.text.words import FUNCTION_WORDS, words

AUXILIARY = r"(?:is|are|am|was|were|do|does|did|can|could|will|would|should|may|must)"
QUESTION_START = re.compile(rf"(?:wh(?:at|en|ere|o|ich|y)|how|{AUXILIARY})\b", FLAGS)
_LEAD_IN = re.compile(r"(?:(?:on|at|in|for|by|until|the|this|next) ){0,2}", FLAGS)
_CLASSES = {
    "day": re.compile(rf"{DAY_PHRASE.pattern}|{RELATIVE_DAY.pattern}", FLAGS),
    "part of day": re.compile(r"\b(?:morning|afternoon|evening|night)s?\b", FLAGS),
    "opening": re.compile(r"\b(?:open|close)[sd]?\b", FLAGS),
}
_NOTHING_MORE = re.compile(r",? ?(?:please|instead|then)?[.?!]*$", FLAGS)
_CLAUSE_GOES_ON = re.compile(r"\W*$|[,.?!]| (?:at|on|in|for|or|and|please|instead)\b", FLAGS)
_DETERMINERS = frozenset({"a", "an", "the", "my", "your", "our"})
_PREDICATES = frozenset({"open", "close", "closed", "free", "available", "cost", "take"})
_REACH_WORDS = 7
_LONGEST_SWAP_WORDS = 3


def replace_like(said: str, repair: str, *, sure: bool) -> str | None:
    """A day replaces the last day, a time the last time, and so on.

    Unless the marker was `sure`, the two must stand right beside it.
    """
    lead_in = match.end() if (match := _LEAD_IN.match(repair)) else 0
    new = next((span for span in _spans(repair) if span[0] <= lead_in), None)
    if new is None:
        return None
    _, new_end, kind = new
    spans = _spans(said)
    alike = [span for span in spans if span[2] == kind]
    if not alike and kind in ("count", "time", "money", "duration"):
        alike = [span for span in spans if "count" in (kind, span[2]) and span[2] not in _CLASSES]
    if not alike:
        return None
    start, end, old_kind = max(alike)
    stands_apart = kind == "count" == old_kind or _CLAUSE_GOES_ON.match(repair, new_end)
    if not sure and (end < len(said) or not stands_apart):
        return None
    head, tail = said[:start], said[end:]
    if lead_in:
        head = re.sub(rf"\b{_LEAD_IN.pattern}$", "", head, flags=FLAGS)
    if kind == "count" != old_kind and (unit := re.search(r" [a-z. ]+$", said[start:end], FLAGS)):
        tail = unit[0] + tail
    if _NOTHING_MORE.match(repair, new_end):
        return head + repair[:new_end] + tail + repair[new_end:]
    return head + repair


def _spans(text: str) -> list[tuple[int, int, str]]:
    spans: list[tuple[int, int, str]] = [
        (*match.span(), kind) for kind, like in _CLASSES.items() for match in like.finditer(text)
    ]
    return sorted(spans + [(one.start, one.end, one.kind) for one in find_quantities(text)])


def replace_words(said: str, repair: str, *, explains: bool) -> str | None:
    """Lines the repair up with the words before it. None means that it adds to them.

    A bare "I mean" often `explains` what was said, so it replaces less readily.
    """
    old, new = said.split(), repair.split()
    old_bare, new_bare = ([word.strip(",.?!").lower() for word in side] for side in (old, new))
    if QUESTION_START.match(repair) and len(new) > 2:
        leans_on_it = not {"it", "that", "they", "them", "one", "there"}.isdisjoint(new_bare)
        return None if leans_on_it or (explains and new_bare[0] not in old_bare) else repair
    reach = range(len(old) - 1, max(-1, len(old) - 1 - _REACH_WORDS), -1)
    for at in reach:
        if old_bare[at] == new_bare[0] or {old_bare[at], new_bare[0]} <= _DETERMINERS:
            return " ".join([*old[:at], _with_predicate(old[at:], repair)])
    if new_bare[0] in FUNCTION_WORDS or new_bare[0].endswith("ly") or new_bare[0] == "like":
        return None
    if len(old) > 2 and old_bare[-1] in _PREDICATES and old_bare[-2] not in FUNCTION_WORDS:
        subject = max((at + 1 for at in reach if old_bare[at] in FUNCTION_WORDS), default=0)
        if _PREDICATES.isdisjoint(new_bare):
            return " ".join([*old[:subject], _with_predicate(old[subject:], repair)])
    phrase = next((at for at, word in enumerate(new_bare) if word in FUNCTION_WORDS), len(new))
    content = next((len(old) - 1 - at for at in reach if old_bare[at] in FUNCTION_WORDS), len(old))
    if not content or phrase > _LONGEST_SWAP_WORDS:
        return None
    # After "you" or "I" the first word is the verb, which stays.
    has_verb = content > 1 and old_bare[-content - 1 :][0] in ("you", "i", "we", "they")
    return " ".join(old[: -min(phrase, content - has_verb)] + new)


def _with_predicate(replaced: list[str], repair: str) -> str:
    """The "open" of "is the lab open, I mean the pharmacy" is still asked."""
    verb = next((at for at, word in enumerate(replaced) if at and word.lower() in _PREDICATES), 0)
    if not verb or not _PREDICATES.isdisjoint(words(repair)):
        return repair
    phrase = repair.rstrip(".?!")
    return " ".join([phrase, *replaced[verb:]]) + repair[len(phrase) :]
