"""Words that point at another part of the page, which a listener cannot follow."""

import re

from voicerag.text.quantities import find_quantities
from voicerag.text.sentences import split_sentences

_I = re.IGNORECASE
_AHEAD = re.compile(r":$|\b(?:the following|below|as follows)\b", _I)
# "Below five" and "the floor below" say something; a pointer does not.
_THERE = r"\b(?:below|above)(?=\s*(?:[.,;:)]|$)| (?:for|to)\b)"
_SEE = re.compile(
    rf"[,;:–—-]? ?\(?\b(?:please )?(?:see|refer to|read|check out) (?:the (?:\w+ ){{1,3}})?{_THERE}"
    r"[^.,;:()]*\)?",
    _I,
)
_SHOWN = re.compile(rf" (?:as )?(?:listed|shown|described|outlined) {_THERE}", _I)
_THE_ONES = re.compile(r"\b(the) (\w+s|table|list|form) (?:(?:listed|shown) )?below(?=:)", _I)
_ELSEWHERE = re.compile(r"\bclick\b|\blink\b|\bhere\W*$|https?://|\bwww\.|\?$", _I)


def points_elsewhere(sentence: str) -> bool:
    """A link or a rhetorical question adds nothing to an answer that is already whole."""
    return bool(_ELSEWHERE.search(sentence))


def points_ahead(sentence: str, entries: int) -> bool:
    """Whether it announces a list of this many entries, as "there are three ways" does."""
    counts = (
        each.number for each in find_quantities(sentence) if each.kind == "count" and each.unit
    )
    return bool(_AHEAD.search(sentence)) or any(count == entries for count in counts)


def without_pointers(text: str) -> str:
    """Empty if the text does nothing but point."""
    if not re.search(_THERE, text, _I):
        return text
    sentences = (
        _SHOWN.sub("", _THE_ONES.sub(r"\1 following \2", _SEE.sub("", each))).strip(", ")
        for each in split_sentences(text)
    )
    return " ".join(each for each in sentences if len(each.split()) > 1)
