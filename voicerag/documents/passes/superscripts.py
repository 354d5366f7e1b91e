"""Raised and lowered text as a person reads it: a note's mark, cents, a power, the end of "1st"."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from voicerag.documents.marks import LEVEL_FORMS, SUBSCRIPTS, SUPERSCRIPTS
from voicerag.documents.tree import Node, Span, lines_in, with_lines

_TYPED = re.compile(f"([{SUPERSCRIPTS}]+(?:,[{SUPERSCRIPTS}]+)*|[{SUBSCRIPTS}]+)")
_VULGAR_BY_PARTS = {
    unicodedata.normalize("NFKC", sign).replace("⁄", "/"): sign for sign in "¼½¾⅓⅔⅛⅜⅝⅞"
}
_NOTE_NAME = r"(?:\d{1,3}[a-z]?|[a-z]|[ivx]{2,4}|[*†‡§¶#]{1,3})"
_NOTE = re.compile(rf"\[.*\]|\(?{_NOTE_NAME}(?:(?:[,;–-] ?|\)\(| ){_NOTE_NAME})*[).]?|TM|SM|[®™,]")
_GAPS_IN_PRICE = re.compile(r"([$£€¥]) *(\d[\d,]*+\.?) *$")
_WHOLE_PRICE = re.compile(r"[$£€¥] ?\d+(?:,\d{3})*\.?$")
_WHOLE_NUMBER = re.compile(r"(?<![\w.,:$£€¥-])\d{1,3}$")
_HOUR = re.compile(r"(?<![\w.,:$£€¥])(?:[01]?\d|2[0-4])$")
_AFTER_MINUTES = re.compile(r" ?(?:[ap]\.?m\b|(?:[-–]|to) ?\d\d?[0-5]\d\b)", re.IGNORECASE)
_TIME_RANGE = re.compile(r"\d:\d\d ?(?:[-–]|to) ?\d\d?$")
_LENGTH_OR_VARIABLE = re.compile(
    r"(?:(?<![^\W\d])(?<![.'’])(?:[kcdm]?m|ft|yd|mi)"
    r"|\d ?(?:in|(?:kilo|centi)?met(?:er|re)s?|feet)|(?<![^\s(=\d])[b-z])$"
)
_CONTEXT_CHARACTERS = 24


def resolve_superscripts(nodes: Sequence[Node]) -> Iterable[Node]:
    """None of it joins a number by accident. A mark that opens a note anywhere is never cents."""
    marked = [runs for line in lines_in(nodes) if any(map(_is_mark, runs := _runs(line.spans)))]
    if not marked:
        return nodes
    notes = {mark for runs in marked for mark in _opening_marks(runs)}
    return with_lines(nodes, lambda line: replace(line, spans=_resolved(line.spans, notes)))


def _is_mark(span: Span) -> bool:
    return span.raised or span.lowered


def _look(span: Span) -> tuple[float, ...]:
    return (span.raised,) if _is_mark(span) else (span.size, span.bold)


def _runs(spans: Sequence[Span]) -> Sequence[Span]:
    """Each mark as one span, whether typed or styled, with the spaces round it left outside."""
    if not any(_is_mark(span) or _TYPED.search(span.text) for span in spans):
        return spans
    parts = [
        replace(span, text=part.translate(LEVEL_FORMS), raised=not low, lowered=low)
        if at % 2
        else replace(span, text=part)
        for span in spans
        for at, part in enumerate(_TYPED.split(span.text))
        for low in [part[:1] in SUBSCRIPTS]
        if part
    ]
    runs: list[Span] = []
    for _, group in groupby(parts, _look):
        alike = list(group)
        text, level = "".join(s.text for s in alike), replace(alike[0], raised=False, lowered=False)
        # A raised currency sign is only an ornament.
        marks = re.split(r"([^\s$£€¥](?:[^\n]*\S)?)", text) if _is_mark(alike[0]) else [text]
        runs += [replace(alike[0] if at % 2 else level, text=t) for at, t in enumerate(marks) if t]
    return runs


def _opening_marks(runs: Sequence[Span]) -> Iterator[str]:
    for at, run in enumerate(runs):
        if run.raised and (name := re.fullmatch(r"(\d\d?|[a-h])[.)]?", run.text)):
            opens = re.search(r"(?:^|\n) *\Z|[a-z]\. +\Z", _joined(runs[max(at - 3, 0) : at])[-80:])
            if opens and re.match(r" *\S+ +\S", _joined(runs[at + 1 : at + 4])):
                yield name[1]


def _joined(spans: Iterable[Span]) -> str:
    return "".join(span.text for span in spans)


def _resolved(spans: Sequence[Span], notes: set[str]) -> Sequence[Span]:
    """What a mark means joins the span before it, so that a heading looks no lighter for it."""
    runs = _with_fractions(_runs(spans))
    done: list[Span] = []
    for at, run in enumerate(runs):
        if not _is_mark(run):
            done.append(run)
            continue
        last = done.pop() if done else Span("", run.size, run.bold)
        text = last.text
        if re.fullmatch(r"[.,]?\d\d", run.text):
            while done and not re.search(r"[^\d\s.,]", text):
                last = done.pop()
                text = last.text + text
            text = _GAPS_IN_PRICE.sub(r"\1\2", text)
        before = (_joined(done[-3:]) + text)[-_CONTEXT_CHARACTERS:]
        after = _joined(runs[at + 1 : at + 5])[:_CONTEXT_CHARACTERS]
        done.append(replace(last, text=text + _meaning(run, before, after, notes)))
    return done


def _with_fractions(runs: Sequence[Span]) -> list[Span]:
    result: list[Span] = []
    rest = list(reversed(runs))
    while rest:
        run = rest.pop()
        ahead = [run, *rest[:-3:-1]] if run.raised else []
        for count, span in enumerate(ahead, 1):
            written = _joined(ahead[:count])
            is_whole = count == 1 or span.lowered or "⁄" in written
            if is_whole and (found := re.match(r"(\d\d?)[/⁄∕](\d{1,3})", written)):
                del rest[len(rest) - count + 1 :]
                fraction = f"{found[1]}/{found[2]}"
                gap = " " * _joined(result[-1:])[-1:].isdigit()
                text = gap + _VULGAR_BY_PARTS.get(fraction, fraction) + written[found.end() :]
                run = Span(text, run.size, run.bold)
                break
        result.append(run)
    return result


def _meaning(span: Span, before: str, after: str, notes: set[str]) -> str:
    mark = span.text
    if mark not in notes and (part := _part_of_number(mark, before, after)):
        return part
    if span.raised and (power := _power(mark.replace("−", "-"), before, after)):
        return power
    if span.raised and mark in ("o", "O", "0") and re.match(r" ?[CF]\b", after):
        return "°"
    is_in_word = before[-1:].isalpha() and (span.lowered or (mark + after[:1]).isalpha())
    if _NOTE.fullmatch(mark) and not (is_in_word and (span.lowered or after[:1].isalpha())):
        if typed := _typed_note(mark, notes):
            return typed + " " * after[:1].isalnum()
        return " " if re.search(r"\d[.,:]?$|\w$", before) and after[:1].isalnum() else ""
    is_suffix = re.fullmatch(r"st|nd|rd|th|[+%°¢]", mark, re.IGNORECASE)
    opens_apart = re.search(r"\d[.,:]?$", before) and not is_suffix
    ends_apart = mark[-1:].isdigit() and re.match(r"[.,:]?\d", after)
    return " " * bool(opens_apart) + mark + " " * bool(ends_apart)


def _typed_note(mark: str, notes: set[str]) -> str:
    """A mark that has a note, in the form in which `index.limits` ties the two together."""
    if re.fullmatch(r"\*{1,3}|[†‡]{1,2}", mark):
        return mark
    noted = (name for name in re.findall(r"\b(?:\d\d?|[a-h])\b", mark) if name in notes)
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
    is_alone = before.isdigit() and not after
    is_price = sign or is_usual or is_alone or re.match(r" ?(?:[$£€]|euro|dollar|pound)", after)
    return f".{ending}" if is_price and _WHOLE_NUMBER.search(before) else None


def _power(mark: str, before: str, after: str) -> str | None:
    if not re.fullmatch(r"-?\d{1,3}", mark):
        return None
    if mark in ("2", "3") and _LENGTH_OR_VARIABLE.search(before):
        return "²" if mark == "2" else "³"
    base = _WHOLE_NUMBER.search(before)
    is_usual = base and int(mark) >= {"10": 3, "2": 8}.get(base[0], 1000)
    is_in_sum = base and re.match(r" ?[=×]", after)
    is_negative = mark.startswith("-") and before[-1:].isalnum()
    if is_usual or is_in_sum or is_negative or re.search(r"[x×*·] ?10$", before):
        return f" to the power of {mark}" + " " * after[:1].isalnum()
    return None
