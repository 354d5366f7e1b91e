"""The formats of a task's values: finding one in a caller's words, and reading it back."""

import math
import re
from dataclasses import dataclass
from datetime import date
from typing import Any

import regex
from text_to_num import alpha2digit

from voicerag.routing.utterance import Utterance, plain
from voicerag.tasks.lines import listed
from voicerag.tasks.spelling import Run, runs_in
from voicerag.text.dates import find_dates
from voicerag.text.words import FUNCTION_WORDS

MAX_VALUE_CHARACTERS = 64
_MATCH_TIMEOUT_S = 0.2
_MAX_NESTED_REPEATS = 10_000
_CORRECTIONS = frozenset({"no", "sorry", "mean", "meant", "actually", "rather", "wait", "oops"})
_SHORT_YEAR = re.compile(r"(\d.*?) +(3[2-9]|[04-9]\d)\.?$")
_EITHER_ORDER = re.compile(
    r"(?<![\d/.-])0?(1[0-2]|[1-9])(?:/|[-.](?=\d+[-.]))(?!0?\1\b)(?:1[0-2]|0?[1-9])\b"
)
_MARK_NAMES = {"-": "dash", "/": "slash", "+": "plus"}


@dataclass(frozen=True)
class Found:
    """`values` are well formed, and more than one is a doubt. `attempt` is what was not."""

    values: tuple[str, ...] = ()
    attempt: str = ""
    is_partial: bool = False
    is_doubtful: bool = False


class Format:
    """Matching raises TimeoutError rather than hang on an unsafe pattern."""

    def __init__(self, pattern: str, description: str) -> None:
        self.pattern, self.description = pattern, description
        self._compiled = _compile(pattern)

    def accepts(self, value: str) -> bool:
        return self._match(value, partial=False)

    def find(self, text: str, today: date, *, asked: bool) -> Found:
        """`asked` says that `text` answers the question for this very value."""
        return Found(tuple(dict.fromkeys(filter(self.accepts, self._candidates(text, today)))))

    def read_back(self, value: str) -> str:
        return value

    def _candidates(self, text: str, today: date) -> list[str]:
        raise NotImplementedError

    def _match(self, value: str, *, partial: bool) -> bool:
        fits = 0 < len(value) <= MAX_VALUE_CHARACTERS
        return fits and bool(
            self._compiled.fullmatch(value, partial=partial, timeout=_MATCH_TIMEOUT_S)
        )


class Code(Format):
    has_letters = True

    def find(self, text: str, today: date, *, asked: bool) -> Found:
        runs: list[Run] = []
        for run in runs_in(text, letters=self.has_letters):
            if _CORRECTIONS.intersection(run.lead_in):
                runs.clear()
            if run.lead_in[-1:] != ("not",):
                runs.append(run)
        fitting = (next(filter(self.accepts, run.readings()), None) for run in runs)
        if values := tuple(dict.fromkeys(filter(None, fitting))):
            return Found(values)
        if not runs:
            return Found()
        readings = max(reversed(runs), key=lambda run: len(run.characters)).readings()
        start = next((reading for reading in readings if self._match(reading, partial=True)), "")
        return Found(attempt=start or readings[0], is_partial=bool(start))

    def read_back(self, value: str) -> str:
        return spelled_out(value)


class Phone(Code):
    has_letters = False


class Number(Format):
    def _candidates(self, text: str, today: date) -> list[str]:
        written = re.sub(r"(?<=\d),(?=\d{3}\b)", "", _in_digits(text))
        written = re.sub(r"(?i)\b(?:minus|negative) ", "-", written)
        digits = re.sub(r"(?<=\b\d) (?=\d\b)", "", written)
        return [token.rstrip(".,?!") for token in digits.split()]


class Choice(Format):
    def __init__(self, choices: tuple[str, ...]) -> None:
        super().__init__("|".join(map(re.escape, choices)), listed(choices, "or"))
        self._choices = choices

    def accepts(self, value: str) -> bool:
        return value in self._choices

    def _candidates(self, text: str, today: date) -> list[str]:
        said, found = f" {plain(_in_digits(text))} ", []
        # Longest first, so that "late morning" is not also taken for "morning".
        for choice in sorted(self._choices, key=len, reverse=True):
            key = re.escape(plain(_in_digits(choice)))
            said = re.sub(rf" not (?:the |in the )?{key}(?= )", "", said)
            said, count = re.subn(rf" {key}s?(?= )", "", said)
            found += [choice] * count
        return found


