"""Cutting a reply into clauses: a short one to start soon, then ones that are ready in time."""

import re
from collections.abc import Iterator

_OPENING_CHARACTERS = 32
# Making a clause takes about 2 MB of memory a character.
_LONGEST_CHARACTERS = 90
_SHORTEST_CHARACTERS = 12
# A clause is made while the one before it plays, so it may be only so much longer.
_GROWTH = 4
_STARTS_PHRASE = frozenset(
    """after and at because before between but by during except for from if in on or since so that
    unless until when where which while with within without""".split()  # noqa: SIM905
)
# A capital on its own is an initial or a spelled letter, and its full stop ends nothing.
_SENTENCE_END = re.compile(r"(?:(?<!\b[A-Z])\.|[!?])[\"'”’)]*$")
_PAUSE = re.compile(r"[,;:]$")


def split_clauses(spoken: str) -> Iterator[str]:
    """Every word once and in order, cut where a speaker would most likely breathe."""
    words = spoken.split()
    limit = _OPENING_CHARACTERS
    while words:
        count = _words_in_clause(words, limit)
        clause, words = " ".join(words[:count]), words[count:]
        yield clause
        limit = min(_LONGEST_CHARACTERS, max(_OPENING_CHARACTERS, _GROWTH * len(clause)))


def ends_sentence(clause: str) -> bool:
    return bool(_SENTENCE_END.search(clause))


def ends_with_pause(clause: str) -> bool:
    return bool(_PAUSE.search(clause))


def _words_in_clause(words: list[str], limit: int) -> int:
    best = (0, 1)
    length = -1
    for count, word in enumerate(words, 1):
        length += len(word) + 1
        # Running a little over is better than leaving a sentence's last word alone.
        if length > limit + _SHORTEST_CHARACTERS:
            break
        if count == len(words) or ends_sentence(word):
            return count
        if length <= limit:
            ease = _ease_of_cut(word, words[count]) if length >= _SHORTEST_CHARACTERS else 0
            best = max(best, (ease, count))
    return best[1]


def _ease_of_cut(before: str, after: str) -> int:
    if ends_with_pause(before):
        return 3
    if before in _STARTS_PHRASE or before in ("a", "an", "the", "to", "of", "your", "our"):
        return 0
    return 2 if after in _STARTS_PHRASE else 1
