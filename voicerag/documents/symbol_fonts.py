"""Fonts such as Wingdings, which draw a tick box or a degree sign where others draw a letter."""

import re

from voicerag.documents.marks import TICKED, UNTICKED

SYMBOL_FIELD = re.compile(r'\s*SYMBOL (\d{1,5})(?:.*?\\f "?([^"\\]*))?')
"""Word's code for a character: its number, and its font."""
_BULLETS = dict.fromkeys(b"lnsuvw\x9f\xa0\xa7\xd8", "•")
_ARROWS = dict.fromkeys(b"\xe0\xe8\xf0", "→")
_PICTURES = {
    "wingdings": dict.fromkeys(b"opqr\xa8", UNTICKED)
    | {0x78: "☒", 0xFD: "☒", 0xFE: TICKED, 0xFB: "✗", 0xFC: "✓", 0xA1: "○", 0xA4: "◉"}
    | _BULLETS
    | _ARROWS,
    "wingdings 2": dict.fromkeys(b"*05\xa3\xa4", UNTICKED)
    | dict.fromkeys(b"QST", "☒")
    | {0x4F: "✗", 0x50: "✓", 0x52: TICKED, 0x97: "•"},
    "wingdings 3": {},
    "webdings": {0x61: "✓", 0x63: UNTICKED, 0x72: "✗"},
    "zapf dingbats": dict.fromkeys(b"opqr", UNTICKED)
    | dict.fromkeys(b"34", "✓")
    | dict.fromkeys(b"5678", "✗"),
}
_PICTURES["zapfdingbats"] = _PICTURES["monotype sorts"] = _PICTURES["zapf dingbats"]
# Symbol keeps digits and punctuation in their usual places.
_SYMBOL = dict(
    zip(
        b"abgdmDW\xa0\xa2\xa3\xa4\xae\xb0\xb1\xb2\xb3\xb4\xb7\xb8\xb9\xbb\xbc\xbe\xd2\xd3\xd4\xd6",
        "αβγδµΔΩ€′≤/→°±″≥×•÷≠≈…—®©™✓",
        strict=True,
    )
)
# Pasted into another font, a Wingdings box keeps its private-use code.
_STRAY_BOXES = {0xF000 + code: _PICTURES["wingdings"][code] for code in b"oq\xa8\xfb\xfc\xfd\xfe"}
_PRIVATE_USE = range(0xF020, 0xF100)


def as_drawn(text: str, font: str) -> str:
    """The Unicode for what the font draws. A picture that says nothing becomes a space."""
    name = font.strip("'\" ").lower()
    if name == "symbol":
        return "".join(_drawn(character, _SYMBOL, keeps_ascii=True) for character in text)
    if name in _PICTURES:
        return "".join(_drawn(character, _PICTURES[name], keeps_ascii=False) for character in text)
    return text if text.isascii() else text.translate(_STRAY_BOXES)


def is_symbol_font(font: str) -> bool:
    return as_drawn("a", font) != "a"


def _drawn(character: str, glyphs: dict[int, str], *, keeps_ascii: bool) -> str:
    if ord(character) in _PRIVATE_USE:
        code = ord(character) & 0xFF
    elif character not in "\t\n" and (encoded := character.encode("cp1252", "ignore")):
        code = encoded[0]
    else:
        return character
    return glyphs.get(code, chr(code) if keeps_ascii and code < 0x80 else " ")
