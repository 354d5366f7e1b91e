"""Deciding from cheap signals, with one pass of the judge where those leave doubt."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from voicerag.budget import Budget
from voicerag.inference.heads import Linear, load_head
from voicerag.inference.interfaces import Judge

Meant = TypeVar("Meant")


@dataclass(frozen=True)
class Guess(Generic[Meant]):
    """What a turn may mean, the cheap signals for it, and what to ask the judge."""

    meant: Meant
    signals: tuple[float, ...]
    prompt: tuple[str, ...] = ()


@dataclass(frozen=True)
class Decision:
    """The signals give prior log-odds. Between `floor` and `ceiling` the judge's are added."""

    head: str
    floor: float = -math.inf
    ceiling: float = math.inf

    def choose(self, guesses: Iterable[Guess[Meant]], judge: Judge, budget: Budget) -> Meant | None:
        """The first guess that is accepted."""
        weigh = Linear.of(load_head(f"{self.head}-prior"))
        for guess in guesses:
            log_odds = float(weigh(np.array(guess.signals, np.float32)))
            if self.floor < log_odds < self.ceiling:
                budget.raise_if_cancelled()
                log_odds += judge.verdict(self.head, guess.prompt, budget)
            if log_odds >= 0:
                return guess.meant
        return None
