"""How near in meaning a turn is to a list of phrases."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from voicerag.inference.cosines import cosines
from voicerag.inference.interfaces import Embedder, Vectors
from voicerag.routing.utterance import clauses, gist

_MAX_CLAUSES = 6


@dataclass(frozen=True)
class Match:
    position: int
    phrase: str
    cosine: float


class Meaning:
    """One turn and its clauses, embedded together, once, and only if somebody asks."""

    def __init__(self, text: str, embedder: Embedder) -> None:
        self.text, self._embedder = text, embedder
        # The topic in "call me about my bill" would drown out what is asked for.
        parts = (gist(clause).partition(" about my ")[0] for clause in clauses(text))
        longer = [part for part in parts if " " in part][:_MAX_CLAUSES]
        self.parts = list(dict.fromkeys([gist(text), *longer]))

    @cached_property
    def vectors(self) -> Vectors:
        return self._embedder.embed(self.parts)


class Phrases:
    def __init__(self, phrases: Sequence[str], embed: Callable[[], Vectors]) -> None:
        self._phrases, self._embed = phrases, embed

    @cached_property
    def _vectors(self) -> Vectors:
        return self._embed()

    def warm_up(self) -> None:
        if self._phrases:
            _ = self._vectors

    def near(
        self, meaning: Meaning, min_cosine: float, counts: Callable[[str], bool] = bool
    ) -> list[Match]:
        """The phrases near to any part of the turn that `counts`, nearest first."""
        rows = [row for row, part in enumerate(meaning.parts) if counts(part)]
        if not rows:
            return []
        alike = cosines(meaning.vectors[rows], self._vectors).max(axis=0)
        return [
            Match(int(position), self._phrases[position], float(alike[position]))
            for position in (-alike).argsort(kind="stable")
            if alike[position] >= min_cosine
        ]


def entailment(text: str, phrase: str) -> str:
    """The judge's prompt for whether saying `text` amounts to saying `phrase`."""
    return yes_or_no(
        f"Premise: {text}\nHypothesis: {phrase}\nDoes the premise entail the hypothesis?"
    )


def yes_or_no(question: str) -> str:
    return f"{question}\nOPTIONS:\n- yes\n- no"
