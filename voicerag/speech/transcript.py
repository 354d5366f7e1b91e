"""What a recogniser made of an utterance."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from voicerag.budget import Budget

Bias = Callable[[str], float]
"""What a text gains, as a log-probability, by being expected. Its last word may be unfinished."""


def no_bias(spoken: str) -> float:
    return 0


@dataclass(frozen=True)
class Transcript:
    """`text` is "" if the audio holds no speech."""

    text: str = ""
    confidence: float = 1
    """From 0 to 1: the chance that no word was misheard, or for a guess from `hear_again`, that
    the average word was not. An engine that gives none is taken at its word."""
    log_probability: float = 0
    """Of the whole text, for comparing guesses at the same audio."""
    hear_again: Callable[[str, Budget], Sequence["Transcript"]] = field(
        default=lambda prompt, budget: (), compare=False, repr=False
    )
    """Guesses at the same audio, likeliest first. They may take a slower, prompted reading."""
