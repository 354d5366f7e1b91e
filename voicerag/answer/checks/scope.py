"""What the answer says belongs to the day, place and item that it, or the question, names."""

import re

from voicerag.answer.checks.claim import Claim
from voicerag.answer.checks.clauses import Clause, Mention
from voicerag.answer.checks.terms import LIGHT_STEMS, NEGATION, Edge
from voicerag.text.days import days_in
from voicerag.text.quantities import Quantity
from voicerag.text.words import stem
from voicerag.turn import Check

# "Closed" stands where a time would, and "free" where a price would.
_INSTEAD_OF = {
    "time": re.compile(r"\bclosed\b", re.I),
    "money": re.compile(r"\b(?:free|no (?:charge|cost|fee))\b", re.I),
}
_NAMES_NO_ITEM = LIGHT_STEMS | set(
    map(stem, ("open", "close", "pay", "fee", "charge", "call", "number", "long", "many", "free"))
)


def check_scope(claim: Claim) -> Check:
    fault = _day_fault(claim) or _quantity_fault(claim)
    return Check("scope", fault is None, fault or "days, places and items agree")


def _day_fault(claim: Claim) -> str | None:
    stated = frozenset[int]().union(*(fact.days for fact in claim.facts))
    for clause in claim.said:
        denies = NEGATION.search(clause.text) or _INSTEAD_OF["time"].search(clause.text)
        if stated and not denies and not days_in(clause.text) <= stated:
            return f'the evidence does not name the day in "{clause.text}"'
    if claim.said and not any(clause.shares_a_day(claim.asked_days) for clause in claim.said):
        return None if claim.verdict is False else "the answer is about another day"
    return None


def _quantity_fault(claim: Claim) -> str | None:
    """Each quantity must fit its own clause, and one at least must fit the question."""
    off_question: list[str | None] = []
    for clause in claim.said:
        for mention in clause.mentions:
            sources = [
                (fact, stated)
                for fact in claim.facts
                for stated in fact.mentions
                if mention.quantity.stated_by(stated.quantity)
            ]
            if not sources:
                continue
            days = clause.days or claim.asked_days
            own = (clause.stems, clause.context, claim.asked_stems)
            if fault := _misfit(claim, sources, days, mention.edge, own):
                return f"{mention.quantity.text} {fault}"
            asked = (claim.asked_stems, clause.stems)
            fault = _misfit(claim, sources, frozenset(), claim.asked_edge, asked)
            off_question.append(fault and f"{mention.quantity.text} {fault} than was asked")
    return off_question[0] if off_question and all(off_question) else None


def _misfit(
    claim: Claim,
    sources: list[tuple[Clause, Mention]],
    days: frozenset[int],
    edge: Edge | None,
    topics: tuple[frozenset[str], ...],
) -> str | None:
    """Why none of the evidence's mentions of a quantity is the one that is meant."""
    sources = [(fact, stated) for fact, stated in sources if fact.shares_a_day(days)]
    if not sources or not _cover(sources, days):
        return "belongs to another day"
    sources = [(fact, stated) for fact, stated in sources if _same_edge(stated.edge, edge)]
    if not sources:
        return "belongs to another end of the hours"
    for fact, stated in sources:
        rivals = _rivals(claim, fact, stated, days)
        if not any(_outranks(rival, fact, days, topics) for rival in rivals):
            return None
    return "belongs to another place or item"


def _cover(sources: list[tuple[Clause, Mention]], days: frozenset[int]) -> bool:
    return all(any(fact.holds_on(frozenset({day})) for fact, _ in sources) for day in days)


def _same_edge(one: Edge | None, other: Edge | None) -> bool:
    return None in (one, other) or one == other


def _rivals(claim: Claim, fact: Clause, stated: Mention, days: frozenset[int]) -> list[Clause]:
    """The other clauses that give a different value for the same kind of thing."""
    instead = _INSTEAD_OF.get(stated.quantity.kind)
    rivals = []
    for other in claim.facts:
        values = [
            mention.quantity
            for mention in other.mentions
            if _comparable(mention.quantity, stated.quantity)
            and _same_edge(mention.edge, stated.edge)
        ]
        differs = values or (instead and instead.search(other.text))
        agrees = any(stated.quantity.stated_by(value) for value in values)
        if other is not fact and differs and not agrees and other.shares_a_day(days):
            rivals.append(other)
    return rivals


def _comparable(one: Quantity, other: Quantity) -> bool:
    """Counts of different things, and bare numbers such as years, are not alternatives."""
    if one.kind == other.kind == "count":
        return len({one.unit, other.unit} - {""}) == 1
    return one.kind == other.kind


def _outranks(
    rival: Clause, fact: Clause, days: frozenset[int], topics: tuple[frozenset[str], ...]
) -> bool:
    """Whether the rival is more plainly what is meant; the first topic that tells decides."""
    if rival.sentence == fact.sentence:
        if fact.context - _NAMES_NO_ITEM <= topics[0]:
            return False
        theirs, ours = rival.stems, fact.stems
    else:
        theirs, ours = rival.context, fact.context
    theirs, ours = theirs - ours - _NAMES_NO_ITEM, ours - theirs - _NAMES_NO_ITEM
    for topic in topics:
        if lead := len(topic & theirs) - len(topic & ours):
            return lead > 0
    # A day's own hours override the general ones.
    return bool(days) and days <= rival.days and (not fact.days or rival.days < fact.days)
