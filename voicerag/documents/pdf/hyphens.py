"""Tells a hyphen that only breaks a word at a line's end from one that belongs there."""

import re
from collections.abc import Iterable
from functools import cache

from spellchecker import SpellChecker

from voicerag.documents.lines import unwrap

_LONGEST_TOKEN = 80
_BROKEN = re.compile(r"(?<![^\W_])([^\W\d_]{2,})[-‐]$")
_REST = re.compile(r"[^\W\d_]{2,}(?![^\W_])")
_IN_AN_ADDRESS = re.compile(r"@|://|www\.|\.[a-z]{2,}\b")
_CUT_ADDRESS = re.compile(r"(?:\w@|://|\bwww\.)$")
# Without its hyphen the word may be another one: "re-sign", "co-op".
_PREFIXES = frozenset({"re", "co", "non", "pre", "ex"})
_COMMON_COUNT = 1000


class Hyphens:
    def __init__(self, texts: Iterable[str]) -> None:
        """`texts` is the whole document, whose own spelling counts for most."""
        self._spellings = {
            found for text in texts for found in re.findall(r"\w+(?:-\w+)*", text.lower())
        }

    def join(self, text: str, following: str) -> str:
        token = text[-_LONGEST_TOKEN:].rpartition(" ")[2]
        next_token = following[:_LONGEST_TOKEN].partition(" ")[0]
        start, rest = _BROKEN.search(token), _REST.match(next_token)
        if start and rest and not _IN_AN_ADDRESS.search(token + next_token):
            keeps_case = rest[0].islower() != start[1].isupper() and not rest[0].istitle()
            if keeps_case and self._is_one_word(start[1].lower(), rest[0].lower()):
                return text[:-1] + following
        is_cut_address = _CUT_ADDRESS.search(token) and next_token[:1].islower()
        return text + following if is_cut_address else unwrap(text, following)

    def _is_one_word(self, start: str, rest: str) -> bool:
        if f"{start}-{rest}" in self._spellings:
            return False
        if start + rest in self._spellings:
            return True
        whole, first, second = (_english()[word] for word in (start + rest, start, rest))
        if rest in ("and", "or", "to") and not whole:  # As in "two- and three-day passes".
            return False
        if start in _PREFIXES and (second or len(rest) == 2):
            return len(rest) > 2 and whole > max(second / 10, _COMMON_COUNT)
        # The list holds slips such as "walkin", but they are rare beside their parts.
        return whole >= min(first, second) / 200


@cache
def _english() -> SpellChecker:
    """Gives how often each word is used."""
    return SpellChecker()
