"""What a table of cells means: rows under a header, questions and answers, or topics and prose."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from voicerag.documents.document import Heading
from voicerag.documents.lines import BOX, is_value, plain
from voicerag.documents.passes.boxes import with_boxes_said
from voicerag.documents.passes.columns import DAY, Row, arranged, value_kind
from voicerag.documents.passes.crosses import with_crossed_cells
from voicerag.documents.passes.pieces import Item, Piece, Text
from voicerag.documents.tree import Unreadable
from voicerag.documents.unpacking import refuse_if_large

_QUESTION = re.compile(r"q|faqs?|(?:.* )?questions?(?: .*)?", re.IGNORECASE)
_PROSE = re.compile(
    r"a|(?:.* )?(?:answers?|response|reply)|text|content|body|information|paragraph", re.IGNORECASE
)
_TOPIC = re.compile(r"(?:sub)?-?(?:topic|category|section|subject|heading|title)|document", re.I)
_SERIAL = re.compile(r"#|id|no\.?|number|", re.IGNORECASE)
_BAND = re.compile(r"(?:under|over|below|above|up to|(?:less|more) than) |[<>≤≥]", re.IGNORECASE)
# Site generators keep Markdown in their data files.
_MARKDOWN_LINK = re.compile(r"\[\*{0,2}([^\[\]]+?)\*{0,2}\]\([^()\s]*+\)")
# Below any heading of the page around the table.
_TOPIC_LEVEL = 7
MAX_CELLS = 1_000_000


def refuse_if_vast(cells: int) -> None:
    if cells > MAX_CELLS:
        raise Unreadable(
            f"a table in it spans over {MAX_CELLS:,} cells; keep only what callers ask about"
        )


def is_withdrawn(struck_label: str, row: Sequence[str]) -> bool:
    """Whether the row's name is struck out, which leaves values that belong to nothing."""
    if not is_name(struck_label) or row[0].strip():
        return False
    return all(value_kind(cell.strip()) for cell in row[1:2] if cell.strip())


def is_withdrawn_entry(struck_label: str, rest: str) -> bool:
    """The same for a line such as "Yoga: $5"."""
    value = rest.lstrip(" \t:–—-")
    is_parted = struck_label.rstrip().endswith(":") or rest.removesuffix(value).strip(" ")
    return bool(is_parted) and is_name(struck_label) and is_value(value)


def is_name(text: str) -> bool:
    return bool(text.strip()) and not value_kind(text.strip())


def is_header(row: Row, below: Sequence[Row]) -> bool:
    """A header names its columns, so it holds no value of the kind found under it."""
    if not below or row[0].endswith((":", "?")) or _is_first_day(row, below[0]):
        return False
    for column, cell in enumerate(row):
        kind = value_kind(cell)
        is_alike = any(value_kind(other[column]) == kind for other in below[:20])
        if kind and (is_alike or (len(row) == 2 and kind != "number")):
            return False
    return True


def _is_first_day(row: Row, following: Row) -> bool:
    """In a table of hours, "Monday | By appointment" is a row like the rest."""
    names_one_day = DAY.match(row[0]) and row[0].lower().split()[0] not in ("week", "weekday")
    return bool(names_one_day and DAY.match(following[0]))


def table_pieces(cells: Sequence[Sequence[str]], *, has_header: bool = False) -> Iterator[Piece]:
    """`has_header` if the file marks the first row as one; otherwise its cells decide."""
    rows = rectangle(cells)
    has_header = has_header and bool(rows) and any(rows[0])
    rows = [row for row in rows if any(row)]
    if not rows:
        return
    if has_header and len(rows) == 1 and len(rows[0]) > 1 and not any(map(value_kind, rows[0])):
        yield from (Item(cell) for cell in rows[0] if cell)
        return
    if len(rows[0]) == 1:
        yield from (Text(row[0], bare=row is rows[0]) for row in rows)
        return
    if len(rows) > 2 and rows[0][0] and not any(set(rows[0][1:]) - {"", rows[0][0]}):
        yield Text(rows[0][0], bold=True)  # A title across the columns.
        rows, has_header = rows[1:], False
    has_header = has_header and len(rows) > 1 and not _is_like_next(rows[0], rows[1])
    has_header = has_header or is_header(rows[0], rows[1:])
    header = rows[0] if has_header else ("",) * len(rows[0])
    body = [row for row in rows if row != header]
    if has_header and all(len(set(row)) == 1 for row in body):  # The header would be lost.
        yield from pieces_under(header, body) if body else (Item(cell) for cell in header)
        return
    for is_label, group in groupby(body, key=lambda row: len(set(row)) == 1):
        if is_label:  # One cell merged across the table.
            yield from (Text(row[0], bold=True) for row in group)
        else:
            yield from pieces_under(header, list(group))