class Date(Format):
    def read_back(self, value: str) -> str:
        day = date.fromisoformat(value)
        return f"{day:%A, %B} {day.day}, {day.year}"

    def _candidates(self, text: str, today: date) -> list[str]:
        written = re.sub(r"\b(19|20) (\d\d)\b(?! \d{4})", r"\1\2", _in_digits(text))
        written = re.sub(r"\b(\d\d?)([ -])(\d\d?)\2(?=\d\d)", r"\1/\3/", written)
        written = re.sub(r"(?i)(?<=[a-z])[,-]? ?(?=\d)|(?<=\d)-(?=[a-z])|'(?=\d)", " ", written)
        written = _SHORT_YEAR.sub(lambda m: f"{m[1]} {19 if m[2] >= '40' else 20}{m[2]}", written)
        # A caller may put the day or the month first, so 01/02 is asked for again.
        if _EITHER_ORDER.search(written):
            return []
        # "On" marks a bare "3/25" or "5 may" as a date.
        found = find_dates(re.sub(r"^|(?<= )(?=\d\d?/)", "on ", written), today)
        return [one.days[0].isoformat() for one in found]


class Name(Format):
    _CUE = re.compile(r"(?i)\b(?:name(?: is|'s)|(?:put it|booked) under|ask for)\s+")
    _WEAK_CUE = re.compile(r"(?i)\b(?:this is|it is|it'?s|i am|i'?m|should be)\s+")
    _OPENER = re.compile(
        r"(?i)^(?:(?:yes|yeah|no|sure|ok|okay|hi|hello|oh|um|uh|well|sorry)\b\W*)+"
    )
    _END = re.compile(r"(?i)[,;!?\d]|(?<=\w{3})(?<!mrs)\.|\s(?:and|at|on|my|please|thanks?|here)\b")
    _NOT_NAMES = (FUNCTION_WORDS | {"wrong", "right", "number", "name"}) - {"will", "may", "a", "i"}
    _MAX_WORDS = 5

    def find(self, text: str, today: date, *, asked: bool) -> Found:
        text = self._OPENER.sub("", text.replace("’", "'").strip())
        cue = self._CUE.search(text)
        weak_cue = None if cue else self._WEAK_CUE.search(text)
        start = cue or weak_cue
        said = self._END.split(text[start.end() :] if start else text)[0].strip(" .")
        # Unasked, "this is Sam" gives a name and "this is urgent" does not.
        asked = asked and not ((shape := Utterance(text)).is_order or shape.is_wish)
        if not (asked or cue or (weak_cue and said.istitle())):
            return Found()
        said = re.sub(r"\b\w(?:[ -]\w\b){2,}", lambda m: re.sub("[ -]", "", m[0]).title(), said)
        name = " ".join((said.title() if said.islower() or said.isupper() else said).split())
        if self.accepts(name):
            return Found((name,))
        return Found(is_doubtful=asked and bool(re.search(r"\s[A-Z][a-z]+ [A-Z][a-z]", text)))

    def accepts(self, value: str) -> bool:
        parts = plain(value).split()
        is_short = len(parts) <= self._MAX_WORDS and len(value) > 1
        return is_short and self._NOT_NAMES.isdisjoint(parts) and super().accepts(value)


BUILT_IN: dict[str, tuple[type[Format], str, str]] = {
    "phone": (
        Phone,
        r"[0-9]{7}|[01]?[0-9]{10}|\+[0-9]{8,15}",
        "7 digits, or 10 with the area code",
    ),
    "number": (Number, r"[0-9]+(?:\.[0-9]+)?", "one number"),
    "date": (Date, r"[0-9]{4}-[0-9]{2}-[0-9]{2}", "a month and a day, such as March 5"),
    "name": (Name, r"\p{L}[\p{L}\p{M} .'-]*", "just a first and last name"),
}


def spelled_out(value: str) -> str:
    return ", ".join(_MARK_NAMES.get(character, character) for character in value)


def _compile(pattern: str) -> Any:
    # The library unrolls counted repeats as it compiles, which no time-out covers.
    counts = [int(count) or 1 for count in re.findall(r"\{(\d+)", pattern)]
    nested = [int(count) or 1 for count in re.findall(r"[)}]\{(\d+)", pattern)]
    if max(counts, default=1) * math.prod(nested) > _MAX_NESTED_REPEATS:
        raise regex.error("it repeats too many times")
    return regex.compile(pattern, regex.IGNORECASE)


def _in_digits(text: str) -> str:
    return str(alpha2digit(text, "en", threshold=0))
