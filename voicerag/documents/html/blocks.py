"""The pieces of an HTML element."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from bs4 import Tag
from bs4.element import PageElement

from voicerag.documents.document import Heading
from voicerag.documents.html.tables import html_table_pieces, is_layout
from voicerag.documents.html.text import (
    BLOCKS,
    HEADINGS,
    NEVER_READ,
    is_bold,
    runs_of,
    text_of,
)
from voicerag.documents.lines import join_lines
from voicerag.documents.passes.cards import (
    card,
    is_card,
    row_of_cards,
    title_level,
    with_title_first,
)
from voicerag.documents.passes.labels import as_entry
from voicerag.documents.pieces import Edge, Item, Piece, Text, join_runs, plain


def html_pieces(parent: Tag, depth: int = 0) -> list[Piece]:
    children: list[tuple[tuple[str, ...], list[Piece]]] = []
    for is_block, nodes in groupby(parent.children, key=_is_block):
        if not is_block:
            children.append(((), list(_paragraphs(runs_of(nodes, False, parent.name == "pre")))))
            continue
        for node in nodes:
            if isinstance(node, Tag):
                kind = (node.name, *node.get_attribute_list("class")[:1])
                children.append((kind, _block(node, depth)))
    pieces: list[Piece] = []
    for _, alike in groupby((child for child in children if child[1]), key=lambda child: child[0]):
        pieces += row_of_cards([found for _, found in alike])
    return pieces


def _is_block(node: PageElement) -> bool:
    if not isinstance(node, Tag) or node.name in NEVER_READ:
        return False
    return node.name in BLOCKS or any(map(_is_block, node.children))


def _paragraphs(runs: Iterable[Text]) -> Iterator[Piece]:
    """Two line breaks in a row end a paragraph."""
    paragraph: list[Text] = []
    after_break = False
    for run in runs:
        if run.text == "\n" and after_break:
            yield from join_runs(paragraph)
            paragraph = []
        else:
            paragraph.append(run)
        after_break = run.text == "\n" or (after_break and not run.text.strip())
    yield from join_runs(paragraph)


def _block(tag: Tag, depth: int) -> list[Piece]:
    if tag.name in HEADINGS:
        text = text_of(tag).strip().rstrip("¶#")
        return [Heading(int(tag.name[1]), text)] if text else []
    if tag.name == "dl":
        return list(_definitions(tag))
    if tag.name == "table" and not is_layout(tag):
        return [Edge.START, *html_table_pieces(tag), Edge.END]
    pieces = html_pieces(tag, depth + (tag.name in ("ul", "ol")))
    pieces = with_title_first(pieces)
    if tag.name == "li" or tag.get("role") == "listitem":
        return _item(pieces, tag.parent is not None and tag.parent.name == "ol", depth)
    if len(pieces) == 1 and isinstance(pieces[0], Text) and is_bold(tag):
        return [replace(pieces[0], bold=True)]
    if tag.name == "address" and (texts := _texts(pieces)) and len(texts) == len(pieces):
        return [Text("\n".join(texts))]
    if is_card(tag):
        return card(pieces)
    entry = None if title_level(pieces) else as_entry(pieces)
    return [entry] if entry else pieces


def _texts(pieces: Iterable[Piece]) -> list[str]:
    return [piece.text for piece in pieces if isinstance(piece, Text)]


def _item(pieces: list[Piece], ordered: bool, depth: int) -> list[Piece]:
    """One item and those nested in it, unless it is a section of its own."""
    texts = _texts(pieces)
    is_titled = title_level(pieces) is not None and len(texts) > 1
    is_section = is_titled and (texts[0].rstrip().endswith("?") or not ordered)
    if is_section or any(isinstance(piece, Heading) for piece in pieces):
        return card(pieces)
    if entry := as_entry(pieces):
        return [Item(entry.text, ordered, depth)]
    if is_titled:
        texts[0] = f"{plain(texts[0]).rstrip(':')}:"
    lines = [line for text in texts for line in map(plain, text.split("\n")) if line]
    own = [Item(join_lines(lines), ordered, depth)] if lines else []
    return [*own, *(piece for piece in pieces if not isinstance(piece, Text))]


def _definitions(tag: Tag) -> Iterator[Piece]:
    term = ""
    yield Edge.START
    for entry in tag.find_all(["dt", "dd"]):
        if entry.find_parent(["dl", "template"]) is not tag:
            continue
        if entry.name == "dt":
            term = plain(text_of(entry)).rstrip(":")
            if term.endswith("?"):
                yield Text(term, bold=True)
        elif term.endswith("?") or not term:
            yield from html_pieces(entry)
        elif lines := [line for line in map(plain, text_of(entry).split("\n")) if line]:
            yield Item(f"{term}: {join_lines(lines)}")
    yield Edge.END
