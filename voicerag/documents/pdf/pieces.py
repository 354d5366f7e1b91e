"""From pages, of a PDF or of a picture, to pieces and a word on whatever was left out."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from voicerag.documents.document import Heading, Table
from voicerag.documents.lines import could_be_heading, is_value
from voicerag.documents.passes.headings import body_size
from voicerag.documents.pdf.columns import in_reading_order
from voicerag.documents.pdf.flow import flow
from voicerag.documents.pdf.lines import DOUBT, WITHDRAWN, Line, Part
from voicerag.documents.pdf.margins import take_margins
from voicerag.documents.pdf.page import Page
from voicerag.documents.pieces import Edge, Item, Omission, Piece, Text, plain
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


def pieces_of(pages: Sequence[Page], *, has_margins: bool = True) -> Iterator[Piece]:
    lines = [part for page in pages for part in page.parts if isinstance(part, Line)]
    size = body_size([Text(line.text, line.size, line.bold) for line in lines])
    facts = [Text(fact, size) for fact in take_margins(pages, size)] if has_margins else []

    def ordered(parts: Sequence[Part], page: int) -> list[Part]:
        return [replace(part, page=page) for part in in_reading_order(parts)]

    body = list(flow([p for at, page in enumerate(pages) for p in ordered(page.parts, at)], pages))
    beside = (ordered(aside, at) for at, page in enumerate(pages) for aside in page.asides)
    asides = dict.fromkeys(tuple(flow(aside, pages)) for aside in beside)
    if facts or asides:  # These are not under the last heading of the body.
        body = [Edge.START, *body, Edge.END, *facts]
        body += [piece for aside in asides for piece in (Edge.START, *aside, Edge.END)]
    yield from _without_doubts(_with_values_in_doubt([*_without_withdrawn(body)]), size)
    yield from _omissions(pages)


def _without_withdrawn(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """A struck-out heading takes its section along. One with a size of its own may be a title."""
    sizes = {p.size for p in pieces if isinstance(p, Text) and WITHDRAWN not in p.text}
    withdrawn_size = 0.0
    for piece in pieces:
        if isinstance(piece, Edge):
            withdrawn_size = 0
        elif isinstance(piece, Text) and piece.size >= withdrawn_size:
            is_struck = WITHDRAWN in piece.text and not _unmarked(piece.text)
            withdrawn_size = piece.size if is_struck and piece.size in sizes else 0
        if withdrawn_size:
            continue
        if isinstance(piece, Table):
            rows = tuple(tuple(map(_unmarked, row)) for row in piece.rows)
            yield replace(piece, header=tuple(map(_unmarked, piece.header)), rows=rows)
        elif isinstance(piece, Text | Item | Heading) and WITHDRAWN in piece.text:
            if text := _unmarked(piece.text):
                yield replace(piece, text=text)
        else:
            yield piece


def _unmarked(text: str) -> str:
    return text.replace(WITHDRAWN, "").strip() if WITHDRAWN in text else text


def _with_values_in_doubt(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """A price whose name may be lost would be taken for the price of the heading above it."""
    is_in_doubt = any(DOUBT in piece.text for piece in pieces if isinstance(piece, Text | Item))
    for piece in pieces:
        if is_in_doubt and isinstance(piece, Text | Item) and is_value(piece.text):
            yield Omission(f'"{plain(piece.text)}" was left out, as its name was hard to make out')
        else:
            yield piece


def _without_doubts(pieces: Iterable[Piece], body_size: float) -> Iterator[Piece]:
    """Half a sentence may say the opposite of the whole, so all of it goes."""
    heading_sizes: set[float] = set()
    lost_heading_size = None
    for piece in pieces:
        if isinstance(piece, Text) and piece.size > body_size and could_be_heading(piece.text):
            if lost_heading_size and piece.size >= lost_heading_size:
                lost_heading_size = None
            if DOUBT in piece.text and piece.size in heading_sizes and not lost_heading_size:
                lost_heading_size = piece.size
                yield Omission("a section whose heading was hard to make out was left out")
            heading_sizes.add(piece.size)
        if lost_heading_size and not isinstance(piece, Edge):
            continue  # It would seem to stand under the heading before.
        if isinstance(piece, Table):
            header = tuple("" if DOUBT in name else name for name in piece.header)
            if rows := tuple(row for row in piece.rows if DOUBT not in "".join(row)):
                yield Table(header, rows)
        elif isinstance(piece, Text | Item | Heading) and DOUBT in piece.text:
            sure = [sentence for sentence in split_sentences(piece.text) if DOUBT not in sentence]
            yield replace(piece, text=" ".join(sure))
        else:
            yield piece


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
