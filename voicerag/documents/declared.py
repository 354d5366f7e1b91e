"""Says once what a site declares in JSON-LD, unless its pages show the same kind of fact."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from voicerag.documents.document import Block, Detail, Heading, Paragraph, text_of
from voicerag.documents.lines import STREET
from voicerag.documents.readers import Contents
from voicerag.text.days import days_in
from voicerag.text.opening import CLOSED, OPENING
from voicerag.text.phones import find_phones
from voicerag.text.times import find_clocks

_OWN_PAGE = re.compile(r"contact|about|hours|visit|find[-_ ]?us|location|^_?index|^home", re.I)
_SPEAKS_OF_US = re.compile(r"\b(?:us|our|we)\b", re.IGNORECASE)
# Hours for fewer days are an event or a part of the week.
FEWEST_DAYS = 4


def is_own_page(path: Path) -> bool:
    """Where an organisation gives its own details, and not those of others."""
    return bool(
        _OWN_PAGE.search((path.parent.name or path.stem) if "index" in path.stem else path.stem)
    )


def standing_details(read: Mapping[Path, Contents]) -> dict[Detail, Path]:
    """Those that no page overrules, the commonest first, each with the first page to declare it."""
    counts = Counter(detail for page in read.values() for detail in dict.fromkeys(page.details))
    pages = sum(page.site is not None for page in read.values())
    first: dict[Detail, Path] = {}
    for path, page in read.items():
        for detail in page.details:
            # A page about the neighbours may declare theirs.
            if is_own_page(path) or 2 * counts[detail] > pages:
                first.setdefault(detail, path)
    shown = list(_own_lines(read)) if any(detail.kind != "name" for detail in first) else []
    values = Counter((detail.owner, detail.kind) for detail in first)
    kept = {}
    for detail in sorted(first, key=lambda detail: -counts[detail]):
        is_disputed = detail.kind != "name" and values[detail.owner, detail.kind] > 1
        if not is_disputed and (value := _not_shown(detail, shown)):
            kept[detail._replace(value=value)] = first[detail]
    return kept


def as_blocks(detail: Detail, *, is_one_of_several: bool) -> tuple[Block, ...]:
    owner = f" of {detail.owner}" * bool(is_one_of_several and detail.owner)
    if detail.kind == "hours":
        days = (Paragraph(f"{day.replace(' ', ': ', 1)}.") for day in detail.value.split("; "))
        return (Heading(1, f"Opening hours{owner}"), *days)
    noun = "phone number" if detail.kind == "phone" else "address"
    subject = f"The {noun}{owner}" if owner else f"Our {noun}"
    return Heading(1, f"Contact details{owner}"), Paragraph(f"{subject} is {detail.value}.")


def _own_lines(read: Mapping[Path, Contents]) -> Iterator[tuple[str, str]]:
    """The lines in which the site may speak of itself, each with its heading."""
    for path, page in read.items():
        for blocks, is_own in ((page.blocks, is_own_page(path)), (page.site or (), True)):
            heading = ""
            for block in blocks:
                heading = block.text if isinstance(block, Heading) else heading
                for line in text_of(block).splitlines():
                    if (
                        is_own
                        or OPENING.search(heading)
                        or _SPEAKS_OF_US.search(f"{heading} {line}")
                    ):
                        yield heading, line


def _not_shown(detail: Detail, shown: Sequence[tuple[str, str]]) -> str:
    """Owners keep their pages up to date, and forget what they cannot see."""
    lines = (line for _, line in shown)
    if detail.kind == "phone":
        likely = (line for line in lines if re.match(r"(?i)(?!fax).*\d{3}", line))
        has_phone = any(
            len(each.text) > len("911") for line in likely for each in find_phones(line)
        )
        return "" if has_phone else detail.value
    if detail.kind == "address":
        street = detail.value.partition(",")[0].casefold()
        has_address = any(STREET.search(line) or street in line.casefold() for line in lines)
        return "" if has_address else detail.value
    if detail.kind == "name":
        return detail.value
    days: set[int] = set()
    for heading, line in shown:
        if find_clocks(line) and OPENING.search(line) and not days_in(line):
            return ""  # "We open at nine" holds for every day.
        if (
            CLOSED.search(line)
            or find_clocks(line)
            or (OPENING.search(f"{heading} {line}") and re.search(r"\d", line))
        ):
            days |= days_in(line)
        if len(days) >= FEWEST_DAYS:
            return ""
    return "; ".join(entry for entry in detail.value.split("; ") if not days_in(entry) & days)
