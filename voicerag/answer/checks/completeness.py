"""A reply tells the caller all that reading the evidence would have."""

import re

from voicerag.answer.checks.claim import Claim
from voicerag.answer.checks.clauses import Clause
from voicerag.answer.checks.quantities import bound_of, rate_of
from voicerag.answer.checks.terms import LIGHT_STEMS, NEGATION, topic_stems
from voicerag.text.days import days_in
from voicerag.text.words import content_stems, words
from voicerag.turn import Check

# Function words, which stems miss, that limit a statement or say how firm it is.
_LIMITS = re.compile(r"\b(?:only|if|unless|except|must|should|might|without|before|after)\b", re.I)
_ALTERNATIVES = re.compile(r"(?:[\w-]+, )*[\w-]+,? (?:and|or) [\w-]+")


def check_completeness(claim: Claim) -> Check:
    for fact in needed_facts(claim):
        if missing := left_out(claim, fact):
            return Check("completeness", False, f'leaves out "{missing}"')
    return Check("completeness", True, "nothing that was asked for is left out")


def needed_facts(claim: Claim) -> list[Clause]:
    """The evidence's clauses, less other days and the other end of the hours."""
    facts = list(claim.facts)
    today = [fact for fact in facts if fact.shares_a_day(claim.asked_days)]
    if not any(fact.days for fact in today):
        today = facts
    edges = [{mention.edge for mention in fact.mentions} for fact in today]
    if claim.asked_edge is None or not any(claim.asked_edge in found for found in edges):
        return today
    other_end = {"closing" if claim.asked_edge == "opening" else "opening"}
    return [fact for fact, found in zip(today, edges, strict=True) if found != other_end]


def left_out(claim: Claim, fact: Clause) -> str | None:
    """The first part of a clause that the answer lacks."""
    for limit in _LIMITS.findall(fact.text):
        if limit.lower() not in words(re.sub(r"\bha(?:s|ve) to\b", "must", claim.statement)):
            return str(limit)
    if (negation := NEGATION.search(fact.text)) and not NEGATION.search(claim.statement):
        return negation[0]
    if not (fact.days & claim.asked_days or fact.days) <= days_in(claim.statement):
        return "the day"
    return _missing_quantity(claim, fact) or _missing_word(claim, fact)


def _missing_quantity(claim: Claim, fact: Clause) -> str | None:
    edges = {mention.edge for mention in fact.mentions}
    for stated in fact.mentions:
        if claim.asked_edge in edges - {None} and stated.edge not in (None, claim.asked_edge):
            continue
        terms = (bound_of(fact, stated.quantity), rate_of(fact, stated.quantity))
        if not any(
            stated.quantity.stated_by(said.quantity)
            and terms == (bound_of(clause, said.quantity), rate_of(clause, said.quantity))
            for clause in claim.said
            for said in clause.mentions
        ):
            return fact.text
    return None


def _missing_word(claim: Claim, fact: Clause) -> str | None:
    """The subject stays, so that a misheard caller can tell; its fellows in a list may go."""
    known = topic_stems(claim.statement) | LIGHT_STEMS
    for group in _ALTERNATIVES.findall(fact.text):
        if topic_stems(group) & claim.asked_stems & known:
            known |= topic_stems(group)
    if any(mention.edge for mention in fact.mentions):
        known |= set(content_stems("open close"))
    missing = fact.stems - known
    return next((word for word in words(fact.sentence) if topic_stems(word) & missing), None)
