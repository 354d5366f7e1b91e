"""Every quantity in the answer is in the evidence, with the same unit, rate and bound."""

import re

from voicerag.answer.checks.claim import Claim
from voicerag.answer.checks.clauses import Clause
from voicerag.text.quantities import Quantity, find_quantities
from voicerag.text.words import stem
from voicerag.turn import Check

_BOUND = re.compile(
    r"\b(?:(?P<most>up to|at most|no more than|a maximum of|within)"
    r"|(?P<least>at least|no (?:less|fewer) than|a minimum of)"
    r"|(?P<below>under|below|before|(?:less|fewer|younger) than)"
    r"|(?P<above>over|above|after|(?:more|older) than))\s+(?:the\s+)?(?:age\s+)?(?:of\s+)?$",
    re.I,
)
_DIRECTION = {"most": -1, "below": -1, "least": 1, "above": 1}
_RATE = re.compile(r"\s*(?:/\s*|(?:per|an?|(?:for )?each|every)\s+)([a-z]+)", re.I)


def check_quantities(claim: Claim) -> Check:
    for clause in claim.said:
        for mention in clause.mentions:
            if fault := _fault(claim, clause, mention.quantity):
                return Check("quantities", False, fault)
    return Check("quantities", True, "every quantity is in the evidence")


def is_denied(clause: Clause, quantity: Quantity) -> bool:
    return bool(re.search(r"(?:\bnot|n['’]t)\s+(?:at\s+)?$", clause.text[: quantity.start], re.I))


def bound_of(clause: Clause, quantity: Quantity) -> int:
    """-1 for a ceiling such as "up to", 1 for a floor such as "at least", else 0."""
    match = _BOUND.search(clause.text[: quantity.start])
    return _DIRECTION[str(match.lastgroup)] if match else 0


def rate_of(clause: Clause, quantity: Quantity) -> str:
    match = _RATE.match(clause.text, quantity.end)
    return stem(match[1].lower() if match else quantity.per)


def _fault(claim: Claim, clause: Clause, quantity: Quantity) -> str | None:
    sources = [
        (fact, mention.quantity)
        for fact in claim.facts
        for mention in fact.mentions
        if quantity.stated_by(mention.quantity)
    ]
    if not sources:
        if not any(quantity.stated_by(asked) for asked in find_quantities(claim.question)):
            return f"{quantity.text} is not in the evidence"
        if is_denied(clause, quantity):
            return None
        return f"{quantity.text} is the caller's number, not the evidence's"
    bound, rate = bound_of(clause, quantity), rate_of(clause, quantity)
    if all(bound * bound_of(*source) < 0 for source in sources):
        return f"the limit of {quantity.text} is the other way round in the evidence"
    if rate and all(rate_of(*source) not in ("", rate) for source in sources):
        return f"{quantity.text} is counted by another unit in the evidence"
    return None
