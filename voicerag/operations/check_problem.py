"""One thing that `check` warns of, and where it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Kind = Literal[
    "skipped", "unread", "omitted", "markup", "garbled", "long_word", "too_long", "orders",
    "contradiction", "dates", "exclude", "calibration", "taught", "scripts",
]  # fmt: skip
KINDS: dict[Kind, str] = {
    "taught": "taught answers that a page disputes",
    "exclude": "patterns that match nothing",
    "calibration": "thresholds set for other scores",
    "contradiction": "figures that may disagree",
    "orders": "orders to an assistant",
    "dates": "dates in two orders",
    "scripts": "pages that need scripts",
    "skipped": "skipped",
    "garbled": "broken characters",
    "unread": "kinds of file that are not read",
    "omitted": "parts left out",
    "markup": "bits of leftover markup",
    "long_word": "words too long to say",
    "too_long": "sentences too long to follow",
}
"""The worst first: what gives callers a wrong answer, then none, then an awkward one."""
_MOST_SHOWN = 12
_MOST_OF_A_KIND = 5


@dataclass(frozen=True)
class Location:
    """A file without lines has a page, or else only a heading."""

    line: int | None = None
    page: int | None = None
    heading: str | None = None


@dataclass(frozen=True)
class Problem:
    kind: Kind
    files: tuple[str, ...]
    message: str
    quotes: tuple[str, ...] = ()
    locations: tuple[Location, ...] = ()
    """One for each of `files`, or none if the problem is the whole file's."""


def foremost(problems: Sequence[Problem]) -> tuple[list[Problem], list[Problem]]:
    """The few to show, and the rest to count. Among many, a file gets one of each kind."""
    if len(problems) <= _MOST_OF_A_KIND:
        return list(problems), []
    order = list(KINDS)
    minor = order[order.index("unread") :] if len(problems) > _MOST_SHOWN else []
    shown: list[Problem] = []
    rest: list[Problem] = []
    for problem in problems:
        alike = [other.files for other in shown if other.kind == problem.kind]
        is_crowded = len(shown) >= _MOST_SHOWN or len(alike) >= _MOST_OF_A_KIND
        is_counted = is_crowded or problem.kind in minor or problem.files in alike
        # A skipped file fails the check, so some are always named.
        is_owed = problem.kind == "skipped" and len(alike) < _MOST_OF_A_KIND
        (rest if is_counted and not is_owed else shown).append(problem)
    return shown, rest
