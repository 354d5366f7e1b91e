"""Noticing that the other end is a recording that loops, such as another system's hold messages."""

from dataclasses import dataclass, replace
from typing import Self

from rapidfuzz import fuzz

from voicerag.understanding.utterance import Utterance

_REMEMBERED_TURNS = 20
_LEAST_WORDS = 4
# Two hearings of one recording differ by a word or two, and may be cut at other pauses.
_SAME_WORDS = 90
# A person says a thing again once or twice, and then in other words.
_REPEATS_OF_A_LOOP = 4


@dataclass(frozen=True)
class Repeats:
    """`run` holds the latest turns, as far back as each only said again what we had heard."""

    heard: tuple[str, ...] = ()
    run: tuple[Utterance, ...] = ()

    @property
    def is_loop(self) -> bool:
        """Questions alone are none: people do ask the same things again."""
        statements = [one for one in self.run if not (one.is_question or one.text.endswith("?"))]
        return len(self.run) >= _REPEATS_OF_A_LOOP and 2 * len(statements) >= len(self.run)

    def after(self, text: str) -> Self:
        said, before = Utterance(text), " ".join(self.heard)
        is_long_enough = len(before) >= len(said.plain)
        run: tuple[Utterance, ...] = ()
        if is_long_enough and fuzz.partial_ratio(said.plain, before) >= _SAME_WORDS:
            run = (*self.run, said) if len(said.plain.split()) >= _LEAST_WORDS else self.run
        heard = (*self.heard, said.plain)
        return replace(self, heard=heard[-_REMEMBERED_TURNS:], run=run[-_REMEMBERED_TURNS:])
