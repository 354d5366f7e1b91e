"""Raised and lowered text, and tick boxes, which any reader may put in its text.

A reader only says what it sees. `pieces.plain` gives raised and lowered text its meaning from
the words beside it, so it is for whole lines and cells. `boxes` does the same for boxes.
"""

import re
import unicodedata
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeVar

TICKED, UNTICKED = "☑", "☐"
TICKS, CROSSES, EMPTY_BOXES = "☑✓✔✅🗹🗸", "✗✘❌❎✖✕🗷🗴🗶", "☐⬜🔲□◻❏❑▢🞎"
# A form's tick, unless the list has other ticks.
CROSSED_BOXES = "☒⊠"

# Unicode keeps these noncharacters for a program's own use.
_RAISE, _LOWER, _END = "\ufdd0", "\ufdd1", "\ufdd2"
_WRAPPERS = re.compile("[\ufdd0-\ufdd2]")
_INSIDE = "[^\ufdd0-\ufdd2]"
_SUPERSCRIPTS = "⁰¹²³⁴-⁾ⁿˢᵗᵈʳʰᵃᵇᶜ"
_SUBSCRIPTS = "₀-₉"
_VULGAR = "¼½¾⅐-⅞"
_ANY_MARK = re.compile(f"[\ufdd0-\ufdd2{_SUPERSCRIPTS}{_SUBSCRIPTS}{_VULGAR}\u0335\u0336]")
# Where there are no styles, people strike text out with a combining stroke after each character.
_STRUCK = re.compile(".[\u0335\u0336]+")
_GAP_IN_PRICE = re.compile(rf"([$£€¥]{_END}?) *(\d[\d,]*+\.?) *(?={_RAISE}[.,]?\d\d{_END})")
_TYPED = re.compile(f"([{_SUPERSCRIPTS}]+(?:[,˒][{_SUPERSCRIPTS}]+)*)|[{_SUBSCRIPTS}]+")
_SPLIT_RUN = re.compile(f"([{_RAISE}{_LOWER}])({_INSIDE}*+)((?:{_END}\\1{_INSIDE}*+)+)")
_WRAPPED = re.compile(f"([{_RAISE}{_LOWER}])({_INSIDE}*+){_END}")
_FRACTION = re.compile(
    rf"{_RAISE}(\d{{1,2}})(?:{_END}[/⁄∕]|[/⁄∕]{_END})"
    rf"(?:{_LOWER}(\d{{1,3}}){_END}|(?<=⁄)(\d{{1,3}}))"
    rf"|{_RAISE}(\d)[/⁄](\d\d?){_END}"
)
_VULGAR_BY_PARTS = {
    unicodedata.normalize("NFKC", sign).replace("⁄", "/"): sign for sign in "¼½¾⅓⅔⅛⅜⅝⅞"
}
_BESIDE_FRACTION = re.compile(rf"(?<=\d)(?=[{_VULGAR}])|(?<=[{_VULGAR}])(?=\d)")

_NOTE_NAME = r"(?:\d{1,3}[a-z]?|[a-z]|[ivx]{2,4}|[*†‡§¶#]{1,3})"
_NOTE = re.compile(rf"\[.*\]|\(?{_NOTE_NAME}(?:(?:[,;–-] ?|\)\(| ){_NOTE_NAME})*[).]?|TM|SM|[®™,]")
_WHOLE_PRICE = re.compile(r"[$£€¥] ?\d+(?:,\d{3})*\.?$")
_WHOLE_NUMBER = re.compile(r"(?<![\w.,:$£€¥-])\d{1,3}$")
_HOUR = re.compile(r"(?<![\w.,:$£€¥])(?:[01]?\d|2[0-4])$")
_AFTER_MINUTES = re.compile(rf" ?(?:{_RAISE}?[ap]\.?m\b|(?:[-–]|to) ?\d\d?{_RAISE}[0-5]\d)", re.I)
_TIME_RANGE = re.compile(r"\d:\d\d ?(?:[-–]|to) ?\d\d?$")
_LENGTH = re.compile(
    r"(?:(?<![^\W\d])(?<![.'’])(?:[kcdm]?m|ft|yd|mi)"
    r"|\d ?(?:in|(?:kilo|centi)?met(?:er|re)s?|feet))$"
)
_VARIABLE = re.compile(r"(?<![^\s(=\d])[b-z]$")
_TIMES_TEN = re.compile(r"[x×*·] ?10$")
_OPENS_NOTE = re.compile(
    rf"(?:^ *|[a-z]\. +){_RAISE}(\d\d?|[a-h])[.)]?{_END} *\S+ +\S", re.MULTILINE
)
_CONTEXT_CHARACTERS = 24

