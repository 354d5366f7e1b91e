"""Which of a task's values a turn gives or corrects, beside the one that was asked for."""

import logging
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date

from voicerag.query.relative_days import without_day
from voicerag.tasks.catalogue import Parameter, Task
from voicerag.tasks.formats import Code, Date, Found, Name, Number, Text, Time, YesNo
from voicerag.tasks.formats.base import in_digits
from voicerag.tasks.formats.codes import Phone
from voicerag.text.words import content_stems, content_words, stem, words
from voicerag.understanding.utterance import plain

_RANGE = re.compile(r"(?i)\b(?:to|until|till|through|between)\b|\d ?[-–] ?\d")
_CLAUSE_BREAK = re.compile(r"(?i)[,;](?! \d{4})| (?:and|but) ")
_EXTENSION = re.compile(r"(?i)(?:\b(?:extension|extn?)|(?<=\d),? ?x)[.,:]? ?(?:is |number )?\d")
_AROUND_A_VALUE = (
    "yeah yep sure right correct please thanks morning afternoon evening half quarter past"
)
_PROPOSES = re.compile(
    r"\b(?:but|instead|actually|sorry|rather|change|move|switch|make|meant?|said|should|prefer|try"
    r"|about|come|get|have|possible|available|free|works?|suits?|okay|fine|better|add|now|though|say"
    r"|fit|squeeze|put|schedule|see(?! you)|seen)\b"
)

log = logging.getLogger(__name__)

Findings = dict[str, Found]
"""One value each, by the parameter's name."""


@dataclass(frozen=True)
class Reading:
    """One turn, read for the values of one task."""

    task: Task
    text: str
    today: date

    def find(self, parameter: Parameter, *, asked: bool = True, previous: str = "") -> Found:
        if self.gives_extension(parameter):
            return Found()
        try:
            return parameter.format.find(self.text, self.today, asked=asked, previous=previous)
        except TimeoutError:
            log.warning("The pattern of %s took too long to match; simplify it.", parameter.name)
            return Found()

    def gives_extension(self, parameter: Parameter) -> bool:
        """A phone number has no place for one, and without it may reach only a switchboard."""
        return (
            isinstance(parameter.format, Phone)
            and bool(_EXTENSION.search(in_digits(self.text)))
            and not any("extension" in p.label.lower() for p in self.task.parameters)
        )

    def volunteered(self, missing: Iterable[Parameter], taken: str = "") -> Findings:
        """`taken` is a value of this turn that already has its parameter."""
        return self._shared_out({p: self.find(p, asked=False) for p in missing}, {taken})

    def corrections(self, values: Mapping[str, str], *, may_be_bare: bool) -> Findings:
        """New values for those already given. A bare one, as in "no, seven", must fit just one."""
        given = [p for p in self.task.parameters if p.name in values]
        found = {p: self.find(p, asked=False, previous=values[p.name]) for p in given}
        # Everything else in "no, the message is ..." belongs to the message.
        found = {p: f for p, f in found.items() if isinstance(p.format, Text) and f.values} or found
        if may_be_bare and not any(one.values for one in found.values()):
            numeric = [p for p in self.named() or given if p.name in values and p.format.is_numeric]
            found = {p: self.find(p, previous=values[p.name]) for p in numeric}
            if sum(bool(one.values) for one in found.values()) > 1:
                return {}
        fresh = {p: _without(one, values[p.name]) for p, one in found.items()}
        shared = self._shared_out(fresh, set(values.values()))
        return {name: one for name, one in shared.items() if one.values[0] != values[name]}

    def named(self) -> list[Parameter]:
        """Those whose label the turn uses: most fully, if labels share a word."""
        said = set(map(stem, words(self.text)))
        named = [p for p in self.task.parameters if said & set(content_stems(p.label))]
        shared = {p: said & set(map(stem, words(p.label))) for p in named}
        return [p for p in named if not any(shared[p] < other for other in shared.values())]

    def beyond(self, values: Mapping[str, str]) -> str:
        """The turn's plain words, less those that only say one of `values` again."""
        again = [
            f"{value} {p.format.read_back(value).replace('.m.', 'm')} {p.label} {p.question}"
            for p in self.task.parameters
            if (value := values.get(p.name)) and not isinstance(p.format, Text | YesNo)
            if value in self.find(p, asked=False).values or plain(value) in plain(self.text)
        ]
        if not again:
            return plain(self.text)
        known = set(content_words(" ".join(again)))
        return " ".join(
            word
            for word in plain(in_digits(self.text)).split()
            if word not in known and not (word.isdigit() and any(word in one for one in known))
        )

    def only_mentions(self, findings: Findings) -> bool:
        """Whether values are said by the way: "yes, see you tomorrow", "can I park on Friday?"."""
        given = [p for p in self.task.parameters if p.name in findings]
        if not given or not all(p.format.is_numeric for p in given) or self.named():
            return False
        rest = replace(self, text=without_day(self.text)).beyond(
            {name: found.values[0] for name, found in findings.items()}
        )
        own = content_stems(f"{_AROUND_A_VALUE} {self.task.label}")
        others = {one for one in content_stems(rest) if one.isalpha()}.difference(own)
        return bool(others) and not _PROPOSES.search(plain(self.text))

    def _shared_out(self, found: dict[Parameter, Found], taken: set[str]) -> Findings:
        findings: Findings = {}
        for parameter, one in found.items():
            # These tell their own value from another parameter's by the words around it.
            if isinstance(parameter.format, Number | Name | YesNo | Text):
                own = one.values
            else:
                rivals = [p for p, other in found.items() if set(other.values) & set(one.values)]
                own = self._own(parameter, rivals, one.values)
                own = tuple(value for value in own if value not in taken)
            if len(own) == 1:
                findings[parameter.name] = replace(one, values=own)
        return findings

    def _own(
        self, parameter: Parameter, rivals: list[Parameter], values: tuple[str, ...]
    ) -> tuple[str, ...]:
        if len(rivals) < 2:
            return values
        for clause in (replace(self, text=part) for part in _CLAUSE_BREAK.split(self.text)):
            if [p for p in clause.named() if p in rivals] == [parameter]:
                return clause.find(parameter, asked=False).values
        is_range = isinstance(parameter.format, Date | Time) and _RANGE.search(self.text)
        return (values[rivals.index(parameter)],) if is_range and len(values) == len(rivals) else ()

    def identifying(self, missing: Iterable[Parameter]) -> Findings:
        """What a message says of who is calling. Its days and numbers are only its own."""
        return self.volunteered(p for p in missing if isinstance(p.format, Name | Code))


def _without(found: Found, old: str) -> Found:
    """The old value, said beside a new one, is only what is being corrected."""
    return replace(found, values=tuple(v for v in found.values if v != old) or found.values)
