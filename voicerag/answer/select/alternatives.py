"""Of rows or rules that differ by a band, ruling out those that are for somebody else.

A band that misses the caller's value is ruled out only by an alternative that holds it, so that
a lone limit is still said.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from voicerag.answer.select.question import Question
from voicerag.index.index import Index
from voicerag.index.passages import Passage
from voicerag.index.speakable import Sentence, row_of
from voicerag.index.standalone import leans_back
from voicerag.text.audiences import AUDIENCE
from voicerag.text.bands import Band, Dimension, dimension_named, find_bands
from voicerag.text.quantities import find_quantities
from voicerag.text.words import content_stems
from voicerag.text.written_dates import MONTH

_LONGEST_LABEL_WORDS = 8
_OF_A_BAND = re.compile(
    rf"{AUDIENCE.pattern}|\b{MONTH}|\d\w*|\b(?:under|over|up|less|more|than|between|through|older"
    r"|younger|age[sd]?|old|(?:year|month|week|day|hour|night|lb|pound|kg|guest|person)s?|people"
    r"|feet|ft)\b",
    re.IGNORECASE,
)
# These speak of those outside the band too.
_LIMITS = re.compile(
    r"\b(?:must|only|minimum|maximum|limit\w*|require\w*|except\w*|unless|outside|other\w*|rest of"
    r"|ha(?:ve|s) to|needs? to)\b",
    re.IGNORECASE,
)
_SOUNDS_LIKE_AN_AGE = re.compile(r"\b(?:under|over|older|younger)\b|\d ?\+", re.IGNORECASE)
_FREE = re.compile(r"\bfree\b", re.IGNORECASE)


@dataclass(frozen=True)
class _Option:
    """What stands at `positions` is for `bands`. Its alternatives are of the same `family`.

    `subject` is what it is about apart from its bands, and `stems` are all of its words.
    """

    bands: tuple[Band, ...]
    family: int | str
    positions: tuple[int, ...]
    subject: frozenset[str]
    stems: frozenset[str]
    is_limit: bool = False


def out_of_band(question: Question, passage: Passage, index: Index) -> dict[int, str]:
    """The positions in the passage's section that are for another age, date or the like."""
    if not question.circumstances:
        return {}
    faults: dict[int, str] = {}
    for depth in range(1, len(passage.headings)):
        above, heading = passage.headings[:depth], passage.headings[depth]
        if own := _headed(heading, above[-1]):
            headings = _subheadings(index)[passage.source, above]
            siblings = [option for each in headings if (option := _headed(each, above[-1]))]
            if dimension := _ruled_out(own, siblings, question):
                return dict.fromkeys(range(len(passage.section)), f"another {dimension}")
    options = _options(passage.section, passage.headings[-1])
    for option in options:
        if dimension := _ruled_out(option, options, question):
            faults |= dict.fromkeys(option.positions, f"another {dimension}")
    return faults


def without_other_bands(row: Sentence, question: Question) -> Sentence:
    """The row without the columns whose names are bands that miss the caller's value."""
    if not question.circumstances:
        return row
    columns = [_headed(name, "") for name, _ in row.cells]
    options = [column for column in columns if column]
    kept = [
        cell
        for cell, column in zip(row.cells, columns, strict=True)
        if not (column and _ruled_out(column, options, question))
    ]
    if len(kept) == len(columns):
        return row
    return replace(row, text=row_of(row.label, kept, row.block).text, cells=tuple(kept))


def _ruled_out(own: _Option, options: Sequence[_Option], question: Question) -> Dimension | None:
    missed = [each for each, holds in _verdicts(own, question).items() if not holds]
    for other in options if missed and not own.is_limit else ():
        verdicts = _verdicts(other, question)
        if all(verdicts.values()) and _is_alternative(own, other, question):
            for dimension in missed:
                if dimension in verdicts:
                    return dimension
    return None


def _verdicts(option: _Option, question: Question) -> dict[Dimension, bool]:
    """For each dimension that both speak of, whether the option holds the caller's value."""
    return {
        dimension: any(band.meets(value) for band in option.bands for value in values)
        for dimension, values in question.circumstances.items()
        if any(band.dimension == dimension for band in option.bands)
    }


