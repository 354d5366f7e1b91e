"""The rows, rules and headings that differ by a band, such as an age or a season."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from voicerag.index.passages import Passage
from voicerag.index.speakable import Sentence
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
    r"|feet|ft|spring|summer|autumn|fall|winter)\b",
    re.IGNORECASE,
)
# These speak of those outside the band too.
_LIMITS = re.compile(
    r"\b(?:must|only|minimum|maximum|limit\w*|require\w*|except\w*|unless|outside|other\w*|rest of"
    r"|ha(?:ve|s) to|needs? to)\b",
    re.IGNORECASE,
)
_SOUNDS_LIKE_AN_AGE = re.compile(r"\b(?:under|over|older|younger)\b|\d ?\+", re.IGNORECASE)
_IS_ADULTS = re.compile(r"adults?$", re.IGNORECASE)
_ADULTS = (Band("age", 16, math.inf),)
PRICED = "$"
_FREE = re.compile(r"\bfree\b", re.IGNORECASE)


@dataclass(frozen=True)
class Option:
    """What stands at `positions` is for `bands`. Its alternatives are of the same `family`.

    `subject` is what it is about apart from its bands, and `stems` are all of its words.
    """

    bands: tuple[Band, ...]
    family: int | str
    positions: tuple[int, ...]
    subject: frozenset[str]
    stems: frozenset[str]
    is_limit: bool = False


Rivalry = tuple[Option, Sequence[Option]]
"""An option, and the others that a caller may need in its place."""


def rivalries(passages: Sequence[Passage]) -> defaultdict[tuple[int, int], list[Rivalry]]:
    """For one document, by the `id` of a section and a position in it."""
    found: defaultdict[tuple[int, int], list[Rivalry]] = defaultdict(list)
    siblings: defaultdict[tuple[str, ...], list[Option]] = defaultdict(list)
    for passage in (each for each in passages if not each.span.start):
        section, headings = passage.section, passage.headings
        for depth in range(1, len(headings)):
            if own := _headed(headings[depth], headings[depth - 1]):
                rivals = siblings[headings[:depth]]
                rivals += [own] if own not in rivals else []
                for position in range(len(section)):
                    found[id(section), position].append((own, rivals))
        blocks = groupby(range(len(section)), key=[each.block for each in section].__getitem__)
        options = [one for _, block in blocks for one in _in_block(section, [*block], headings[-1])]
        for option in options:
            for position in option.positions:
                found[id(section), position].append((option, options))
    return found


def columns_of(row: Sentence) -> tuple[Option | None, ...]:
    return tuple(_headed(name, "") for name, _ in row.cells)


@lru_cache(maxsize=4096)
def _headed(name: str, above: str, positions: tuple[int, ...] = ()) -> Option | None:
    """A heading, a column's name or a list's lead-in, as the option that it stands over."""
    if len(name.split()) > _LONGEST_LABEL_WORDS or name.endswith("?"):
        return None
    bands = find_bands(name, dimension_named(above) or _age_if_likely([name]), is_label=True)
    stems, is_limit = _stems(name), bool(_LIMITS.search(name))
    return Option(bands, "heading", positions, stems, stems, is_limit) if bands else None


def _in_block(section: Sequence[Sentence], block: list[int], heading: str) -> Iterator[Option]:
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
        # A bare "1-25" was given its column's name to be said with.
        label = sentence.label.removeprefix(f"{sentence.label_column} ")
        if bands := find_bands(label, hint, is_label=True) or _ADULTS * bool(
            _IS_ADULTS.match(label)
        ):
            subject = _stems(label) - _stems(sentence.label_column)
            yield Option(bands, sentence.block, positions, subject, _priced_stems(sentence))
        elif option := _stated(sentence, positions):
            yield option


def _stated(sentence: Sentence, positions: tuple[int, ...]) -> Option | None:
    """The option of a sentence whose bands are not in a label."""
    text = sentence.text
    if not (bands := find_bands(text)):
        return None
    prices = sum(each.kind == "money" for each in find_quantities(text)) + len(_FREE.findall(text))
    stems = _priced_stems(sentence)
    subject = _stems(sentence.label or text[: bands[0].start]) or stems
    # A further price is for somebody outside the bands.
    is_limit = bool(_LIMITS.search(text)) or prices > len(bands)
    family = sentence.block if sentence.label else "prose"
    return Option(bands, family, positions, subject, stems, is_limit)


def _goes_on(sentence: Sentence) -> bool:
    text = sentence.text
    leans = sentence.role == "prose" and leans_back(text) and not _LIMITS.search(text)
    return (leans or sentence.role == "detail") and not find_bands(text)


def _age_if_likely(labels: Sequence[str]) -> Dimension | None:
    """With nothing to say what they count, "Under 5" and "65+" are ages."""
    return "age" if any(map(_SOUNDS_LIKE_AN_AGE.search, labels)) else None


def _priced_stems(sentence: Sentence) -> frozenset[str]:
    """Two prices are alike even if they share no word."""
    is_price = "money" in sentence.kinds or _FREE.search(sentence.text)
    return _stems(sentence.text) | ({PRICED} if is_price else set())


def _stems(text: str) -> frozenset[str]:
    return frozenset(content_stems(_OF_A_BAND.sub(" ", text)))
