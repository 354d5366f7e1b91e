"""What a page of a PDF draws, in the order in which it draws it.

Points are complex numbers, so that a product turns them. They run right and down from the
page's top left corner, in 72nds of an inch.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple, Self

from pdfminer.pdfdevice import PDFTextDevice
from pdfminer.pdffont import PDFFont, PDFType3Font, PDFUnicodeNotDefined
from pdfminer.pdfinterp import PDFGraphicState, PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import dict_value, resolve1
from pdfminer.psparser import literal_name
from pdfminer.utils import MATRIX_IDENTITY, Matrix, apply_matrix_pt

from voicerag.documents.symbol_fonts import as_drawn
from voicerag.documents.tree import Unreadable

UNKNOWN_LETTER = "\ufffd"
MAX_DRAWN = 300_000
MAX_DRAWN_IN_FILE = 5_000_000
_BOLD_FONT = re.compile(r"bold|black|heavy|demi|cmbx", re.IGNORECASE)
_SYMBOL_FONT = re.compile(r"(wingdings|webdings|zapfdingbats|symbol(?=mt|$))[- ]?([23]?)", re.I)
_STANDARD_SYMBOLS = ("Symbol", "ZapfDingbats")
_OUTLINED_MODE = 2
_INVISIBLE_MODES = (3, 7)
_TRANSPARENT = "transparent"
_UNIT_SQUARE = ((0, 0), (1, 0), (1, 1), (0, 1))


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, points: Iterable[complex]) -> Self:
        xs, ys = zip(*((point.real, point.imag) for point in points), strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> complex:
        return complex(self.left + self.right, self.top + self.bottom) / 2

    def holds(self, point: complex) -> bool:
        return self.left <= point.real <= self.right and self.top <= point.imag <= self.bottom


@dataclass(slots=True)
class Glyph:
    text: str
    origin: complex
    direction: complex
    width: float
    size: float
    order: int
    bold: bool = False
    white: bool = False
    invisible: bool = False
    """As are the letters that text recognition lays over a scan."""
    doubtful: bool = False
    is_note: bool = False
    """Typed in a field or an annotation."""

    @property
    def centre(self) -> complex:
        return self.origin + self.direction * complex(self.width / 2, -0.3 * self.size)

    @property
    def end(self) -> complex:
        return self.origin + self.direction * self.width


@dataclass(slots=True)
class Shape:
    box: Box
    straight_edges: list[tuple[complex, complex]]
    order: int
    filled: bool = False
    white: bool = False
    curved: bool = False


@dataclass(frozen=True)
class Cover:
    """Something that may hide the letters in its box."""

    box: Box
    order: int
    is_white: bool = False
    is_picture: bool = False
    is_redaction: bool = False
    """Marked to be removed, though a viewer may still show what is there."""


@dataclass
class Ink:
    width: float
    height: float
    glyphs: list[Glyph] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)
    pictures: list[Box] = field(default_factory=list)
    covers: list[Cover] = field(default_factory=list)
    """Pictures and annotations."""
    has_covered_text: bool = False
    shaded: bool = False
    """Whether a gradient is painted somewhere."""


class Recorder(PDFTextDevice):
    """Takes the place of a screen for pdfminer."""

    def __init__(self) -> None:
        super().__init__(PDFResourceManager())
        self.ink = Ink(0, 0)
        self._page_matrix: Matrix = MATRIX_IDENTITY
        self._corner = 0j
        self._outer_matrices: list[Any] = []
        self._drawn = self._drawn_before = self._mode = 0
        self._letter_spacing = 0.0

    def record(self, page: PDFPage) -> Ink:
        _Interpreter(self.rsrcmgr, self).process_page(page)
        return self.ink

    def point(self, x: float, y: float, matrix: Matrix | None = None) -> complex:
        """Without a matrix, from the page's own coordinates."""
        x, y = apply_matrix_pt(matrix or self._page_matrix, (x, y))
        return complex(x, -y) - self._corner

    def next_order(self) -> int:
        self._drawn += 1
        if self._drawn > MAX_DRAWN:
            raise Unreadable(
                f"a page draws over {MAX_DRAWN:,} letters and shapes; remove its maps or drawings"
            )
        return self._drawn

    def begin_page(self, page: PDFPage, ctm: Matrix) -> None:
        self._drawn_before += self._drawn
        if self._drawn_before > MAX_DRAWN_IN_FILE:
            raise Unreadable(f"it draws over {MAX_DRAWN_IN_FILE:,} letters and shapes; split it")
        self._page_matrix, self._corner, self._drawn = ctm, 0j, 0
        shown = Box.around([self.point(*page.cropbox[:2]), self.point(*page.cropbox[2:])])
        self._corner = complex(shown.left, shown.top)
        self.ink = Ink(shown.width, shown.height)

    def begin_figure(self, *_: Any, **__: Any) -> None:
        self.next_order()
        self._outer_matrices.append(self.ctm)

    def end_figure(self, name: str) -> None:
        self.ctm = self._outer_matrices.pop()

    def render_image(self, name: str, stream: Any) -> None:
        self.ink.pictures.append(Box.around(self.point(x, y, self.ctm) for x, y in _UNIT_SQUARE))
        self.ink.covers.append(Cover(self.ink.pictures[-1], self.next_order(), is_picture=True))

    def paint_path(
        self, graphicstate: PDFGraphicState, stroke: bool, fill: bool, evenodd: bool, path: Any
    ) -> None:
        is_white = fill and not stroke and _is_white(graphicstate)
        for steps in _subpaths(path):
            places = ((steps[0] if step[0] == "h" else step)[-2:] for step in steps)
            ends = [self.point(x, y, self.ctm) for x, y in places]
            edges = [
                edge for edge, s in zip(pairwise(ends), steps[1:], strict=True) if s[0] in "lh"
            ]
            is_curved = len(edges) < len(steps) - 1
            shape = Shape(Box.around(ends), edges, self.next_order(), fill, is_white, is_curved)
            self.ink.shapes.append(shape)

    def render_string(self, textstate: Any, seq: Any, ncs: Any, graphicstate: Any) -> None:
        # pdfminer forgets the spacing after the last letter of a string, so it is added here.
        self._mode, self._letter_spacing = textstate.render, textstate.charspace
        textstate.charspace = 0
        super().render_string(textstate, seq, ncs, graphicstate)
        textstate.charspace = self._letter_spacing

    def render_char(
        self,
        matrix: Matrix,
        font: PDFFont,
        fontsize: float,
        scaling: float,
        rise: float,
        cid: int,
        ncs: Any,
        graphicstate: PDFGraphicState,
    ) -> float:
        name = str(getattr(font, "basefont", None) or font.fontname)
        text = _letter(font, name, cid)
        # pdfminer has no widths for the pictures of the standard fonts.
        width = font.char_width(cid) or 0.7 * (not text.isascii() and name in _STANDARD_SYMBOLS)
        along = complex(matrix[0], -matrix[1]) * fontsize * scaling
        size = abs(complex(matrix[2], matrix[3]) * fontsize)
        if isinstance(font, PDFType3Font) and size < 2:  # Such a font has a scale of its own.
            size *= abs(font.get_height()) or 1
        order = self.next_order()
        if along and size and text:
            glyph = Glyph(
                text=text,
                origin=self.point(0, rise, matrix),
                direction=along / abs(along),
                width=width * abs(along),
                size=size,
                order=order,
                bold=self._mode == _OUTLINED_MODE or bool(_BOLD_FONT.search(name)),
                white=self._mode == 0 and _is_white(graphicstate),
                invisible=self._mode in _INVISIBLE_MODES
                or (self._mode == 0 and graphicstate.intent == _TRANSPARENT),
            )
            self.ink.glyphs.append(glyph)
        return (width * fontsize + self._letter_spacing) * scaling


