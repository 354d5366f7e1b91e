"""What a folder's documents suggest for the settings, for the operator to confirm."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from voicerag.documents.country_clues import propose_country
from voicerag.documents.document import Block, Heading, ItemList, Table
from voicerag.documents.folder import Folder
from voicerag.documents.lines import POSTCODE, STREET
from voicerag.operations.site_import.manifest import load_manifest
from voicerag.settings.country import DEFAULT_COUNTRY
from voicerag.text.days import DAY_PHRASE
from voicerag.text.opening import CLOSED, OPENING
from voicerag.text.opening_hours import read_week
from voicerag.text.phones import find_phones
from voicerag.text.sentences import split_sentences
from voicerag.text.times import find_clocks

_OWN_PAGE = re.compile(r"contact|about|hours|visit|find[-_ ]?us|location|^_?index|^home", re.I)
_OWN_PAGE_WEIGHT = 3
_EMAIL = re.compile(r"\b[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+")
_NAME = re.compile(r"(?<!\w)[A-Z][\w'’&]+(?: (?:of |& |the )?[A-Z][\w'’&]+){1,5}")
_LEADS_TO_ADDRESS = re.compile(r"(?:^|\b(?:at|is) |: )$")
# Fewer are an event or part of a week, and the days left out would be called closed.
_FEWEST_DAYS = 4
_LONGEST_ADDRESS = 100
_FEWEST_PHONE_DIGITS = 7
_FEWEST_MENTIONS = 2

Pages = Mapping[Path, Sequence[str]]


def propose(kb: Path, folder: Folder) -> dict[str, str]:
    """By the name of each setting. A site's header and footer count on every page."""
    read = {path: each.contents for path, each in folder.readings.items() if each.contents}
    pages = {path: list(_lines((*page.blocks, *(page.site or ())))) for path, page in read.items()}
    country = propose_country(line for lines in pages.values() for line in lines)
    texts = {path: "\n".join(lines) for path, lines in pages.items()}
    manifest = load_manifest(kb)
    found = {
        "name": _commonest({path: page.titles for path, page in read.items()}, _FEWEST_MENTIONS)
        or _commonest({path: _names(text) for path, text in texts.items()}, _FEWEST_MENTIONS),
        "country": country or "",
        "address": _commonest({path: _addresses(lines) for path, lines in pages.items()}),
        "phone": _commonest(
            {path: _phones(text, country or DEFAULT_COUNTRY) for path, text in texts.items()}
        ),
        "email": _commonest({path: _EMAIL.findall(text) for path, text in texts.items()}),
        "website": manifest.site.rstrip("/") if manifest else "",
        "hours": _commonest({path: _timetables(lines) for path, lines in pages.items()}),
    }
    return {name: value for name, value in found.items() if value}


def _commonest(by_page: Mapping[Path, Iterable[str]], fewest_pages: int = 1) -> str:
    votes: Counter[str] = Counter()
    pages: Counter[str] = Counter()
    for path, values in by_page.items():
        is_own = _OWN_PAGE.search(path.parent.name if "index" in path.stem else path.stem)
        pages.update(distinct := list(dict.fromkeys(values)))
        votes.update(dict.fromkeys(distinct, _OWN_PAGE_WEIGHT if is_own else 1))
    enough = min(fewest_pages, len(by_page))
    return next((value for value, _ in votes.most_common() if pages[value] >= enough), "")


def _lines(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, Table):
            yield from map(" ".join, (block.header, *block.rows))
        elif isinstance(block, Heading):
            yield block.text
        else:
            yield from block.items if isinstance(block, ItemList) else split_sentences(block.text)


def _names(text: str) -> list[str]:
    names = _NAME.findall(STREET.sub(",", text))
    return [re.sub(r"^(?:The|Our|At) ", "", name) for name in names]


def _phones(text: str, country: str) -> list[str]:
    numbers = (phone.text for phone in find_phones(text, country))
    return [each for each in numbers if sum(map(str.isdigit, each)) >= _FEWEST_PHONE_DIGITS]


def _addresses(lines: Sequence[str]) -> Iterator[str]:
    for at, line in enumerate(lines):
        street, nearby = STREET.search(line), ", ".join(lines[at : at + 2])
        start = street.start() if street else 0
        postcode = POSTCODE.search(nearby if street else line, start, start + _LONGEST_ADDRESS)
        if street and postcode:
            yield nearby[start : postcode.end()]
        elif street and _LEADS_TO_ADDRESS.search(line, 0, start):
            yield street[0]
        elif postcode and "," in line[: postcode.start()]:
            yield line[: postcode.end()].rpartition(": ")[2].rpartition(" at ")[2]


def _timetables(lines: Sequence[str]) -> Iterator[str]:
    """Runs of lines, after a word about opening, that read as one plain week."""
    run: list[str] = []
    for at, line in enumerate([*lines, ""]):
        entry = _days_and_hours(line)
        is_introduced = run or OPENING.search(" ".join(lines[max(0, at - 2) : at + 1]))
        if entry and is_introduced and read_week("; ".join([*run, entry])):
            run.append(entry)
        elif run:
            if len(read_week("; ".join(run)) or ()) >= _FEWEST_DAYS:
                yield "; ".join(run)
            run = []


def _days_and_hours(line: str) -> str:
    """The line without its other words, as in "On Saturday the shop is open from 9 to 1"."""
    days, times = list(DAY_PHRASE.finditer(line)), find_clocks(line)
    spans = [each.span() for each in (*days, *CLOSED.finditer(line))]
    spans += [(clock.start, clock.end) for clock in times]
    if not days or len(spans) == len(days):
        return ""
    whole = line[min(spans)[0] : max(end for _, end in spans)]
    if read_week(whole):
        return whole
    hours = line[times[0].start : times[-1].end] if times else "closed"
    return f"{days[-1][0]} {hours}" if not times or days[-1].end() <= times[0].start else ""
