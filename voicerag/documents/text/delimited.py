"""CSV, with commas, semicolons, tabs or bars between the cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from io import StringIO

from voicerag.documents.html.styles import apply_styles
from voicerag.documents.html.text import parse_html, spans_of
from voicerag.documents.marks import raised
from voicerag.documents.office.sheets import sheet_nodes
from voicerag.documents.passes.columns import value_kind
from voicerag.documents.passes.tables import is_withdrawn
from voicerag.documents.text.typed_marks import without_struck
from voicerag.documents.tree import Node, Omission, Unreadable
from voicerag.documents.unpacking import MAX_BYTES, decode

_SEPARATORS = "\t;|,"
_SAMPLE_LINES = 200
# Site generators and shops keep markup in their data files.
_HTML = re.compile(r"<a href|<br ?/?>|</(?:p|li|div|span|strong|em|su[pb]|del|s)>", re.IGNORECASE)
_MARKDOWN_BOLD = re.compile(r"(?<![\w*])\*\*(?=[^\s*])([^*]+)(?<=\S)\*\*")
# Exports keep a spreadsheet from taking ="007" for a number, and '-5 for a formula.
_KEPT_AS_TEXT = re.compile(r"""^="(.*)"$|^'(?=[-+]\d)""")
_WITH_EXPONENT = re.compile(r"-?\d(?:\.\d+)?[Ee][+-]\d\d?")
# A failed formula, a column too narrow for its number, or a long number that was cut short.
_LOST = re.compile(
    r"#(?:DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!|ERROR!|SPILL!|CALC!|#{3,})|Err:\d{3}"
    r"|NaN|nan|-?inf|\d\.\d{1,5}E\+(?:09|[1-9]\d)"
)

csv.field_size_limit(MAX_BYTES)  # One vast cell is left out later, and the rest is read.


def read(data: bytes) -> Iterator[Node]:
    text = re.sub(r"(?m)^```\w*$", "", decode(data))  # The fence of a table pasted from a chat.
    if declared := re.match(r'"?sep=(.)"?\n', text, re.IGNORECASE):
        separator, text = declared[1], text[declared.end() - 1 :]
    else:
        sample = text.split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES]
        # `csv.Sniffer` is misled by a title above the header.
        separator = max(_SEPARATORS, key=lambda mark: _even_rows(sample, mark))
    reader = csv.reader(StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        rows = [(reader.line_num, row) for row in reader]
    except csv.Error as error:
        raise Unreadable(
            f"line {reader.line_num} is not valid CSV ({error}); check its quotation marks"
        ) from error
    _refuse_split_cells(rows, separator)
    grid = ((row, list(map(_value, row))) for _, row in rows)
    yield from sheet_nodes([values for row, values in grid if not _is_struck(row, values)])
    if lost := [(line, cell) for line, row in rows for cell in row if _LOST.fullmatch(cell)]:
        yield Omission(
            f"line {lost[0][0]} has {lost[0][1]} in place of a value ({len(lost)} in all); "
            "type the value in"
        )


def _is_struck(row: list[str], values: list[str]) -> bool:
    return bool(row and re.search("~~|</(?:del|s)>", row[0])) and is_withdrawn(row[0], values)


def _value(cell: str) -> str:
    if _LOST.fullmatch(cell):
        return ""
    if _HTML.search(cell):
        apply_styles(fragment := parse_html(cell))
        shown = (span for span in spans_of(fragment.children) if not span.struck)
        cell = "".join(raised(span.text) if span.raised else span.text for span in shown)
    cell = _KEPT_AS_TEXT.sub(lambda kept: kept[1] or "", cell)
    cell = _MARKDOWN_BOLD.sub(r"\1", without_struck(cell))
    return f"{Decimal(cell).normalize():f}" if _WITH_EXPONENT.fullmatch(cell) else cell


def _even_rows(lines: list[str], separator: str) -> int:
    """How many rows this separator cuts into one number of cells."""
    rows = [row for row in csv.reader(lines, delimiter=separator, skipinitialspace=True) if row]
    count = max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)
    is_punctuation = separator != "," and count < max(2, len(rows) / 3)
    return -1 if is_punctuation else count


def _refuse_split_cells(rows: list[tuple[int, list[str]]], separator: str) -> None:
    """An unquoted "$1,200" would otherwise be read out as "$1"."""
    widest, follows_row = 0, False
    for line, row in rows:
        is_header = not any(map(value_kind, row)) and not follows_row
        if widest > 1 and any(row[widest:]) and not is_header:
            raise Unreadable(
                f"line {line} has more cells than the header; "
                f"put quotation marks round any cell that holds {separator!r}"
            )
        widest, follows_row = max(widest, len(row)), sum(map(bool, row)) > 1