class _Interpreter(PDFPageInterpreter):
    device: Recorder

    def do_sh(self, name: object) -> None:
        self.device.ink.shaded = True

    def do_gs(self, name: object) -> None:
        """pdfminer has no opacity, so the rendering intent, saved and restored alike, holds it."""
        states = dict_value(self.resources.get("ExtGState", {}))
        if "ca" in (state := dict_value(states.get(literal_name(name), {}))):
            self.graphicstate.intent = _TRANSPARENT if resolve1(state["ca"]) == 0 else None


def _letter(font: PDFFont, name: str, code: int) -> str:
    try:
        text = font.to_unichr(code)
    except PDFUnicodeNotDefined:
        text = UNKNOWN_LETTER
    if not (symbols := _SYMBOL_FONT.match(name.rpartition("+")[2])) or text.isspace():
        return text.replace("\0", UNKNOWN_LETTER)
    family = " ".join(symbols.groups()).strip().lower()
    if not getattr(font, "unicode_map", None) and not font.is_multibyte():
        # Office reaches the pictures of such a font through this private range.
        text = text if text == "•" else chr(0xF000 + code)
    elif family == "symbol" and text < "\uf000":
        return text
    return as_drawn(text, family).strip() or "•"


def _subpaths(path: Sequence[Any]) -> Iterator[Sequence[Any]]:
    starts = [at for at, step in enumerate(path) if step[0] == "m"]
    return (path[start:end] for start, end in pairwise([*starts, len(path)]) if end - start > 1)


def _is_white(state: PDFGraphicState) -> bool:
    if state.ncs.name in ("Separation", "DeviceN", "Indexed"):
        return False
    return state.ncolor in (1, (1,), (1, 1, 1), (0, 0, 0, 0))
