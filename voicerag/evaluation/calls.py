"""Whole calls, and when one succeeds."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from voicerag.evaluation.running import Result


@dataclass(frozen=True)
class Call:
    results: tuple[Result, ...]

    @property
    def name(self) -> str:
        return self.results[0].case

    @property
    def misleads(self) -> bool:
        return any(result.misleads for result in self.results)

    @property
    def meets_goals(self) -> bool:
        return all(result.apt for result in self.results if result.label.goal)

    @property
    def succeeds(self) -> bool:
        return self.meets_goals and not self.misleads


def calls_in(results: Sequence[Result]) -> list[Call]:
    groups = groupby(results, key=lambda result: result.call)
    return [Call(tuple(turns)) for call, turns in groups if call]
