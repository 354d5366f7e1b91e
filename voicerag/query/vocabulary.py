"""Recovering misheard words from the documents' own vocabulary."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property

from jellyfish import metaphone
from rapidfuzz import fuzz

from voicerag.text.words import FUNCTION_WORDS, stem

_SHORTEST_GUESS_LETTERS = 6
_SHORTEST_SOUND = 4
_SPELLED_ALIKE = 80
_LOOSELY_ALIKE = 65
_SAID_APART = re.compile(r"(?<![\w'$.:-])(?:[A-Z]|\d+)(?: (?:[A-Z]|\d+))+(?![\w'-]|[.:]\d)")


@dataclass(frozen=True)
class Vocabulary:
    """The documents' words and names. `is_common` knows everyday English, which is never
    replaced: a real word one letter away from a word in the documents is just another word."""

    words: Collection[str]
    names: Collection[str]
    is_common: Callable[[str], bool]

    def recover(self, query: str) -> str:
        parts = re.split(r"([A-Za-z]+(?:'[a-z]+)?)", _SAID_APART.sub(self._closed_up, query))
        for at in range(1, len(parts), 2):
            word = parts[at].lower()
            if not word or word in FUNCTION_WORDS:
                continue
            beside = at + 2 < len(parts) and parts[at + 1] == " "
            if beside and (joined := self._joined(word, parts[at + 2].lower())):
                parts[at : at + 3] = joined, "", ""
            elif self._is_strange(word):
                parts[at] = self._name_like(word) or self._sounding_like(word) or parts[at]
        return "".join(parts)

    def _closed_up(self, run: re.Match[str]) -> str:
        """A word said by its characters, such as "C N C" or "3 D", perhaps after "I" or "A"."""
        for before in ("", "I ", "A "):
            joined = run[0].removeprefix(before).replace(" ", "")
            word = joined.lower()
            is_known = word in self.words or (word.isalpha() and self.is_common(word))
            if is_known and not word.isdigit():
                return before + joined
        return run[0]

    def _is_strange(self, word: str) -> bool:
        if len(word) < _SHORTEST_GUESS_LETTERS or "'" in word or word in self.words:
            return False
        return not (self.is_common(word) or self.is_common(stem(word)))

    def _joined(self, first: str, second: str) -> str | None:
        """One word that the recogniser wrote as two, such as "house keeping"."""
        joined = first + second
        if first in self.words and second in self.words:
            return None
        if joined in self.words and second not in FUNCTION_WORDS:
            return joined
        if first in self.words or second in self.words or len(joined) < _SHORTEST_GUESS_LETTERS:
            return None
        name = self._name_like(joined)
        # The second word must add to the likeness, or it is only the word after the name.
        return name if name and _likeness(joined, name) > _likeness(first, name) else None

    def _name_like(self, heard: str) -> str | None:
        name = max(self._sorted_names, key=lambda name: _likeness(heard, name), default=None)
        # "Camper" is a word in its own right, and no mishearing of "Camp".
        if not name or stem(name.lower()) == stem(heard) or heard.startswith(name.lower()):
            return None
        least = _LOOSELY_ALIKE if metaphone(name) == metaphone(heard) else _SPELLED_ALIKE
        return name if _likeness(heard, name) >= least else None

    def _sounding_like(self, heard: str) -> str | None:
        """A word of the documents with the very same consonants."""
        sound = metaphone(heard)
        if len(sound) < _SHORTEST_SOUND:
            return None
        best = max(
            self._by_sound.get(sound, ()), key=lambda guess: _likeness(heard, guess), default=""
        )
        return (
            best if _likeness(heard, best) >= _LOOSELY_ALIKE and stem(best) != stem(heard) else None
        )

    @cached_property
    def _sorted_names(self) -> list[str]:
        return sorted(self.names)

    @cached_property
    def _by_sound(self) -> dict[str, list[str]]:
        sounds: dict[str, list[str]] = {}
        for word in sorted(self.words):
            sounds.setdefault(metaphone(word), []).append(word)
        return sounds


def _likeness(heard: str, guess: str) -> float:
    return fuzz.ratio(heard, guess.lower())
