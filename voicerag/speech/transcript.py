"""What a recogniser made of an utterance."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from voicerag.budget import Budget


@dataclass(frozen=True)
class Transcript:
    """`text` is "" if the audio holds no speech."""

    text: str = ""
    confidence: float = 1
    """From 0 to 1: the probability of the least likely word, or for a guess from `hear_again`,
    of the average one. An engine that gives none is taken at its word."""
    log_probability: float = 0
    """Of the whole text, for comparing guesses at the same audio."""
    hear_again: Callable[[str, Budget], Sequence["Transcript"]] = field(
        default=lambda prompt, budget: (), compare=False, repr=False
    )
    """Reads the same audio more carefully, expecting words like the prompt's; likeliest first."""
