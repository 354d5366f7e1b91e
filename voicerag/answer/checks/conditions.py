"""A fact that the answer states keeps the condition that the evidence puts on it."""

import re

from voicerag.answer.checks.claim import Claim
from voicerag.answer.checks.terms import LIGHT_STEMS, topic_stems
from voicerag.text.days import DAY_PHRASE
from voicerag.turn import Check

_CONDITION = re.compile(
    r"\b(?:(?:only )?if|only (?:when|after|with|by|for)|unless|except|as long as|provided that)"
    r"\b[^,.;]*",
    re.I,
)


def check_conditions(claim: Claim) -> Check:
    said = topic_stems(claim.statement) - LIGHT_STEMS
    sentences = dict.fromkeys(fact.sentence for fact in claim.facts)
    shared = {sentence: len(said & topic_stems(sentence)) for sentence in sentences}
    nearest = max(shared, key=shared.__getitem__, default="")
    # "Daily except Sunday" is a set of days, which the scope check sees to.
    for condition in _CONDITION.findall(DAY_PHRASE.sub(" ", nearest)):
        terms = topic_stems(condition) - LIGHT_STEMS
        if shared[nearest] and terms and not terms & (said | claim.asked_stems):
            return Check("conditions", False, f'leaves out "{condition.strip()}"')
    return Check("conditions", True, "no condition is dropped")
