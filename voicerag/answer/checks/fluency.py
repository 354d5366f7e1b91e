"""A model that is kept from the word it wanted tends to ramble; this stops the result."""

import re
from collections import Counter
from itertools import pairwise

from voicerag.answer.checks.claim import Claim
from voicerag.answer.checks.terms import LIGHT_STEMS, without_quantities
from voicerag.text.days import DAY_PHRASE
from voicerag.text.quantities import find_quantities
from voicerag.text.words import FUNCTION_WORDS, content_stems, words
from voicerag.turn import Check

MAX_ADDED_WORDS = 6
_STATES = ("available", "located", "free", "open")
_AFTER_BE = re.compile(r"(?:\b(?:be|is|are)|'s|'re)(?:n't)? +(?:not )?([a-z]+)\b")
_STUMBLE = re.compile(
    r"\ba [aeio]\w+|\ban [^aehiou]|\ban? \w+[^s\W]s\b|\b(\w+) \1\b"
    r"|\b(?:an?|the|our|your|and|but|is|are|of|for|at|to|by|with)\.",
    re.I,
)


def check_fluency(claim: Claim) -> Check:
    fault = _fault(claim.statement, claim.evidence)
    return Check("fluency", fault is None, fault or "it keeps to the evidence's sense and length")


def _fault(reply: str, evidence: str) -> str | None:
    if len(words(reply)) > len(words(evidence)) + MAX_ADDED_WORDS:
        return "it is longer than it needs to be"
    said, stated = _stems(reply), _stems(evidence)
    for mine, theirs in ((said, stated), (_keys(reply), _keys(evidence))):
        counts = Counter(theirs)
        if any(count > max(1, counts[item]) for item, count in Counter(mine).items()):
            return "it repeats itself"
    # One phrase may move; more, and who does what to whom may have changed.
    places = [stated.index(stem) for stem in said if stated.count(stem) == 1]
    if sum(first > second for first, second in pairwise(places)) > 1:
        return "it scrambles the evidence's words"
    for stumble in _STUMBLE.finditer(reply):
        if stumble[0].lower() not in evidence.lower():
            return f'"{stumble[0]}" is not good English'
    states = {*_AFTER_BE.findall(without_quantities(evidence)), *FUNCTION_WORDS, *_STATES}
    for word in _AFTER_BE.findall(without_quantities(reply)):
        if word not in states and not word.endswith("ed") and f": {word}" not in evidence.lower():
            return f'"{word}" is misused'
    return None


def _stems(text: str) -> list[str]:
    stems = content_stems(DAY_PHRASE.sub(" ", without_quantities(text)))
    return [stem for stem in stems if stem not in LIGHT_STEMS]


def _keys(text: str) -> list[str]:
    return [str(quantity.key) for quantity in find_quantities(text)]
