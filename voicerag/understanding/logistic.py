"""Deciding from cheap features and the judge's verdicts, asking the judge only while it matters."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from voicerag.budget import Budget
from voicerag.inference.interfaces import Judge

# Verdicts are held to this range, so it is known beforehand how far one can move a decision.
VERDICT_LIMIT = 4.0

Meant = TypeVar("Meant")


@dataclass(frozen=True)
class Guess(Generic[Meant]):
    """What a turn may mean. The verdict on each of `prompts` is a further feature."""

    meant: Meant
    features: Mapping[str, float]
    prompts: Mapping[str, str]


@dataclass(frozen=True)
class Logistic:
    """A guess is accepted when its log-odds reach `threshold`."""

    bias: float
    weights: Mapping[str, float]
    threshold: float

    def choose(self, guesses: Iterable[Guess[Meant]], judge: Judge, budget: Budget) -> Meant | None:
        """The first guess that is accepted."""
        return next((each.meant for each in guesses if self._accepts(each, judge, budget)), None)

    def _accepts(self, guess: Guess[Meant], judge: Judge, budget: Budget) -> bool:
        margin = self.bias - self.threshold
        margin += sum(self.weights[name] * value for name, value in guess.features.items())
        undecided = sum(abs(self.weights[name]) for name in guess.prompts) * VERDICT_LIMIT
        for name, prompt in guess.prompts.items():
            if abs(margin) > undecided:
                break
            budget.raise_if_cancelled()
            margin += self.weights[name] * verdict(prompt, judge)
            undecided -= abs(self.weights[name]) * VERDICT_LIMIT
        return margin >= 0


def verdict(prompt: str, judge: Judge) -> float:
    (log_odds,) = judge.log_odds([prompt])
    return max(-VERDICT_LIMIT, min(log_odds, VERDICT_LIMIT))


def yes_or_no(question: str) -> str:
    return f"{question}\nOPTIONS:\n- yes\n- no"