_Read = TypeVar("_Read")


@dataclass(frozen=True)
class _RaisedMarks:
    """The raised marks in one file that open a note, and those read as if they had none."""

    notes: set[str] = field(default_factory=set)
    without_note: set[str] = field(default_factory=set)


# Every reader settles its own lines and cells, and none of them sees the whole file.
_MARKS: ContextVar[_RaisedMarks] = ContextVar("raised_marks")


def minding_notes(read_file: Callable[[], _Read]) -> _Read:
    """Reads again if what was dropped, or taken for cents, opens a note further down."""
    token = _MARKS.set(marks := _RaisedMarks())
    try:
        result = read_file()
        return read_file() if marks.notes & marks.without_note else result
    finally:
        _MARKS.reset(token)


def raised(text: str) -> str:
    """A superscript: a footnote mark, cents, a power, the end of "1st"."""
    return _wrapped(_RAISE, text)


def lowered(text: str) -> str:
    """A subscript."""
    return _wrapped(_LOWER, text)


def _wrapped(start: str, text: str) -> str:
    """Line by line, and with the spaces around it left outside."""
    bare = _WRAPPERS.sub("", text)
    return re.sub(r"\S(?:[^\n]*\S)?", lambda line: f"{start}{line[0]}{_END}", bare)


def with_marks_read(text: str) -> str:
    """Raised and lowered text as a person reads it. None of it joins a number by accident."""
    if not _ANY_MARK.search(text):
        return text
    text = _TYPED.sub(_typed, _STRUCK.sub("", text))
    text = _SPLIT_RUN.sub(lambda run: run[1] + run[2] + _WRAPPERS.sub("", run[3]), text)
    text = _GAP_IN_PRICE.sub(r"\1\2", _FRACTION.sub(_fraction, text))
    _MARKS.get(_RaisedMarks()).notes.update(_OPENS_NOTE.findall(text))
    parts: list[str] = []
    before, start = "", 0
    for mark in _WRAPPED.finditer(text):
        parts.append(text[start : mark.start()])
        before = (before + parts[-1])[-_CONTEXT_CHARACTERS:]
        start = mark.end()
        after = text[start : start + _CONTEXT_CHARACTERS]
        parts.append(_meaning(mark[2], before, after, is_raised=mark[1] == _RAISE))
        before += parts[-1]
    return _BESIDE_FRACTION.sub(" ", _WRAPPERS.sub("", "".join(parts) + text[start:]))


def _typed(run: re.Match[str]) -> str:
    """Unicode's own superscripts and subscripts mean the same as those made by a style."""
    usual = unicodedata.normalize("NFKC", run[0].replace("˒", ","))
    is_wrapped = run.string[run.start() - 1 : run.start()] in (_RAISE, _LOWER)
    return usual if is_wrapped else (raised if run[1] else lowered)(usual)


def _fraction(found: re.Match[str]) -> str:
    written = "/".join(part for part in found.groups() if part)
    follows_digit = found.string[found.start() - 1 : found.start()].isdigit()
    return " " * follows_digit + _VULGAR_BY_PARTS.get(written, written)


