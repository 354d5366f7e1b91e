"""Letters that something on the page hides, as a redaction does.

Whether a shape hides what it overlaps depends on its colour, opacity, blending and clipping. So a
page on which any does overlap is drawn with and without its text, and the two are compared.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from voicerag.documents.pdf.ink import Box, Cover, Glyph, Ink
from voicerag.documents.pdf.lines import DOUBT
from voicerag.documents.pdf.scans import opened

_LONG_SIDE_PIXELS = 1600
_LEAST_CONTRAST = 16
_THINNEST_COVER = 3

Pixels = NDArray[np.int16]


def hide_covered(ink: Ink, data: bytes, page_index: int) -> None:
    """What is typed over is blanked. Other hidden letters take their sentence or row with them."""
    glyphs = [glyph for glyph in ink.glyphs if not glyph.text.isspace()]
    overlaps = list(_overlaps(ink, glyphs))
    if not overlaps:
        return
    zoom = _LONG_SIDE_PIXELS / max(ink.width, ink.height)
    drawn, bare = _pictures(data, page_index, zoom)
    hidden: dict[int, tuple[Glyph, bool]] = {}
    for cover, under, later in overlaps:
        shows = [_shows(glyph, later, drawn, bare, zoom) for glyph in under]
        is_opaque = True not in shows and (False in shows or bool(later))
        for glyph, is_shown in zip(under, shows, strict=True):
            if cover.is_redaction or is_shown is False or (is_shown is None and is_opaque):
                is_retyped = bool(later) or hidden.get(id(glyph), (glyph, False))[1]
                hidden[id(glyph)] = glyph, is_retyped
    for glyph, is_retyped in hidden.values():
        ink.has_covered_text |= not is_retyped
        if is_retyped:
            glyph.text = " "
        elif glyph.text.isalnum():
            mask = "X" if glyph.text.isupper() else "x"
            glyph.text = mask + DOUBT + mask


def _overlaps(ink: Ink, glyphs: list[Glyph]) -> Iterator[tuple[Cover, list[Glyph], list[Glyph]]]:
    """Each cover with the letters that it may hide, and those typed on it over earlier ones."""
    centres = np.array([glyph.centre for glyph in glyphs], complex)
    across, down = centres.real, centres.imag
    fills = (Cover(s.box, s.order, is_white=s.white) for s in ink.shapes if s.filled)
    for cover in (*fills, *ink.covers):
        box = cover.box
        if min(box.width, box.height) < _THINNEST_COVER:
            continue
        inside = (box.left <= across) & (across <= box.right)
        inside &= (box.top <= down) & (down <= box.bottom)
        held = [glyphs[at] for at in np.flatnonzero(inside)]
        before = [glyph for glyph in held if glyph.order < cover.order]
        after = [glyph for glyph in held if cover.order < glyph.order and not glyph.invisible]
        if cover.is_picture:
            # A scan may lie over the text that was recognised in it.
            is_scan = box.width * box.height > ink.width * ink.height / 2
            before = [] if is_scan else [glyph for glyph in before if not glyph.invisible]
        if before:
            yield cover, before, after
        if after and not (cover.is_white or cover.is_picture):  # They may be in its own colour.
            yield cover, after, []


def _pictures(data: bytes, page_index: int, zoom: float) -> tuple[Pixels, Pixels]:
    from pypdfium2 import raw

    with opened(data) as document:
        page = document[page_index]
        drawn = page.render(scale=zoom).to_numpy().astype(np.int16)
        for text in page.get_objects([raw.FPDF_PAGEOBJ_TEXT]):
            raw.FPDFPageObj_SetIsActive(text, False)
        return drawn, page.render(scale=zoom).to_numpy().astype(np.int16)


def _shows(
    glyph: Glyph, later: Sequence[Glyph], drawn: Pixels, bare: Pixels, zoom: float
) -> bool | None:
    """None where the picture cannot tell: for a small mark, or beneath another letter."""
    if glyph.is_note:  # Its place is only estimated.
        return True
    if not (glyph.text.isascii() and glyph.text.isalnum() and glyph.width):
        return None
    if any(abs(other.centre - glyph.centre) < min(other.size, 2 * glyph.size) for other in later):
        return None
    # The middle alone, which neither its neighbours nor the edge of a tight cover reach.
    half = complex(0.3 * glyph.width, 0.2 * glyph.size)
    corners = (half, -half, half.conjugate(), -half.conjugate())
    box = Box.around((glyph.centre + glyph.direction * corner) * zoom for corner in corners)
    top, left = max(0, int(box.top)), max(0, int(box.left))
    place = np.s_[top : int(box.bottom) + 1, left : int(box.right) + 1]
    if not drawn[place].size:
        return None
    # A scan's recognised text is never drawn, so its own picture must show something there.
    behind = drawn[top, left] if glyph.invisible else bare[place]
    return bool(np.abs(drawn[place] - behind).max() >= _LEAST_CONTRAST)
