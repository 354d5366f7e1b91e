"""Words that point at another part of the page, which a listener cannot follow."""

import re

from voicerag.text.quantities import find_quantities

_I = re.IGNORECASE
_AHEAD = re.compile(r":$|\b(?:the following|below|as follows)\b", _I)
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
