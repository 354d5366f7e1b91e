"""A reply is no longer than it needs to be, and its articles fit their nouns."""

import re
from collections import Counter

from voicerag.answer.checks.claim import Claim
from voicerag.answer.checks.terms import LIGHT_STEMS, without_quantities
from voicerag.text.days import DAY_PHRASE
from voicerag.text.quantities import find_quantities
from voicerag.text.words import content_stems, words
from voicerag.turn import Check

MAX_ADDED_WORDS = 6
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
    for stumble in _STUMBLE.finditer(reply):
        if stumble[0].lower() not in evidence.lower():
            return f'"{stumble[0]}" is not good English'
    return None


def _stems(text: str) -> list[str]:
    stems = content_stems(DAY_PHRASE.sub(" ", without_quantities(text)))
    return [stem for stem in stems if stem not in LIGHT_STEMS]


def _keys(text: str) -> list[str]:
    return [str(quantity.key) for quantity in find_quantities(text)]
