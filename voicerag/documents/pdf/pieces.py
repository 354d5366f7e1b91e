"""From pages, of a PDF or of a picture, to the tree and a word on whatever was left out."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeGuard

from voicerag.documents.lines import could_be_heading, is_value
from voicerag.documents.passes.headings import body_size
from voicerag.documents.pdf.columns import in_reading_order
from voicerag.documents.pdf.flow import flow
from voicerag.documents.pdf.lines import DOUBT, Part, lines_in
from voicerag.documents.pdf.margins import take_margins
from voicerag.documents.pdf.page import Page
from voicerag.documents.pieces import Edge, Item, Omission, Text, plain
from voicerag.documents.tree import Node
from voicerag.text.sentences import split_sentences

_REASONS = {
    "hidden": "cannot be seen on the page, and was left out; make it visible if it should be read",
    "slanting": "was left out as a watermark; set it level if it should be read",
    "margin": "was left out as a header or footer; move it inward if it should be read",
    "illegible": "was left out, because much of the page was hard to make out; "
    "scan it more sharply, or type it into a document",
    "doubtful": "was hard to make out, and was left out with its sentence or row; "
    "scan it more sharply, or type it into a document",
    "unsure": "was left out, because the layout does not show surely what its prices are for; "
    "put them in a plain table, with a name for each row and column",
}
_MOST_QUOTED = 5
_LONGEST_QUOTE = 80


def nodes_of(pages: Sequence[Page], *, has_margins: bool = True) -> Iterator[Node]:
    lines = lines_in(part for page in pages for part in page.parts)
    size = body_size([Text(line.text, line.size, line.bold) for line in lines])
    facts = [Text(fact, size) for fact in take_margins(pages, size)] if has_margins else []

    def ordered(parts: Sequence[Part], page: int) -> list[Part]:
        return [replace(part, page=page) for part in in_reading_order(parts)]

    parts = [part for at, page in enumerate(pages) for part in ordered(page.parts, at)]
    body: list[Node] = [*flow(parts, pages)]
    # A side of each page may bear the same words.
    asides = {_words(a): ordered(a, at) for at, page in enumerate(pages) for a in page.asides}
    if facts or asides:  # These are not under the last heading of the body.
        body = [Edge.START, *body, Edge.END, *facts]
        body += [n for a in asides.values() for n in (Edge.START, *flow(a, pages), Edge.END)]
    yield from _without_doubts(body, size)
    yield from _omissions(pages)


def _words(parts: Sequence[Part]) -> str:
    return " ".join(line.text for line in lines_in(parts))


def _without_doubts(nodes: Sequence[Node], body_size: float) -> Iterator[Node]:
    """Half a sentence may say the opposite of the whole, so all of it goes.

    A heading takes its section along, unless it has a size of its own, as a title does.
    """
    texts = [node for node in nodes if isinstance(node, Text | Item)]
    is_in_doubt = any(DOUBT in node.text for node in texts)
    sizes = Counter(node.size for node in texts if _is_heading(node, body_size))
    lost_size = 0.0
    for node in nodes:
        if _is_heading(node, body_size) and node.size >= lost_size:
            lost_size = node.size if DOUBT in node.text and sizes[node.size] > 1 else 0
            if lost_size:
                yield Omission("a section whose heading is struck out or unclear was left out")
        if isinstance(node, Edge):
            lost_size = 0
        if lost_size:
            continue
        if not isinstance(node, Text | Item) or not is_in_doubt:
            yield node
        elif is_value(node.text):  # It would be taken for the price of the heading above it.
            yield Omission(f'"{plain(node.text)}" was left out, as its name was hard to make out')
        else:
            sure = [sentence for sentence in split_sentences(node.text) if DOUBT not in sentence]
            yield replace(node, text=" ".join(sure))


def _is_heading(node: Node, body_size: float) -> TypeGuard[Text]:
    return isinstance(node, Text) and node.size > body_size and could_be_heading(node.text)


def _omissions(pages: Sequence[Page]) -> Iterator[Omission]:
    """One for each reason, however many pages have it."""
    for kind, reason in _REASONS.items():
        found = [
            (number, plain(text))
            for number, page in enumerate(pages, start=1)
            for why, text in page.left_out
            if why == kind and re.search(r"\w", text)
        ]
        if texts := list(dict.fromkeys(text for _, text in found)):
            quoted = ", ".join(map(_quoted, texts[:_MOST_QUOTED]))
            more = f" and {len(texts) - _MOST_QUOTED} more" * (len(texts) > _MOST_QUOTED)
            where = page_list(number for number, _ in found)
            yield Omission(f"{where}: the text {quoted}{more} {reason}")


def _quoted(text: str) -> str:
    return f'"{text[:_LONGEST_QUOTE]}{"..." * (len(text) > _LONGEST_QUOTE)}"'


def page_list(numbers: Iterable[int]) -> str:
    """As in "page 2" and "pages 2, 5-9"."""
    pages = set(numbers)
    firsts = sorted(number for number in pages if number - 1 not in pages)
    lasts = sorted(number for number in pages if number + 1 not in pages)
    ranges = (f"{a}-{b}" if a < b else str(a) for a, b in zip(firsts, lasts, strict=True))
    return f"page{'s' * (len(pages) > 1)} {', '.join(ranges)}"
