"""What people add to a finished PDF: filled fields, ticks, typed notes and strike-outs."""

import textwrap
from collections.abc import Iterator
from typing import Any

from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import PDFStream, resolve1
from pdfminer.psparser import PSLiteral
from pdfminer.utils import decode_text

from voicerag.documents.marks import TICKED, UNTICKED
from voicerag.documents.pdf.ink import Box, Cover, Glyph, Recorder, Shape

_NOT_SHOWN = 0b100010
_MULTILINE = 1 << 12
_PASSWORD = 1 << 13
_PUSH_BUTTON = 1 << 16
_DEEPEST_FIELD = 16
_MAY_COVER = ("Square", "Circle", "Polygon", "Highlight", "Ink", "Stamp", "FreeText")
_USUAL_SIZE = 10.0
_LETTER_WIDTH_SHARE = 0.45


def draw_annotations(page: PDFPage, recorder: Recorder) -> None:
    """Adds them to the ink of the page that was recorded last."""
    listed = resolve1(page.annots)
    for note in map(resolve1, listed if isinstance(listed, list) else ()):
        if not isinstance(note, dict) or (resolve1(note.get("F")) or 0) & _NOT_SHOWN:
            continue
        if len(corners := _points(note.get("Rect"), recorder)) != 2:
            continue
        box, kind = Box.around(corners), _text(note.get("Subtype"))
        if kind == "Redact":
            marked = _marked_boxes(note, box, recorder)
            covers = (Cover(each, recorder.next_order(), is_redaction=True) for each in marked)
            recorder.ink.covers += covers
        elif kind in _MAY_COVER:
            recorder.ink.covers.append(Cover(box, recorder.next_order()))
        if kind in ("StrikeOut", "Line"):
            for line in _drawn_lines(note, box, recorder):
                recorder.ink.shapes.append(Shape(Box.around(line), [line], recorder.next_order()))
        elif kind == "FreeText":
            _type(_text(note.get("Contents")), box, recorder, wraps=True)
        elif kind == "Widget":
            flags = _inherited(note, "Ff") or 0
            if not flags & (_PASSWORD | _PUSH_BUTTON):
                _type(_value(note), box, recorder, wraps=bool(flags & _MULTILINE))


def _drawn_lines(
    note: dict[str, Any], box: Box, recorder: Recorder
) -> Iterator[tuple[complex, complex]]:
    if len(ends := _points(note.get("L"), recorder)) == 2:
        yield ends[0], ends[1]
        return
    for struck in _marked_boxes(note, box, recorder):
        yield complex(struck.left, struck.centre.imag), complex(struck.right, struck.centre.imag)


def _marked_boxes(note: dict[str, Any], box: Box, recorder: Recorder) -> list[Box]:
    corners = _points(note.get("QuadPoints"), recorder)
    return [Box.around(corners[at : at + 4]) for at in range(0, len(corners), 4)] or [box]


def _value(widget: dict[str, Any]) -> str:
    kind, value = _text(_inherited(widget, "FT")), _inherited(widget, "V")
    if kind == "Btn":
        return UNTICKED if _text(widget.get("AS", value)) in ("", "Off") else TICKED
    # A choice may store a code, and show other words for it.
    options = map(resolve1, _inherited(widget, "Opt") or ())
    shown = {_text(pair[0]): _text(pair[-1]) for pair in options if isinstance(pair, list)}
    chosen = map(_text, value if isinstance(value, list) else [value])
    return ", ".join(shown.get(text, text) for text in chosen)


def _type(text: str, box: Box, recorder: Recorder, *, wraps: bool) -> None:
    """Sets the text in the box, as large as the page's own text beside it."""
    if not text.strip():
        return
    glyphs = recorder.ink.glyphs
    start = complex(box.left, box.centre.imag)
    nearest = min(glyphs, key=lambda glyph: abs(glyph.origin - start), default=None)
    size = nearest.size if nearest else _USUAL_SIZE
    letter_width = size * _LETTER_WIDTH_SHARE
    room = max(int(box.width / letter_width), 1) if wraps else len(text)
    lines = [
        line
        for typed in text.splitlines()
        for line in textwrap.wrap(typed, room, break_long_words=False, break_on_hyphens=False)
    ]
    is_one_line = len(lines) == 1 and box.height < 3 * size
    baseline = box.centre.imag + 0.3 * size if is_one_line else box.top + size
    leading = min(1.2 * size, box.height / len(lines))
    if leading < 0.8 * size:  # The rest would run into what stands below the box.
        lines = [" ".join(lines)]
    for row, line in enumerate(lines):
        width = (
            box.width if line in (TICKED, UNTICKED) else min(letter_width, box.width / len(line))
        )
        for at, letter in enumerate(f"{line} "):
            origin = complex(box.left + at * width, baseline + row * leading)
            glyphs.append(
                Glyph(letter, origin, 1, width, size, recorder.next_order(), is_note=True)
            )


def _inherited(field: Any, key: str) -> Any:
    for _ in range(_DEEPEST_FIELD):
        if not isinstance(field, dict):
            break
        if key in field:
            return resolve1(field[key])
        field = resolve1(field.get("Parent"))
    return None


def _points(numbers: Any, recorder: Recorder) -> list[complex]:
    flat = [resolve1(number) for number in resolve1(numbers) or ()]
    return [recorder.point(x, y) for x, y in zip(flat[::2], flat[1::2], strict=False)]


def _text(value: Any) -> str:
    value = resolve1(value)
    if isinstance(value, PDFStream):
        value = value.get_data()
    if isinstance(value, PSLiteral):
        value = value.name
    if isinstance(value, bytes):
        return decode_text(value)
    return str(value) if isinstance(value, str | int | float) else ""
