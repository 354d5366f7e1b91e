"""From pages, of a PDF or of a picture, to the tree and a word on whatever was left out."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from voicerag.documents.lines import could_be_heading, is_value, plain
from voicerag.documents.passes.headings import body_size
from voicerag.documents.pdf.columns import in_reading_order
from voicerag.documents.pdf.flow import flow
from voicerag.documents.pdf.lines import DOUBT, Part, lines_in
from voicerag.documents.pdf.margins import take_margins
from voicerag.documents.pdf.page import Page
from voicerag.documents.tree import Group, Line, Node, Omission, Span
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
    size = body_size([Span(line.text, line.size, line.bold) for line in lines])
    facts = [Line.of(fact, size) for fact in take_margins(pages, size)] if has_margins else []

    def ordered(parts: Sequence[Part], page: int) -> list[Part]:
        return [replace(part, page=page) for part in in_reading_order(parts)]

    parts = [part for at, page in enumerate(pages) for part in ordered(page.parts, at)]
    asides = {  # A side of each page may bear the same words.
        " ".join(line.text for line in lines_in(aside)): ordered(aside, at)
        for at, page in enumerate(pages)
        for aside in page.asides
    }
    body, *others = (list(flow(each, pages)) for each in (parts, *asides.values()))
    body, margins, *others = _without_doubts([body, facts, *others], size)
    if facts or asides:  # These are not under the last heading of the body.
        body = [Group(body, "section"), *margins, *(Group(each, "section") for each in others)]
    yield from body
    yield from _omissions(pages)


def _without_doubts(sections: Sequence[Sequence[Node]], body_size: float) -> Iterator[list[Node]]:
    """Half a sentence may say the opposite of the whole, so all of it goes.

    A heading takes its section along, unless it has a size of its own, as a title does.
    """

    def heading_size(line: Line) -> float:
        size = line.spans[0].size
        return size if size > body_size and not line.bullet and could_be_heading(line.text) else 0

    lines = [node for nodes in sections for node in nodes if isinstance(node, Line)]
    is_in_doubt = any(DOUBT in line.text for line in lines)
    sizes = Counter(map(heading_size, lines))

    def sure(nodes: Sequence[Node]) -> Iterator[Node]:
        lost_size = 0.0
        for node in nodes:
            if isinstance(node, Line) and (size := heading_size(node)) and size >= lost_size:
                lost_size = size if DOUBT in node.text and sizes[size] > 1 else 0
                if lost_size:
                    yield Omission("a section whose heading is struck out or unclear was left out")
            if lost_size:
                continue
            if not isinstance(node, Line) or not is_in_doubt:
                yield node
            elif is_value(node.text):  # It would be taken for the price of the heading above it.
                yield Omission(
                    f'"{plain(node.text)}" was left out, as its name was hard to make out'
                )
            else:
                yield node.reworded(
                    " ".join(s for s in split_sentences(node.text) if DOUBT not in s)
                )

    return (list(sure(nodes)) for nodes in sections)


def _omissions(pages: Sequence[Page]) -> Iterator[Omission]:
    """One for each reason, however many pages have it."""
    for kind, reason in _REASONS.items():
        found = [
            (number, plain(text.replace(DOUBT, "")))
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
