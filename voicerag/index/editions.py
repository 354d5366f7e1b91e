"""Across the whole site, which sections are replaced by a later edition or repeat another."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from voicerag.index.dating import PRICES, YEARS, Dating, spaced
from voicerag.index.passages import Passage
from voicerag.text.patterns import FLAGS
from voicerag.text.written_dates import MONTH, find_written_dates

_SAME_WORDS = re.compile(rf"\b{PRICES}\b(?: list| schedule)?")
_NOT_A_NAME = re.compile(rf"\b(?:(?:\d\w* )?{MONTH}(?: \d\d?\b)?|(?:our|and|for|from)\b)", FLAGS)


def with_editions(passages: Sequence[Passage], datings: Sequence[Dating]) -> tuple[Dating, ...]:
    """Of sections whose headings or files differ only in their dates, each replaces the last."""
    editions: dict[tuple[str, ...], set[date]] = {}
    dated = [
        (row, name, start)
        for row, each in enumerate(datings)
        if (start := each.starts) and not each.is_post
        for name in _names(passages[row])
    ]
    for _, name, start in dated:
        editions.setdefault(name, set()).add(start)
    found = list(datings)
    for row, name, start in dated:
        if later := [each for each in editions[name] if each > start]:
            found[row] = replace(found[row], replaced=min(later))
    return tuple(found)


def copies(passages: Sequence[Passage], datings: Sequence[Dating]) -> list[int]:
    """The rows that repeat a better one: a standing page's before a post's, and then the newer."""
    seen: set[tuple[str, ...]] = set()
    found = []
    staleness = [(each.is_post, each.days_old(date.max)) for each in datings]
    for row in sorted(range(len(passages)), key=staleness.__getitem__):
        text, headings = passages[row].text.lower(), passages[row].headings
        # Two branches may well have the same hours, so a standing page's headings must match too.
        if ((text,) if datings[row].is_post else (text, *headings)) in seen:
            found.append(row)
        seen |= {(text,), (text, *headings)}
    return found


def _names(passage: Passage) -> Iterator[tuple[str, ...]]:
    """Its headings down to the one with the year, and its file's name if that has a year."""
    headings, file = passage.headings, spaced(passage.source)
    last = max((at for at, each in enumerate(headings) if YEARS.search(each)), default=0)
    if _SAME_WORDS.search(headings[last].lower()) or not find_written_dates(headings[last]):
        yield tuple(map(_name, headings[: last + 1]))
    if YEARS.search(file) and not last:
        yield "", _name(file)


def _name(text: str) -> str:
    words = _NOT_A_NAME.sub("", _SAME_WORDS.sub("fees", YEARS.sub("", text.lower())))
    return " ".join(sorted({*re.findall(r"\w+", words)}))
