"""Plain text: wrapped or not, with typed headings, bullets and tables."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from voicerag.documents.lines import as_item, ends_sentence, is_entry, unwrap, wraps
from voicerag.documents.text.front_matter import split_front_matter
from voicerag.documents.text.markdown import markdown_nodes
from voicerag.documents.text.typed_marks import without_struck
from voicerag.documents.tree import Grid, Line, Node
from voicerag.documents.unpacking import decode

_MARKDOWN_HEADING = re.compile(r"^#{1,6} \w", re.MULTILINE)
_UNDERLINE = re.compile(r"\s*([=\-~_*^])\1{2,}")
_RULE = re.compile(r"[\s=\-~_*^+|:]+")
_NARROWEST_USUAL_WRAP = 60
_WIDEST_USUAL_WRAP = 80
_WIDEST_WRAP = 132
_CELL_EDGE = re.compile(r"\||\t| {3}|(?<![.?!:]) {2}|(?<=\.m\.) {2}")


def read(data: bytes) -> Iterator[Node]:
    text = decode(data)
    if _MARKDOWN_HEADING.search(text):
        yield from markdown_nodes(text)
        return
    title, text = split_front_matter(without_struck(text))
    yield Line.of(title, heading_level=0)
    lines = [line.rstrip() for line in text.replace("\f", "\n").split("\n")]
    width = _wrapping_width(lines)
    underlines: list[str] = []
    for has_text, group in groupby(lines, key=bool):
        if has_text:
            yield from _chunk(list(group), width, underlines)


def _wrapping_width(lines: Sequence[str]) -> int | None:
    """Where the text was wrapped, if some line breaks off in the middle of a sentence."""
    followed = [
        (line, following.lstrip())
        for line, following in pairwise(lines)
        if following and not _RULE.fullmatch(following)
        if len(line) <= _WIDEST_WRAP and not _CELL_EDGE.search(line.strip())
    ]
    is_wrapped = any(
        following[0].islower() or (len(line) >= _NARROWEST_USUAL_WRAP and not ends_sentence(line))
        for line, following in followed
    )
    fits_a_page = max(map(len, lines)) in range(_NARROWEST_USUAL_WRAP, _WIDEST_USUAL_WRAP + 1)
    return (
        max((len(line) for line, _ in followed), default=None)
        if is_wrapped or fits_a_page
        else None
    )


def _chunk(lines: list[str], width: int | None, underlines: list[str]) -> Iterator[Node]:
    """Lines with no empty one between them. `underlines` are the styles seen, highest first."""
    start = 0
    for index, line in enumerate(lines):
        underline = _UNDERLINE.fullmatch(line)
        if underline and index > start and not _cells(lines[index - 1 : index + 2]):
            yield from _body(lines[start : index - 1], width)
            if underline[1] not in underlines:
                underlines.append(underline[1])
            yield Line.of(lines[index - 1], heading_level=underlines.index(underline[1]) + 1)
            start = index + 1
    yield from _body(lines[start:], width)


def _body(lines: Sequence[str], width: int | None) -> Iterator[Node]:
    lines = [line for line in lines if not _RULE.fullmatch(line)]
    prose: list[str] = []
    for _, group in groupby(lines, lambda line: bool(_CELL_EDGE.search(line.strip()))):
        run = list(group)
        if cells := _cells(run):
            yield from _prose(prose, width)
            yield Grid.of(cells)
            prose = []
        else:
            prose += run
    yield from _prose(prose, width)


def _cells(lines: Sequence[str]) -> list[list[str]] | None:
    """The lines as a table, if bars, tabs or aligned gaps cut every one of them."""
    lines = [line for line in lines if not _RULE.fullmatch(line)]
    if len(lines) < 2 or all(map(as_item, lines)):
        return None
    if all("|" in line for line in lines):
        return [line.strip().removeprefix("|").split("|") for line in lines]
    if all("\t" in line.strip() for line in lines):
        rows = [line.split("\t") for line in lines]
        is_even = len({len(row) for row in rows}) == 1
        return rows if is_even else [re.split("\t+", line) for line in lines]
    if not all(_CELL_EDGE.search(line.strip()) for line in lines):
        return None
    inked = {at for line in lines for at, character in enumerate(line) if character != " "}
    shadow = "".join("x" if at in inked else " " for at in range(max(inked) + 1))
    columns = [found.span() for found in re.finditer(r"x+(?: x+)*", shadow)]
    rows = [re.split(r" {2,}", line.strip()) for line in lines]
    if len({len(row) for row in rows}) == 1 and all("   " in line.strip() for line in lines):
        return rows
    return [[line[a:b] for a, b in columns] for line in lines] if len(columns) > 1 else None


def _prose(lines: Sequence[str], width: int | None) -> Iterator[Line]:
    found: list[Line] = []
    for above, line in pairwise(["", *lines]):
        text, indent = line.strip(), len(line[: -len(line.lstrip())].expandtabs(4))
        bullet = found[-1].bullet if found else None
        full = width is not None and len(above) + 1 + len(text.split()[0]) > width * 0.95
        if (item := as_item(text, indent)) and (bullet or not full or above.endswith(":")):
            found.append(item)
        elif (found and wraps(above.strip(), text, full=full)) or (
            bullet and indent > bullet.depth
        ):
            found[-1] = found[-1].reworded(unwrap(found[-1].text, text))
        else:
            found.append(Line.of(text, bare=True))
    for are_entries, group in groupby(found, lambda line: line.bare and is_entry(line.text)):
        run = list(group)
        yield from [Line.of("\n".join(line.text for line in run))] if are_entries else run
