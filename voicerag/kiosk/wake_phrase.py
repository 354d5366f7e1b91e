"""Finding the wake phrase in a transcript."""

import re

from rapidfuzz.distance import Levenshtein

from voicerag.query.number_words import write_numbers

_WORD = re.compile(r"[^\W_]+")


def without_wake_phrase(heard: str, phrase: str) -> str | None:
    """What else was said, or None if the phrase was not.

    Case, punctuation, spacing and how a number is written never count. A slight mishearing is
    forgiven only at the start, since "hey clinic" is one letter from "I went to her clinic".
    """
    rest = _without(heard, phrase)
    return _without(write_numbers(heard), write_numbers(phrase)) if rest is None else rest


def _without(heard: str, phrase: str) -> str | None:
    wanted = _WORD.findall(phrase.casefold())
    found = list(_WORD.finditer(heard))
    said = [word.group().casefold() for word in found]
    span = _exact_span(said, "".join(wanted))
    if span is None and 0 < len(wanted) <= len(said) and all(map(_sounds_like, said, wanted)):
        span = 0, len(wanted) - 1
    if span is None:
        return None
    before = heard[: found[span[0]].start()].rstrip(" ,")
    after = heard[found[span[1]].end() :].lstrip(" ,.!?:;-")
    rest = f"{before} {after}".strip()
    return rest if _WORD.search(rest) else ""


def _exact_span(said: list[str], letters: str) -> tuple[int, int] | None:
    for first in range(len(said)):
        joined = ""
        for last in range(first, len(said)):
            joined += said[last]
            if joined == letters:
                return first, last
            if not letters.startswith(joined):
                break
    return None


def _sounds_like(said: str, wanted: str) -> bool:
    allowed = max(len(wanted) // 4, len(wanted) > 2)
    return said[0] == wanted[0] and Levenshtein.distance(said, wanted) <= allowed
