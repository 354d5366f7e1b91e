"""Pages of a PDF whose text is in a picture, or in fonts that name no letters."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from voicerag.documents.pdf.ink import UNKNOWN_LETTER, Box, Glyph, Ink
from voicerag.documents.pdf.runs import runs_of

# A scanner may stamp its name on the picture, and a clerk may type a heading over it.
_MOST_STAMPED_LETTERS = 200
_STAMP_MARGIN_SHARE = 0.06
_LEAST_PICTURE_SHARE = 0.08
_LEAST_OUTLINED_LETTERS = 50
# PDFium must not be used by two threads at once.
_RENDERING = threading.Lock()


@dataclass(frozen=True)
class Unread:
    """The part of a page in which there may be more text."""

    box: Box
    is_page: bool
    """Whether it is all that the page has to say; otherwise it is most likely a photo."""


def unread_part(ink: Ink) -> Unread | None:
    paper = Box(0, 0, ink.width, ink.height)
    letters = [glyph for glyph in ink.glyphs if not glyph.text.isspace()]
    if is_garbled(ink):
        return Unread(paper, is_page=True)
    if not letters:
        has_ink = ink.pictures or len(ink.shapes) >= _LEAST_OUTLINED_LETTERS
        return Unread(paper, is_page=True) if has_ink else None
    if sum(glyph.invisible for glyph in letters) > len(letters) / 2:
        return None  # Its text has been recognised already.
    area = ink.width * ink.height
    large = [box for box in ink.pictures if box.width * box.height > area / 50]
    bare = [
        box
        for box in large
        if sum(box.holds(glyph.origin) for glyph in letters) <= _MOST_STAMPED_LETTERS
    ]
    share = sum(box.width * box.height for box in bare) / area
    if share > 0.5 and len(letters) <= _MOST_STAMPED_LETTERS:
        return Unread(paper, is_page=True)
    if not any(box.width * box.height > _LEAST_PICTURE_SHARE * area for box in bare):
        return None
    box = Box.around(complex(*corner) for box in bare for corner in (box[:2], box[2:]))
    box = Box(
        max(box.left, 0), max(box.top, 0), min(box.right, ink.width), min(box.bottom, ink.height)
    )
    return Unread(box, is_page=False) if min(box.width, box.height) > 20 else None


def is_garbled(ink: Ink) -> bool:
    return sum(glyph.text == UNKNOWN_LETTER for glyph in ink.glyphs) > len(ink.glyphs) / 2


def without_stamps(ink: Ink) -> list[Glyph]:
    """A scanner's name or a page number stands at the top or the foot."""
    margin = _STAMP_MARGIN_SHARE * ink.height
    return [glyph for glyph in ink.glyphs if margin < glyph.origin.imag < ink.height - margin]


@contextmanager
def opened(data: bytes) -> Iterator[Any]:
    """The document, for drawing its pages."""
    import pypdfium2

    with _RENDERING, pypdfium2.PdfDocument(data) as document:
        yield document


def add_recognised_text(ink: Ink, part: Unread, data: bytes, page_index: int) -> None:
    from voicerag.documents.pdf.ocr_ink import LONG_SIDE_PIXELS, is_notice, recognise

    box = part.box
    zoom = LONG_SIDE_PIXELS / max(ink.width, ink.height)
    with opened(data) as document:
        picture = document[page_index].render(scale=zoom).to_pil().convert("RGB")
    picture = picture.crop(tuple(round(side * zoom) for side in box))
    found = recognise(picture, 1 / zoom, may_be_photo=not part.is_page)
    if is_garbled(ink):
        ink.glyphs.clear()
    for glyph in found.glyphs:
        glyph.origin += complex(box.left, box.top)
    found.glyphs = _not_typed(found.glyphs, ink.glyphs)
    if part.is_page or is_notice(found):
        first = max((glyph.order for glyph in ink.glyphs), default=0) + 1
        for glyph in found.glyphs:
            glyph.order += first
        ink.glyphs += found.glyphs
        ink.pictures.append(box)


def _not_typed(recognised: list[Glyph], typed: list[Glyph]) -> list[Glyph]:
    """The picture of the page shows its own text too."""
    taken = [
        Box.around(
            end.origin + end.direction * complex(along, across) * end.size
            for end in (run[0], run[-1])
            for along, across in ((-0.5, -0.9), (1.2, 0.3))
        )
        for run in runs_of(typed)
        if abs((run[0].direction ** 2).imag) < 0.1  # The bounds of a watermark take in the page.
    ]
    return [glyph for glyph in recognised if not any(box.holds(glyph.centre) for box in taken)]
