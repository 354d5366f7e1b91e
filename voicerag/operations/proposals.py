"""What a folder's documents suggest for the settings, for the operator to confirm."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path

from voicerag.documents.country_clues import propose_country
from voicerag.documents.declared import FEWEST_DAYS, is_own_page, standing_details
from voicerag.documents.document import Block, text_of
from voicerag.documents.folder import Folder
from voicerag.documents.lines import POSTCODE, STREET
from voicerag.documents.readers import Contents
from voicerag.operations.site_import.manifest import load_manifest
from voicerag.settings.country import DEFAULT_COUNTRY
from voicerag.text.days import DAY_PHRASE
from voicerag.text.opening import CLOSED, OPENING
from voicerag.text.opening_hours import read_week
from voicerag.text.phones import find_phones
from voicerag.text.sentences import split_sentences
from voicerag.text.times import find_clocks

_OWN_PAGE_WEIGHT = 3
_EMAIL = re.compile(r"\b[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+")
_NAME = re.compile(r"(?<!\w)[A-Z][\w'’&]+(?: (?:of |& |the )?[A-Z][\w'’&]+){1,5}")
_ORGANISATION = re.compile(
    r"^(?:Friends|City|Town|Borough|University) of |\b(?:Clinic|Hospital|Dental|Surgery|Practice"
    r"|Pharmacy|Club|Society|Association|Trust|Church|School|College|Library|Museum|Hall|Cent(?:er|re)"
    r"|Council|Hotel|Hostel|Inn|Restaurant|Caf[eé]|Studio|Salon|Gym)$"
)
_LEADS_TO_ADDRESS = re.compile(r"(?:^|\b(?:at|is) |: )$")
_LONGEST_ADDRESS = 100
_FEWEST_PHONE_DIGITS = 7
_FEWEST_MENTIONS = 2


def propose(kb: Path, folder: Folder) -> dict[str, str]:
    """By each setting's name. What a site declares comes first, then its header and footer."""
    read = {
        p.relative_to(kb): each.contents for p, each in folder.readings.items() if each.contents
    }
    around = {path: _lines(page.site or ()) for path, page in read.items()}
    pages = {path: [*_lines(page.blocks), *around[path]] for path, page in read.items()}
    details = list(standing_details(read))
    declared = {detail.kind: detail.value for detail in reversed(details)}
    country = propose_country(chain(*pages.values(), declared.values()))

    def find(values: Callable[[Sequence[str]], Iterable[str]]) -> str:
        found = ({path: values(lines) for path, lines in each.items()} for each in (around, pages))
        return next(filter(None, map(_commonest, found)), "")

    email = find(lambda lines: _EMAIL.findall("\n".join(lines).lower()))
    manifest = load_manifest(kb)
    # Where pages show some days, the declared hours are only the others.
    is_whole = any(
        detail.value == declared.get("hours") for page in read.values() for detail in page.details
    )
    found = {
        "name": declared.get("name") or _name(read, pages, email),
        "country": country or "",
        "address": declared.get("address") or find(_addresses),
        "phone": declared.get("phone") or find(lambda lines: _phones(lines, country)),
        "email": email,
        "website": manifest.site.rstrip("/") if manifest else "",
        "hours": declared["hours"] if is_whole else find(_timetables),
    }
    return {name: value for name, value in found.items() if value}


def _commonest(by_page: Mapping[Path, Iterable[str]], fewest_pages: int = 1) -> str:
    votes: Counter[str] = Counter()
    pages: Counter[str] = Counter()
    for path, values in by_page.items():
        pages.update(distinct := list(dict.fromkeys(values)))
        votes.update(dict.fromkeys(distinct, _OWN_PAGE_WEIGHT if is_own_page(path) else 1))
    enough = min(fewest_pages, len(by_page))
    return next((value for value, _ in votes.most_common() if pages[value] >= enough), "")


def _lines(blocks: Iterable[Block]) -> list[str]:
    lines = (line for block in blocks for line in text_of(block).replace("\t", " ").splitlines())
    return [sentence for line in lines for sentence in split_sentences(line)]


def _name(read: Mapping[Path, Contents], pages: Mapping[Path, Sequence[str]], email: str) -> str:
    """What the titles share, or else the name in the text that is likeliest to be the owner's."""
    mentions = Counter(name for lines in pages.values() for name in _names(lines))
    title = _commonest({path: page.titles for path, page in read.items()}, _FEWEST_MENTIONS)
    if title:  # It may be only initials.
        spelt = (name for name, _ in mentions.most_common() if re.sub("[^A-Z]", "", name) == title)
        return next(spelt, title)
    home = read.get(Path("index.html"))
    if home and len(home.titles) == 1 and not re.match(r"(?i)home|welcome|index", home.titles[0]):
        return home.titles[0]

    def score(name: str) -> int:
        is_domain = re.sub(r"\W", "", name).lower() in email.partition("@")[2]
        return mentions[name] * (1 + 2 * bool(_ORGANISATION.search(name)) + 4 * is_domain)

    enough = min(_FEWEST_MENTIONS, len(pages))
    return max((name for name in mentions if mentions[name] >= enough), key=score, default="")


def _names(lines: Sequence[str]) -> list[str]:
    names = (
        name.title() if name.isupper() else name
        for name in _NAME.findall(STREET.sub(",", "\n".join(lines)))
    )
    return list(dict.fromkeys(re.sub(r"^(?:The|Our|At) ", "", name) for name in names))


def _phones(lines: Sequence[str], country: str | None) -> list[str]:
    numbers = (phone.text for phone in find_phones("\n".join(lines), country or DEFAULT_COUNTRY))
    return [each for each in numbers if sum(map(str.isdigit, each)) >= _FEWEST_PHONE_DIGITS]


def _addresses(lines: Sequence[str]) -> Iterator[str]:
    # The end of a phone number is no house number.
    lines = [re.sub(r"\b\d{3}[-.]\d{4}\b", "", line) for line in lines]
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
            if len(read_week("; ".join(run)) or ()) >= FEWEST_DAYS:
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
