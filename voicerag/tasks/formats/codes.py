"""Codes and phone numbers."""

import re

from phonenumbers import country_code_for_region

from voicerag.settings.country import without_region
from voicerag.tasks.formats.base import Context, Format, Found, Hearing
from voicerag.tasks.formats.spelling import runs_in
from voicerag.text.phones import find_phones, is_phone_number, written_phone

_MARK_NAMES = {"-": "dash", "/": "slash", "+": "plus", ".": "dot", "_": "underscore"}
_ENDING = re.compile(
    r"(?i)\b(?:(?:ends|ending) (?:in|with)|last (?:\w+ )?(?:digits?|letters?|numbers?|one|two|three"
    r"|four) (?:is|are|should be))(?: an?(?= \w))? "
)
_LATE_AREA_CODE = re.compile(
    r"(?i)^(?P<number>.*?)[,.]? (?:and )?(?:the )?area code(?: is)?"
    r" (?P<area>(?:\w+,? ){2}\w+|\d{3})\W*$"
)
_NORTH_AMERICA = 1
_SHORTEST_NUMBER = 7
# Whisper loses count in "5555", and keeps it better when each digit is a word.
_SAMPLE_DIGITS = "Four, zero, seven, seven, two, nine."
_SAMPLE_CODE = "K, W, R, 4, 0, 7."


class Code(Format):
    has_letters = True

    def __init__(
        self, pattern: str = "", description: str = "", context: Context | None = None
    ) -> None:
        super().__init__(pattern, description, context)
        takes_letters = any(map(str.isalpha, self.pattern.replace(r"\d", "")))
        self.sample_speech = _SAMPLE_CODE if takes_letters else _SAMPLE_DIGITS

    def read_back(self, value: str) -> str:
        return spelled_out(value)

    def _find(self, text: str, hearing: Hearing) -> Found:
        runs = [
            run for run in runs_in(text, letters=self.has_letters) if run.lead_in[-1:] != ("not",)
        ]
        fitting = (next(filter(self.accepts, run.readings()), None) for run in runs)
        if values := tuple(dict.fromkeys(filter(None, fitting))):
            return Found(values)
        if not runs:
            return Found()
        readings = max(reversed(runs), key=lambda run: len(run.characters)).readings()
        start = next(filter(self._may_go_on, readings), "")
        return Found(attempt=start or readings[0], is_partial=bool(start))

    def _amended(self, old: str, repair: str, hearing: Hearing) -> Found:
        """A new ending is announced, or is much like the old: "555 0142, sorry, 0143"."""
        announced = _ENDING.search(repair)
        said = self._find(repair[announced.end() :] if announced else repair, hearing).attempt
        if not 0 < len(said) < len(old):
            return Found()
        at_end, at_start = (_agreement(said, part) for part in (old[-len(said) :], old))
        is_like_the_end = at_start < at_end and len(said) <= 2 * at_end < 2 * len(said)
        return self._fitting(old[: -len(said)] + said) if announced or is_like_the_end else Found()

    def _may_go_on(self, start: str) -> bool:
        return self._match(start, partial=True)


class Phone(Code):
    """Stored as said, without spaces."""

    has_letters = False
    pattern = r"[0-9]{7}|[01]?[0-9]{10}|\+[0-9]{8,15}"
    description = "7 digits, or 10 with the area code"

    def __init__(
        self, pattern: str = "", description: str = "", context: Context | None = None
    ) -> None:
        country = (context or Context()).country
        is_abroad = country_code_for_region(without_region(country)) not in (0, _NORTH_AMERICA)
        self._follows_plan = is_abroad and not pattern
        if self._follows_plan:
            pattern, description = r"\+?[0-9]{4,15}", "the whole number, with its area code"
        super().__init__(pattern, description, context)

    def read_back(self, value: str) -> str:
        """As it is written, wherever the spoken form will then say it digit by digit."""
        written = written_phone(value, self.context.country)
        if any(phone.text == written for phone in find_phones(written, self.context.country)):
            return written
        is_start = not self.accepts(value) and re.fullmatch(r"\d{3,}", value)
        return f"the number {value}" if is_start else spelled_out(value)

    def _find(self, text: str, hearing: Hearing) -> Found:
        return super()._find(_LATE_AREA_CODE.sub(r"\g<area> \g<number>", text), hearing)

    def accepts(self, value: str) -> bool:
        fits = super().accepts(value)
        return fits and (not self._follows_plan or is_phone_number(value, self.context.country))

    def _may_go_on(self, start: str) -> bool:
        if not self._follows_plan or len(start) < _SHORTEST_NUMBER:
            return super()._may_go_on(start)
        return any(self.accepts(start + "2" * more) for more in range(1, _SHORTEST_NUMBER + 2))


def spelled_out(value: str) -> str:
    return ", ".join(_MARK_NAMES.get(character, character) for character in value)


def _agreement(first: str, second: str) -> int:
    return sum(a == b for a, b in zip(first, second, strict=False))
