"""The words that a table row may be said with: its own, and a few that state no fact."""

import re

from voicerag.answer.checks.claim import Claim
from voicerag.answer.checks.terms import LIGHT_WORDS
from voicerag.text.days import DAY_NAMES, DAY_PHRASE, days_in
from voicerag.text.quantities import find_quantities
from voicerag.text.words import content_stems, stem, words

OPENING_WORDS = ("A", "An", "On", "The", "We", "You")
JOINING_WORDS = (
    "a", "an", "and", "are", "at", "for", "from", "has", "have", "in", "is", "of", "on", "the",
    "to", "we", "you",
)  # fmt: skip
_PUNCTUATION = ',;:!?()[]"“”'
_KEEPS_ITS_DOTS = re.compile(r"\.\w\.\W*$|^\.\d")
_TIED = "\ue000"


def vocabulary_of(claim: Claim) -> set[str]:
    """No word of the caller's gets in, unless it is a form of one that the evidence has."""
    evidence = claim.evidence
    stems = set(content_stems(evidence))
    terms = {*OPENING_WORDS, *JOINING_WORDS, *_terms(evidence), *_lowered(evidence)}
    asked = words(claim.question)
    singulars = [word.removesuffix("s") for word in words(evidence)]
    terms.update(
        word
        for word in asked + singulars
        if word.isalpha() and stem(word) in stems and not find_quantities(word)
    )
    terms.update(word for word in asked if word in (*LIGHT_WORDS, "can"))
    terms.update(DAY_NAMES[day] for day in claim.asked_days & days_in(evidence))
    if any(quantity.kind == "money" for quantity in find_quantities(evidence)):
        terms.update(("cost", "costs"))
    return terms


def _terms(text: str) -> list[str]:
    """Words, with each quantity and run of days as one, so that none can be recombined."""
    spans = [(quantity.start, quantity.end) for quantity in find_quantities(text)]
    for start, end in spans + [phrase.span() for phrase in DAY_PHRASE.finditer(text)]:
        text = text[:start] + re.sub(r"\s", _TIED, text[start:end]) + text[end:]
    terms = (
        token.strip(_PUNCTUATION if _KEEPS_ITS_DOTS.search(token) else _PUNCTUATION + ".")
        for token in text.split()
    )
    return [term.replace(_TIED, " ") for term in terms if term]


def _lowered(text: str) -> set[str]:
    """A capital that may only mark the start of a sentence can go."""
    openers = re.findall(r"(?:^|[.!?:] )([A-Z][a-z-]*)\b(?! [A-Z])", text)
    return {word.lower() for word in openers if not find_quantities(word)}
