"""The tree of an HTML element."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from bs4 import Tag
from bs4.element import PageElement

from voicerag.documents.html.tables import is_layout, table_nodes
from voicerag.documents.html.text import BLOCKS, HEADINGS, NEVER_READ, is_bold, look_of, spans_of
from voicerag.documents.tree import Bullet, Group, Line, Node, Span

_CARD_TAGS = frozenset({"details", "aside", "blockquote", "figure", "fieldset", "table"})
_CARD_CLASS = re.compile(
    r"(?:.*[-_])?(?:card|callout|alert|admonition|notice|panel|sidebar|tab-pane|toggle|blurb"
    r"|(?:accordion|faq)[-_]+(?:item|section))",
    re.IGNORECASE,
)


def html_nodes(parent: Tag, depth: int = 0) -> list[Node]:
    """`depth` counts the lists that it is in."""
    nodes: list[Node] = []
    for is_block, children in groupby(parent.children, key=_is_block):
        if is_block:
            nodes += [_block(child, depth) for child in children if isinstance(child, Tag)]
        else:
            nodes += _paragraphs(spans_of(children, look_of(parent), parent.name == "pre"))
    return nodes


def _is_block(node: PageElement) -> bool:
    if not isinstance(node, Tag) or node.name in NEVER_READ:
        return False
    return node.name in BLOCKS or any(map(_is_block, node.children))


def _paragraphs(spans: Iterable[Span]) -> Iterator[Line]:
    """Two line breaks in a row end a paragraph."""
    paragraphs: list[list[Span]] = [[]]
    after_break = False
    for span in spans:
        if span.text == "\n" and after_break:
            paragraphs.append([])
        else:
            paragraphs[-1].append(span)
        after_break = span.text == "\n" or (after_break and not span.text.strip())
    return (Line(spans) for spans in paragraphs if any(span.text.strip() for span in spans))


def _block(tag: Tag, depth: int) -> Node:
    classes = tag.get_attribute_list("class")
    style = " ".join([tag.name, *classes[:1]])
    if tag.name in HEADINGS:
        spans = list(spans_of(tag.children, look_of(tag)))
        return Line(_without_ending(spans, "¶#"), int(tag.name[1]))
    if tag.name == "dl":
        return Group(list(_definitions(tag)), "section")
    if tag.name == "table" and not is_layout(tag):
        return Group(list(table_nodes(tag)), "section")
    nodes = html_nodes(tag, depth + (tag.name in ("ul", "ol")))
    if tag.name == "li" or tag.get("role") == "listitem":
        is_ordered = tag.parent is not None and tag.parent.name == "ol"
        return Group(nodes, "item", style, bullet=Bullet(is_ordered, depth))
    if tag.name == "address":
        return Group(nodes, "address", style, is_bold(tag))
    is_card = tag.name in _CARD_TAGS or tag.get("role") in ("tabpanel", "alert", "complementary")
    is_card = is_card or any(map(_CARD_CLASS.fullmatch, classes))
    return Group(nodes, "card" if is_card else "block", style, is_bold(tag))


def _without_ending(spans: list[Span], signs: str) -> list[Span]:
    while spans and not (text := spans[-1].text.rstrip().rstrip(signs)):
        spans = spans[:-1]
    return [*spans[:-1], replace(spans[-1], text=text)] if spans else []


def _definitions(tag: Tag) -> Iterator[Node]:
    term = Line([])
    for entry in tag.find_all(["dt", "dd"]):
        if entry.find_parent(["dl", "template"]) is not tag:
            continue
        spans = list(spans_of(entry.children, look_of(entry)))
        if entry.name == "dt":
            term = Line(_without_ending(spans, ":"))
            if term.text.endswith("?"):
                yield Group([term], bold=True)
        elif term.text.endswith("?") or not term.spans:
            yield from html_nodes(entry)
        elif term.text.strip() and Line(spans).text.strip():  # A struck term takes its entry along.
            yield Line([*term.spans, Span(": "), *spans], bullet=Bullet())