def _is_like_next(row: Row, following: Row) -> bool:
    """Writers mark a first row as the header for its looks, and Markdown leaves them no choice."""
    kinds = [value_kind(cell) for cell in row[1:]]
    if any(map(_BAND.match, row[1:])):
        return False
    # Over several columns, numbers may be ages or sizes. Over one, a value names nothing.
    if len(row) == 2 and (is_value(row[1]) or kinds[0] == value_kind(following[1]) == "number"):
        return True
    is_alike = kinds == [value_kind(cell) for cell in following[1:]]
    are_values = all(kind in ("time", "price", "phone") for kind in kinds)
    has_price = any(is_value(cell) and value_kind(cell) == "price" for cell in row[1:])
    return (is_alike and (are_values or has_price)) or _is_first_day(row, following)


def rectangle(cells: Sequence[Sequence[str]]) -> list[Row]:
    """Plain cells in rows of one length, without the columns that hold nothing."""
    refuse_if_large(sum(len(cell) for row in cells for cell in row))
    rows = [[plain(_MARKDOWN_LINK.sub(r"\1", cell)) for cell in row] for row in cells]
    used = sorted({column for row in rows for column, cell in enumerate(row) if cell})
    refuse_if_vast(len(rows) * len(used))
    even = [tuple(row[column] if column < len(row) else "" for column in used) for row in rows]
    return [tuple(map(with_boxes_said, row)) for row in _with_boxes_last(with_crossed_cells(even))]


def _with_boxes_last(rows: list[Row]) -> list[Row]:
    """The first cell names its row, which a tick box cannot do."""
    firsts = [row[0] for row in rows if any(row[1:])]
    is_box = [bool(re.fullmatch(BOX, cell)) for cell in firsts]
    if not any(is_box) or not all(is_box[1:]):
        return rows
    return [(*row[1:], row[0]) if any(row[1:]) else row for row in rows]


def pieces_under(header: Row, rows: Sequence[Row]) -> Iterator[Piece]:
    names = [name.rstrip(":") for name in header]
    if len(names) == 2 and sum(row[0].endswith("?") for row in rows) > len(rows) / 2:
        names = ["question", "answer"]
    prose = [column for column, name in enumerate(names) if _PROSE.fullmatch(name)] or [
        column
        for column, name in enumerate(names)
        if not _QUESTION.fullmatch(name) and _holds_prose([row[column] for row in rows])
    ]
    titles = [
        column
        for role in (_TOPIC, _QUESTION)
        for column, name in enumerate(names)
        if role.fullmatch(name) and column not in prose
    ]
    if len(prose) == 1 and titles and rows:
        yield from _headed_prose(names, rows, titles, prose[0])
    elif rows:
        yield arranged(header, rows)


def _holds_prose(cells: Sequence[str]) -> bool:
    sentences = sum(cell.endswith(".") and len(cell.split()) >= 6 for cell in cells)
    return sentences >= len(cells) / 2


def _headed_prose(
    names: Sequence[str], rows: Sequence[Row], titles: Sequence[int], prose: int
) -> Iterator[Piece]:
    remarks = [
        column
        for column, name in enumerate(names)
        if column not in (*titles, prose) and not _SERIAL.fullmatch(name)
    ]
    above: list[str] = []
    for row in rows:
        if not row[prose]:
            continue
        path = [row[column] for column in titles]
        # A topic is often written once, beside the first of its rows.
        for depth, title in enumerate(above):
            if path[depth]:
                break
            path[depth] = title
        for depth, title in enumerate(path):
            if title and path[: depth + 1] != above[: depth + 1]:
                yield Heading(_TOPIC_LEVEL + depth, title)
        above = path
        yield Text(row[prose])
        yield from (Text(f"{names[column]}: {row[column]}") for column in remarks if row[column])
