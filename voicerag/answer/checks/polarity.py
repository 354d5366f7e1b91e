"""No yes, no or not is flipped, nor open and closed, free and paid, or the like."""

import re

from voicerag.answer.checks.claim import Claim, split_verdict
from voicerag.answer.checks.clauses import Clause, clauses_of
from voicerag.answer.checks.quantities import is_denied, same_quantity
from voicerag.answer.checks.terms import LIGHT_STEMS, NEGATION
from voicerag.text.words import content_stems
from voicerag.turn import Check

_OPPOSITES = tuple(
    (re.compile(rf"\b(?:{one})\b", re.I), re.compile(rf"\b(?:{other})\b", re.I))
    for one, other in (
        ("open|opens|closes? at", "closed|shut"),
        (r"costs?|charges?|fees?|pay|paid|\d+ (?:dollars?|cents?)", "free|complimentary"),
        ("allow(?:s|ed)?|permit(?:s|ted)|can|may|welcome", "prohibited|forbidden|banned"),
        ("available|offers?|offered", "unavailable"),
        ("requires?|required|needs?|needed|must|mandatory|necessary", "optional"),
        ("safe", "unsafe|dangerous"),
        ("before", "after"),
    )
)
_NO_CHARGE = re.compile(
    r"\b(?:no (?:extra |additional )?(?:charge|cost|fee)|free of charge)\b", re.I
)
_CONDITION = re.compile(r"\b(?:if|unless|who|when|whenever|because)\b[^,.]*", re.I)
_RESTRICTION = re.compile(r"\b(?:only|except|unless)\b", re.I)


def check_polarity(claim: Claim) -> Check:
    for clause in claim.said:
        if any(is_denied(clause, mention.quantity) for mention in clause.mentions):
            continue
        if (fact := _contradiction(claim, clause)) is not None:
            return Check("polarity", False, f'the evidence says the opposite: "{fact.text}"')
    if claim.verdict is not None and evidence_verdict(claim) not in (None, claim.verdict):
        return Check("polarity", False, f"the answer is {'no' if claim.verdict else 'yes'}")
    return Check("polarity", True, "nothing is flipped")


def evidence_verdict(claim: Claim) -> bool | None:
    """The yes or no that the evidence gives, where a clause of it holds all that was asked."""
    asked = clauses_of(split_verdict(claim.question)[1])
    if not claim.asks_yes_or_no or len(asked) != 1 or NEGATION.search(claim.question):
        return None
    (question,) = asked
    verdicts = set()
    for fact in claim.facts:
        topic = _topic(question, fact)
        wanted = topic - claim.heading_stems
        about_it = topic & fact.context or _shared_opposites(question.text, fact.text)
        if about_it and wanted <= fact.context and fact.holds_on(question.days):
            verdicts.add(_agree(question.text, fact.text) if _same_terms(question, fact) else None)
    return verdicts.pop() if len(verdicts) == 1 else None


def _same_terms(question: Clause, fact: Clause) -> bool:
    return all(
        any(same_quantity(asked.quantity, stated.quantity) for stated in fact.mentions)
        for asked in question.mentions
    )


def _contradiction(claim: Claim, clause: Clause) -> Clause | None:
    """The evidence's nearest clause, if it and all as near say the opposite."""
    days = clause.days or claim.asked_days
    nearness = {
        fact: (
            len(_topic(clause, fact) & fact.stems) + len(_shared_opposites(clause.text, fact.text)),
            len(clause.context & fact.context),
            len(claim.asked_stems & fact.context),
            bool(days & fact.days),
        )
        for fact in claim.facts
        if fact.shares_a_day(days)
    }
    best = max(nearness.values(), default=(0,))
    nearest = [fact for fact, near in nearness.items() if near == best]
    if not best[0] or 2 * best[0] < len(clause.stems - LIGHT_STEMS):
        return None
    for fact in nearest:
        # "Only guide dogs may enter" does deny other dogs, which is for the judge to weigh.
        differs = clause.stems - LIGHT_STEMS != fact.stems - LIGHT_STEMS
        restricted = differs and _RESTRICTION.search(f"{clause.text} {fact.text}")
        if restricted or _agree(clause.text, fact.text):
            return None
    return nearest[0]


def _topic(clause: Clause, other: Clause) -> frozenset[str]:
    """The clause's stems, without the words that the two may say opposite things with."""
    text = _plain(clause.text)
    poles = [
        word
        for pair in _shared_opposites(clause.text, other.text)
        for pole in pair
        for word in pole.findall(text)
    ]
    return clause.stems - LIGHT_STEMS - set(content_stems(" ".join(poles)))


def _plain(text: str) -> str:
    return re.sub(r"[$£€]\s?\d", " costs 1", _NO_CHARGE.sub("free", text))


def _shared_opposites(one: str, other: str) -> list[tuple[re.Pattern[str], re.Pattern[str]]]:
    texts = (_plain(one), _plain(other))
    return [
        pair
        for pair in _OPPOSITES
        if all(bool(pair[0].search(text)) != bool(pair[1].search(text)) for text in texts)
        and (pair is _OPPOSITES[0] or any(pair[1].search(text) for text in texts))
    ]


def _agree(one: str, other: str) -> bool:
    flips = 0
    for text in (_plain(one), _plain(other)):
        main = _CONDITION.sub(" ", text)
        flips += bool(NEGATION.search(main))
        flips += sum(bool(pole.search(text)) for _, pole in _shared_opposites(one, other))
    return flips % 2 == 0