def _meaning(mark: str, before: str, after: str, *, is_raised: bool) -> str:
    marks = _MARKS.get(_RaisedMarks())
    if mark not in marks.notes and (part := _part_of_number(mark, before, after)):
        marks.without_note.add(mark)
        return part
    if is_raised and (power := _power(mark.replace("−", "-"), before, after)):
        return power
    if is_raised and mark in ("o", "O", "0") and re.match(r" ?[CF]\b", after):
        return "°"
    is_in_word = before[-1:].isalpha() and (not is_raised or (mark + after[:1]).isalpha())
    is_note = _NOTE.fullmatch(mark) and not (is_in_word and (not is_raised or after[:1].isalpha()))
    if is_note and (typed := _typed_note(mark, marks)):
        return typed + " " * after[:1].isalnum()
    if is_note:
        is_between = re.search(r"\d[.,:]?$|\w$", before) and after[:1].isalnum()
        return " " if is_between else ""
    is_suffix = re.fullmatch(r"st|nd|rd|th|[+%°¢]", mark, re.IGNORECASE)
    opens_apart = re.search(r"\d[.,:]?$", before) and not is_suffix
    ends_apart = mark[-1:].isdigit() and re.match(rf"[.,:{_RAISE}{_LOWER}]?\d", after)
    return " " * bool(opens_apart) + mark + " " * bool(ends_apart)


def _typed_note(mark: str, marks: _RaisedMarks) -> str:
    """A mark that has a note, in the form in which `index.limits` ties the two together."""
    if re.fullmatch(r"\*{1,3}|[†‡]{1,2}", mark):
        return mark
    names = re.findall(r"\b(?:\d\d?|[a-h])\b", mark)
    marks.without_note.update(set(names) - marks.notes)
    noted = (name for name in names if name in marks.notes)
    return "".join(f"[{name if name.isdigit() else 100 + ord(name)}]" for name in noted)


def _part_of_number(mark: str, before: str, after: str) -> str | None:
    """The cents of a price or the minutes of a time, with the sign that their place stood for."""
    if not (found := re.fullmatch(r"([.,:]?)(\d\d)(\*?| ?[a-zA-Z/][a-zA-Z/. ]+)", mark)):
        return None
    sign, digits, rest = found[1], found[2], found[3].rstrip("*")
    ending = digits + (f" {rest.strip()}" if rest else " " * after[:1].isdigit())
    if _WHOLE_PRICE.search(before):
        return ending if before.endswith(".") else f".{ending}"
    is_time = sign == ":" or _AFTER_MINUTES.match(rest or after) or _TIME_RANGE.search(before)
    if is_time and _HOUR.search(before) and digits < "60":
        return f":{ending}"
    if not sign and re.search(r"(?<![\w.,:])\d{1,3}[.,]$", before):
        return ending
    # With no currency, only the usual endings of a price tell cents from a note or a power.
    is_counted = re.match(r" (?!each|per|an? |for|or|and)[a-z]", after)
    is_usual = re.fullmatch(r"00|[2-9][059]", digits) and not is_counted
    is_price = (
        sign
        or is_usual
        or (before.isdigit() and not after)
        or re.match(r" ?(?:[$£€]|euro|dollar|pound)", after)
    )
    return f".{ending}" if is_price and _WHOLE_NUMBER.search(before) else None


def _power(mark: str, before: str, after: str) -> str | None:
    if not re.fullmatch(r"-?\d{1,3}", mark):
        return None
    if mark in ("2", "3") and (_LENGTH.search(before) or _VARIABLE.search(before)):
        return "²" if mark == "2" else "³"
    base = _WHOLE_NUMBER.search(before)
    is_usual = base and int(mark) >= {"10": 3, "2": 8}.get(base[0], 1000)
    is_in_sum = base and re.match(r" ?[=×]", after)
    is_negative = mark.startswith("-") and before[-1:].isalnum()
    if is_usual or is_in_sum or is_negative or _TIMES_TEN.search(before):
        return f" to the power of {mark}" + " " * after[:1].isalnum()
    return None
