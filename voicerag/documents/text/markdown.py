"""Markdown, read through the HTML that it stands for, so that HTML inside it reads the same."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt

from voicerag.documents.html.blocks import html_nodes
from voicerag.documents.html.clutter import remove_clutter
from voicerag.documents.html.text import parse_html, text_of
from voicerag.documents.lines import plain
from voicerag.documents.provenance import Provenance
from voicerag.documents.text.directives import without_directives
from voicerag.documents.text.front_matter import front_provenance, split_front_matter
from voicerag.documents.text.templates import without_components, without_templates
from voicerag.documents.text.typed_marks import with_typed_marks, without_struck
from voicerag.documents.tree import Line, Node
from voicerag.documents.unpacking import decode

_DEEPEST = 100
# The parser pads every short row to the header's width, which costs more than the table's text.
_EMPTY_CELLS = re.compile(r"(?:<td(?: style=\"[\w:-]+\")?></td>\n)++(</tr>)?")
# People indent for looks, not for code; `breaks` keeps the lines of a typed list apart.
_PARSER = MarkdownIt("commonmark", {"breaks": True, "maxNesting": _DEEPEST})
_PARSER.enable(["table", "strikethrough"]).disable("code")


def read(data: bytes) -> Iterator[Node | Provenance]:
    yield front_provenance(text := decode(data))
    yield from markdown_nodes(text)


def markdown_nodes(text: str) -> Iterator[Node]:
    # Pasted text brings no-break spaces, after which "#" and "-" mark nothing.
    title, text = split_front_matter(text.replace("\xa0", " "))
    text = without_directives(with_typed_marks(without_components(without_templates(text))))
    tokens = _PARSER.parse(text)
    if any(token.level >= _DEEPEST - 1 for token in tokens):
        raise RecursionError  # The parser drops what is deeper without a word.
    markup = _PARSER.renderer.render(tokens, _PARSER.options, {})
    markup = _EMPTY_CELLS.sub(lambda run: "<td></td></tr>" if run[1] else run[0], markup)
    page = parse_html(without_struck(markup).replace("**", ""))  # Bold that was mistyped.
    remove_clutter(page)
    if not page.h1 or plain(text_of(page.h1)).lower() != title.lower():
        yield Line.of(title, heading_level=0)
    yield from html_nodes(page)
