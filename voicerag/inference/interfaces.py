"""What the rest of the package asks of a model; tests script these."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from voicerag.budget import Budget

Vectors = NDArray[np.float32]


class Embedder(Protocol):
    @property
    def identity(self) -> str:
        """Changes whenever the vectors would."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One unit-length row a text."""

    def knows(self, word: str) -> bool:
        """Whether a lower-case word is common enough to be a token of its own."""


class Encoder(Protocol):
    def states(self, parts: Sequence[str], budget: Budget | None = None) -> list[Vectors]:
        """For each part of one prompt, a row a token."""


class ActModel(Protocol):
    def chances(self, text: str, last_move: str) -> Mapping[str, float]:
        """The chance of each dialogue act, given what our last reply did."""


@dataclass(frozen=True)
class ReadingPrompt:
    """`preamble` is what the sentences stand under: the call's topic, and their headings."""

    preamble: str
    sentences: tuple[str, ...]
    question: str

    @property
    def parts(self) -> tuple[str, ...]:
        """Flan-T5 was tuned on this form, so its states already tell much of the answer."""
        instruction = '(If the question is unanswerable, say "unanswerable")'
        return (self.preamble, *self.sentences, self.question, instruction)


@dataclass(frozen=True)
class Reading:
    """Log-odds that the passage answers the question, and that each sentence should be said."""

    answers: float
    marks: tuple[float, ...]


class PhraseModel(Protocol):
    def scores(self, head: str, phrases: Sequence[str], vectors: Vectors) -> Mapping[str, Vectors]:
        """For each of the head's groups, a score a phrase: 1 is well inside, and -1 outside."""


class Judge(Protocol):
    def read(self, prompt: ReadingPrompt, budget: Budget | None = None) -> Reading: ...

    def verdict(self, head: str, parts: Sequence[str], budget: Budget | None = None) -> float:
        """The log-odds that the named head gives to a prompt in the form that it was trained on."""


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str


class LanguageModel(Protocol):
    def complete(
        self,
        messages: Sequence[Message],
        grammar: str,
        *,
        max_tokens: int,
        should_stop: Callable[[], bool],
        opening: str = "",
        budget: Budget | None = None,
    ) -> str | None:
        """The whole output under a GBNF grammar, or None if it was stopped or ran too long.

        `opening` is text that the grammar forces at the start; it is fed in one batch. Messages
        before the last may be cached on disk, so they must not hold a caller's words.
        """

    def next_tokens(
        self, context: str, text: str, budget: Budget | None = None
    ) -> Mapping[str, float]:
        """The likeliest tokens after plain text, with their chances.

        `context` comes first. It may be cached on disk, so it must not hold a caller's words.
        """