def _is_alternative(own: _Option, other: _Option, question: Question) -> bool:
    """The rink's season is no alternative to the pool's, for a caller who asks about the pool."""
    if own.family != other.family or (own.family == "prose" and not own.stems & other.stems):
        return False
    if other.subject and other.subject <= own.stems and own.family == "prose":
        return True
    asked = question.stems.union(content_stems(" ".join(question.earlier)))
    return not asked & own.subject - other.stems


@lru_cache(maxsize=1)
def _subheadings(index: Index) -> dict[tuple[str, tuple[str, ...]], set[str]]:
    found: dict[tuple[str, tuple[str, ...]], set[str]] = {}
    for passage in index.passages:
        for depth, heading in enumerate(passage.headings):
            found.setdefault((passage.source, passage.headings[:depth]), set()).add(heading)
    return found


@lru_cache(maxsize=4096)
def _headed(name: str, above: str, positions: tuple[int, ...] = ()) -> _Option | None:
    """A heading, a column's name or a list's lead-in, as the option that it stands over."""
    if len(name.split()) > _LONGEST_LABEL_WORDS or name.endswith("?"):
        return None
    bands = find_bands(name, dimension_named(above) or _age_if_likely([name]), is_label=True)
    stems, is_limit = _stems(name), bool(_LIMITS.search(name))
    return _Option(bands, "heading", positions, stems, stems, is_limit) if bands else None


@lru_cache(maxsize=1024)
def _options(section: tuple[Sentence, ...], heading: str) -> tuple[_Option, ...]:
    blocks: dict[int, list[int]] = {}
    for position, sentence in enumerate(section):
        blocks.setdefault(sentence.block, []).append(position)
    return tuple(each for block in blocks.values() for each in _in_block(section, block, heading))


def _in_block(section: Sequence[Sentence], block: list[int], heading: str) -> Iterator[_Option]:
    first = section[block[0]]
    lead_in = first.text if first.role == "lead_in" else ""
    if option := _headed(lead_in, heading, tuple(block)):
        yield option
    labels = [section[position].label for position in block]
    usual = dimension_named(f"{heading} {lead_in}") or _age_if_likely(labels)
    for position in block:
        sentence, stop = section[position], position + 1
        if sentence.role in ("lead_in", "detail", "step"):
            continue
        while stop <= block[-1] and _goes_on(section[stop]):
            stop += 1
        positions = tuple(range(position, stop))
        hint = dimension_named(sentence.label_column) if sentence.label_column else usual
        if bands := find_bands(sentence.label, hint, is_label=True):
            subject = _stems(sentence.label) - _stems(sentence.label_column)
            yield _Option(bands, sentence.block, positions, subject, _stems(sentence.text))
        elif option := _stated(sentence, positions):
            yield option


def _stated(sentence: Sentence, positions: tuple[int, ...]) -> _Option | None:
    """The option of a sentence whose bands are not in a label."""
    text = sentence.text
    if not (bands := find_bands(text)):
        return None
    prices = sum(each.kind == "money" for each in find_quantities(text)) + len(_FREE.findall(text))
    # Two prices are alike even if they share no word.
    stems = _stems(text) | ({"$"} if prices else set())
    subject = _stems(sentence.label or text[: bands[0].start]) or stems
    # A further price is for somebody outside the bands.
    is_limit = bool(_LIMITS.search(text)) or prices > len(bands)
    family = sentence.block if sentence.label else "prose"
    return _Option(bands, family, positions, subject, stems, is_limit)


def _goes_on(sentence: Sentence) -> bool:
    text = sentence.text
    leans = sentence.role == "prose" and leans_back(text) and not _LIMITS.search(text)
    return (leans or sentence.role == "detail") and not find_bands(text)


def _age_if_likely(labels: Sequence[str]) -> Dimension | None:
    """With nothing to say what they count, "Under 5" and "65+" are ages."""
    return "age" if any(map(_SOUNDS_LIKE_AN_AGE.search, labels)) else None


def _stems(text: str) -> frozenset[str]:
    return frozenset(content_stems(_OF_A_BAND.sub(" ", text)))
