"""The evidence as the judge best reads it: short, with ranges of days and hours spelled out."""

import re
from itertools import pairwise

from voicerag.answer.checks.claim import Claim
from voicerag.answer.checks.clauses import Clause, clauses_of
from voicerag.text.days import DAY_PHRASE, days_in

_FEW_SENTENCES = 2


def premise_of(claim: Claim) -> str:
    grounds = grounds_of(claim)
    premise = re.sub(r"\b(opens|closes) (?=\d)", r"\1 at ", grounds)
    if any(mention.edge == "closing" for clause in claim.said for mention in clause.mentions):
        for fact in clauses_of(grounds):
            is_range = [mention.edge for mention in fact.mentions] == ["opening", "closing"]
            if is_range and "open" in fact.stems:
                premise += f" It closes at {fact.mentions[1].quantity.text}"
    named = DAY_PHRASE.search(claim.statement) or DAY_PHRASE.search(claim.question)
    if not named:
        return premise

    # The judge does not know that Wednesday is within "Monday through Friday".
    def narrowed(phrase: re.Match[str]) -> str:
        return named[0] if days_in(named[0]) <= days_in(phrase[0]) else phrase[0]

    return DAY_PHRASE.sub(narrowed, premise)


def grounds_of(claim: Claim) -> str:
    """Of a longer passage, the sentences that the answer rests on, with those tied to them."""
    sentences = list({fact.sentence: fact for fact in claim.facts}.values())
    if len(sentences) <= _FEW_SENTENCES:
        return claim.evidence
    chosen = {
        max(claim.facts, key=lambda fact: _nearness(claim, clause, fact)).sentence
        for clause in claim.said or clauses_of(claim.question)
    }
    for before, after in pairwise(sentences):
        if after.leans_back and {before.sentence, after.sentence} & chosen:
            chosen |= {before.sentence, after.sentence}
    kept = [fact for fact in sentences if fact.sentence in chosen]
    parts = (part for fact in kept for part in (fact.heading and f"{fact.heading}:", fact.sentence))
    return " ".join(dict.fromkeys(filter(None, parts)))


def _nearness(claim: Claim, clause: Clause, fact: Clause) -> tuple[int, ...]:
    days = clause.days or claim.asked_days
    quantities = sum(
        said.quantity.stated_by(stated.quantity)
        for said in clause.mentions
        for stated in fact.mentions
    )
    return (
        fact.shares_a_day(days),
        quantities,
        len(clause.stems & fact.context) + bool(days & fact.days),
        len(claim.asked_stems & fact.context),
    )
