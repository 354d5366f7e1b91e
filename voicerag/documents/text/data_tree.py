"""A data file's values as a tree: records become rows, and what is nested becomes a section."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from voicerag.documents.lines import ends_sentence, is_value, plain
from voicerag.documents.passes.columns import DAY
from voicerag.documents.passes.struck import without_struck
from voicerag.documents.passes.superscripts import resolve_superscripts
from voicerag.documents.passes.tables import refuse_if_vast
from voicerag.documents.text.data_fields import Record, Value, for_callers
from voicerag.documents.text.markdown import markdown_nodes
from voicerag.documents.tree import (
    Bullet,
    Grid,
    Group,
    Line,
    Node,
    NotADocument,
    Omission,
    Unreadable,
    lines_in,
    with_lines,
)
from voicerag.documents.unpacking import decode

MAX_CHARACTERS = 1_000_000
_NAMES = ("question", "q", "name", "title", "label", "heading", "day", "days", "item", "service")
# These say only that a value, or more values, follow.
_PLAIN_KEY = re.compile(
    r"a|answer|body|content|data|description|details?|entries|items|list|notes?|results|summary"
    r"|text|value|",
    re.IGNORECASE,
)
_MARKUP = re.compile(r"[<*~\[\n]|&\w+;|\{\{")
# A file with every key of one group at its top is a program's.
_SIGNATURES = [
    set(group.split("+"))
    for group in """dependencies devdependencies lockfileversion compileroptions manifest_version
    openapi swagger baseurl markdown_extensions remote_theme permalink plugins name+version+scripts
    name+version+main require+autoload on+jobs apiversion+kind start_url short_name+icons
    backend+collections site_name+nav site_name+theme services+volumes version+updates
    version+mappings hosts+tasks $schema+properties""".split()  # noqa: SIM905
]
_LONGEST_CELL_WORDS = 12
_LONGEST_REMARK_WORDS = 30
_SHORTEST_SENTENCE_WORDS = 5


def data_text(data: bytes) -> str:
    if len(text := decode(data)) > MAX_CHARACTERS:
        raise Unreadable("it is a data file of over 1 MB; keep only what callers ask about")
    # Pasted text brings the fence of a chat, and no-break spaces, which indent nothing.
    return re.sub(r"(?m)^```\w*$", "", text).replace("\xa0", " ")


def record_of(pairs: Iterable[tuple[str, Value]], omissions: list[Omission]) -> Record:
    """The last value of a key counts, as it does for the site."""
    record: Record = {}
    for key, value in pairs:
        if record.get(key, value) != value:
            omissions.append(Omission(f'"{plain(key)[:40]}" is given twice, and the last was read'))
        record[key] = value
    return record


def data_nodes(documents: Sequence[Value]) -> Iterator[Node]:
    tops = [{key.lower() for key in top} for top in documents if isinstance(top, dict)]
    if any(signature <= keys for signature in _SIGNATURES for keys in tops):
        raise NotADocument(
            "it configures a site or a program; put any facts for callers in a file of their own"
        )
    omissions: list[Omission] = []
    kept = for_callers(documents[0] if len(documents) == 1 else list(documents), omissions)
    if not kept and any(documents) and not omissions:
        raise NotADocument("it holds only links, pictures or settings, and nothing to say")
    yield from _nodes("", kept, 1)
    yield from omissions


def _nodes(key: str, value: Value, level: int) -> Iterator[Node]:
    """What stands under `key`, with a heading of this level if it needs one."""
    label = "" if _PLAIN_KEY.fullmatch(key) else key
    if (cell := _cell(value)) is not None and (label or isinstance(value, str)):
        yield _item(f"{label}: {cell}") if label else Line.of(cell)
        return
    if isinstance(value, dict) and len(value) > 1 and (name := _name_key(value)):
        label = ", ".join(dict.fromkeys(filter(None, [label, _unmarked(str(value[name]))])))
        value = {other: each for other, each in value.items() if other != name}
    below = level + bool(label)
    if isinstance(value, str):
        nodes = _prose(value, below)
    elif isinstance(value, list):
        nodes = _list(value, below)
    elif len(value) > 1 and all(isinstance(v, dict) and _is_row(v) for v in value.values()):
        nodes = _records([_named(name, each) for name, each in value.items()], below)
    else:
        nodes = _sections_last(_nodes(name, each, below) for name, each in value.items())
    yield from [_section(label, level, nodes)] if label else nodes


def _item(text: str) -> Line:
    return Line.of(text, bullet=Bullet())


def _section(name: str, level: int, nodes: Iterable[Node]) -> Group:
    return Group([*[Line.of(name, heading_level=level)] * bool(name), *nodes], "section")


def _sections_last(parts: Iterable[Iterable[Node]]) -> Iterator[Node]:
    """A plain value that came after a section would be read as a part of it."""
    listed = [list(part) for part in parts]
    listed.sort(key=lambda part: any(line.heading_level is not None for line in lines_in(part)))
    return chain.from_iterable(listed)


def _list(values: list[Value], level: int) -> Iterator[Node]:
    records = [value for value in values if isinstance(value, dict)]
    rows = [[_cell(cell) for cell in row] for row in values if isinstance(row, list)]
    if len(records) == len(values) and all(len(record) == 1 for record in records):
        yield from _sections_last(
            _list([value], level) if key.lower() in _NAMES else _nodes(key, value, level)
            for record in records
            for key, value in record.items()
        )
    elif len(records) == len(values):
        yield from _records(records, level)
    elif len(rows) == len(values) and not any(None in row for row in rows):
        yield Grid.of([cell or "" for cell in row] for row in rows)
    else:
        yield from _sections_last(
            [_item(_unmarked(value))]
            if isinstance(value, str) and "\n" not in value
            else _nodes("", value, level)
            for value in values
        )


def _records(records: Sequence[Record], level: int) -> Iterator[Node]:
    """Short values make one table, to be compared. The rest goes under each record's name."""
    rows: list[dict[str, str]] = []
    sections: list[Node] = []
    for record in records:
        cells = {key: cell for key, value in record.items() if (cell := _cell(value)) is not None}
        name_key = _name_key(record) or next((k for k in cells if not is_value(cells[k])), None)
        name = cells.get(name_key) or _unmarked(str(record[name_key])) if name_key else ""
        rest = {key: value for key, value in record.items() if key not in (*cells, name_key)}
        cells.pop(name_key or "", None)
        if not name or name.endswith("?"):
            rest, cells = {**cells, **rest}, {}
        elif cells:  # Apart from its price, a description would be given when the price is asked.
            cells |= {
                key: _unmarked(str(rest.pop(key))) for key in list(rest) if _is_remark(rest[key])
            }
        if cells or not rest:
            rows.append({"": name, **cells})
        if rest:
            fields = _sections_last(_nodes(*field, level + 1) for field in rest.items())
            sections.append(_section(name, level, fields))
    if rows:
        keys = list(dict.fromkeys(key for row in rows for key in row))
        refuse_if_vast(len(keys) * len(rows))
        header = ["Day" if DAY.match(rows[0][""]) else "Name", *keys[1:]]
        body = [[row.get(key, "") for key in keys] for row in rows]
        if len(keys) == 1:
            yield from (_item(row[0]) for row in body)
        else:
            yield Grid.of([header, *body], has_header=True)
    yield from sections


