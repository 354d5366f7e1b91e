"""Numbers in digits or in words: patterns that find them, and their values."""

import re
from fractions import Fraction

from text_to_num import alpha2digit, text2num

ONES = r"(?:one|two|three|four|five|six|seven|eight|nine)\b"
TEENS = r"(?:ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen)\b"
TENS = r"(?:twen|thir|for|fif|six|seven|eigh|nine)ty\b"
DIGIT_WORD = rf"(?:{ONES}|(?:zero|oh|o)\b)"
TWO_DIGIT_WORDS = rf"(?:{TENS}(?:[- ]{ONES})?|{TEENS})"
_SMALL = rf"(?:{TWO_DIGIT_WORDS}|{ONES})"
_HUNDREDS = rf"(?:(?:{_SMALL}|a) hundred\b(?:(?: and)? {_SMALL}(?! hundred))?|{_SMALL})"
NUMBER_WORDS = (
    rf"(?:(?:{_HUNDREDS}|a) thousand\b(?:(?: and)? {_HUNDREDS}(?! thousand))?|{_HUNDREDS}|zero\b)"
    rf"(?: point(?: {DIGIT_WORD}){{1,6}})?"
)
DIGITS = r"(?:(?:\d{1,3}(?:,\d{3}){1,5}|\d{1,30})(?:\.\d{1,12})?|(?<![\w.])\.\d{1,12})(?!\d)"
_PART = r"(?:[1-7]/[2348](?![\d/])|[½¼¾])"
NUMBER = (
    rf"(?:(?:\d{{1,3}} ?)??(?<![\d/]){_PART}|\d{{1,3}}[½¼¾]"
    rf"|(?:{DIGITS}|{NUMBER_WORDS})(?: and a half\b)?(?: [mb]illion\b)?|a [mb]illion\b)"
)
_FIRST_NINE = r"(?:first|second|third|fourth|fifth|sixth|seventh|eighth|ninth)"
ORDINAL_WORDS = (
    rf"(?:(?:{TENS}[- ])?{_FIRST_NINE}|tenth|eleventh|twelfth|twentieth|thirtieth"
    r"|(?:thir|four|fif|six|seven|eigh|nine)teenth)\b"
)
ORDINAL = rf"(?:\d\d?(?:st|nd|rd|th)\b|{ORDINAL_WORDS})"
YEAR_WORDS = rf"(?:(?:nineteen|twenty) (?:{TWO_DIGIT_WORDS}|oh {ONES}))"

_VULGAR = {"½": "1/2", "¼": "1/4", "¾": "3/4"}
_SCALES = {"million": 10**6, "billion": 10**9}


def number_value(text: str) -> Fraction:
    """The value of anything that `NUMBER` matches."""
    text = text.lower()
    rest, _, last = text.rpartition(" ")
    if last in _SCALES:
        return number_value(rest) * _SCALES[last]
    if text.endswith(" and a half"):
        return number_value(text.removesuffix(" and a half")) + Fraction(1, 2)
    if text[-1] in _VULGAR:
        return int(text[:-1] or 0) + Fraction(_VULGAR[text[-1]])
    if text[-1].isdigit():
        return int(rest or 0) + Fraction(last.replace(",", ""))
    whole, _, decimals = text.partition(" point ")
    whole = re.sub(r"\ba\b", "one", whole).replace(" and ", " ").replace("-", " ")
    thousands, _, units = whole.rpartition(" thousand")
    parts = ((1000, thousands), (1, units.strip()))
    value = sum(scale * int(text2num(part, "en")) for scale, part in parts if part)
    return value + Fraction(f"0.{digits_of(decimals)}0")


def ordinal_value(text: str) -> int:
    """The value of "3", "3rd" or "twenty-third"."""
    return int(re.sub(r"\D", "", alpha2digit(text.lower(), "en", threshold=0)))


def digits_of(text: str) -> str:
    """The digits of a number read out in groups: "five oh one", "twenty twenty six"."""
    groups = re.findall(rf"\d|\b(?:{TWO_DIGIT_WORDS}|{DIGIT_WORD})", text.lower(), re.ASCII)
    return "".join("0" if group in ("oh", "o") else str(number_value(group)) for group in groups)
