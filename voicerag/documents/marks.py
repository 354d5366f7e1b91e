"""Tick boxes, superscripts and subscripts, as the characters that people type for them."""

import re
import unicodedata
from collections.abc import Iterable

TICKED, UNTICKED = "☑", "☐"
TICKS, CROSSES, EMPTY_BOXES = "☑✓✔✅🗹🗸", "✗✘❌❎✖✕🗷🗴🗶", "☐⬜🔲□◻❏❑▢🞎"
# A form's tick, unless the list has other ticks.
CROSSED_BOXES = "☒⊠"

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴴᴹᴺᴼᴾᴿᵀ˒˙"
SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉"
_PUNCTUATION = {"˒": ",", "˙": ".", "⁻": "-"}


def _levelled(signs: Iterable[str]) -> dict[str, str]:
    return {sign: _PUNCTUATION.get(sign) or unicodedata.normalize("NFKC", sign) for sign in signs}


LEVEL_FORMS = str.maketrans(_levelled(SUPERSCRIPTS + SUBSCRIPTS))
_RAISED_FORMS = {ord(level): sign for sign, level in _levelled(SUPERSCRIPTS).items()}
_RAISED_FORMS |= {ord("["): "⁽", ord("]"): "⁾", ord("−"): "⁻"}
_LOWERED_FORMS = {ord(level): sign for sign, level in _levelled(SUBSCRIPTS).items()}


def raised(text: str) -> str:
    """In Unicode's superscripts, for a reader that lays out strings. Passes take them for spans."""
    is_prose = re.search(r"[^\W\d]{4}", text)
    return f" {text}" if is_prose else text.translate(_RAISED_FORMS)


def lowered(text: str) -> str:
    return text.translate(_LOWERED_FORMS)