def _is_remark(value: Value) -> bool:
    is_line = isinstance(value, str) and "\n" not in value
    return is_line and len(str(value).split()) <= _LONGEST_REMARK_WORDS


def _is_row(record: Record) -> bool:
    """A week of hours is several facts, each to be found alone."""
    return not any(map(DAY.match, record)) and any(_cell(each) for each in record.values())


def _named(key: str, record: Value) -> Record:
    """A record that is filed under a key, which names it unless it has a name."""
    fields = record if isinstance(record, dict) else {}
    return fields if _name_key(fields) else {"Name": key, **fields}


def _name_key(record: Record) -> str | None:
    keys = {key.lower(): key for key, value in record.items() if isinstance(value, str)}
    return next((keys[name] for name in _NAMES if name in keys), None)


def _cell(value: Value) -> str | None:
    """The value on one line, if it is short."""
    if isinstance(value, dict):
        return None
    parts = [value] if isinstance(value, str) else value
    texts = [part.strip() for part in parts if isinstance(part, str)]
    text = ", ".join(texts)
    length = len(text.split())
    is_prose = length >= _SHORTEST_SENTENCE_WORDS and ends_sentence(text.removesuffix(".m."))
    if len(texts) < len(parts) or length > _LONGEST_CELL_WORDS or is_prose or "\n" in text:
        return None
    return _unmarked(text)


def _unmarked(text: str) -> str:
    if not _MARKUP.search(text):
        return plain(text)
    # The opening word keeps "1." or "# 4" from being taken for a list or a heading.
    nodes = resolve_superscripts(list(without_struck(list(markdown_nodes(f"x {text}")))))
    return plain(" ".join(line.text for line in lines_in(nodes)))[2:]


def _prose(text: str, level: int) -> Iterator[Node]:
    """Site generators take such text for Markdown."""

    def nested(line: Line) -> Line:
        own = line.heading_level
        return line if own is None else replace(line, heading_level=own + level)

    is_marked_up = _MARKUP.search(text.strip())
    yield (
        _section("", 0, with_lines(markdown_nodes(text), nested)) if is_marked_up else Line.of(text)
    )
