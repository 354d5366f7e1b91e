"""A reply says yes or no only where the evidence plainly does, by rule and by the judge."""

import re

from voicerag.answer.checks.claim import Claim, split_verdict
from voicerag.answer.checks.clauses import Clause
from voicerag.answer.checks.polarity import evidence_verdict
from voicerag.answer.checks.terms import LIGHT_STEMS, topic_stems
from voicerag.text.quantities import find_quantities
from voicerag.text.words import content_stems
from voicerag.turn import Check

_HEDGE = re.compile(
    r"\b(?:whether|ask|depends?|depending|might|some|sometimes|usually|most|avoid|unless|except"
    r"|if|only|instead|rarely|without)\b",
    re.I,
)
_PLAIN_SUBJECT = re.compile(r"^(?:The|Our) \w+ (?=is |are )")
_SUBJECT = re.compile(r".*?(?=\b(?:can|may|must|is|are|will|do|does|have|has|needs?)\b)", re.I)
_TWO_WAYS = re.compile(r"\b(?:or|mind)\b", re.I)
# Words that stems miss, and that change what is asked unless the evidence has them too.
_DECISIVE = re.compile(
    r"\b(?:only|all|every|without|must|should|have to|before|after|until|under|over|more"
    r"|cost|price|keep|get|take|use)\b",
    re.I,
)


def plain_verdict(claim: Claim) -> bool | None:
    """The yes or no that may be spoken, if any."""
    asked, stated = (
        {word.lower() for word in _DECISIVE.findall(text)}
        for text in (claim.question, claim.evidence)
    )
    unmatched = asked - stated - set(content_stems(claim.evidence))
    if unmatched or _HEDGE.search(claim.evidence) or _TWO_WAYS.search(claim.question):
        return None
    verdict = evidence_verdict(claim)
    about = [fact for fact in claim.facts if fact.stems & claim.asked_stems] or claim.facts
    if verdict is None or any(_is_narrower(claim, fact, verdict) for fact in about):
        return None
    return verdict


def _is_narrower(claim: Claim, fact: Clause, verdict: bool) -> bool:
    """A yes must hold for whoever asks; a no must also hold for every case asked about."""
    text = _PLAIN_SUBJECT.sub("", fact.text)
    if verdict:
        subject = _SUBJECT.match(text)
        text = subject[0] if subject else ""
    elif fact.days and not claim.asked_days:
        return True
    unasked = topic_stems(text) - claim.asked_stems - claim.heading_stems - LIGHT_STEMS
    limits = [quantity for quantity in find_quantities(text) if quantity.kind != "money"]
    return bool(unasked - set(content_stems("open closed free")) or limits)


def check_verdict(claim: Claim) -> Check:
    if claim.verdict not in (None, split_verdict(claim.evidence)[0], plain_verdict(claim)):
        return Check("verdict", False, "the evidence gives no plain yes or no")
    return Check("verdict", True, "no yes or no beyond the evidence")


def check_judged_verdict(claim: Claim, log_odds: float) -> Check:
    finding = f"the judge says {'yes' if log_odds > 0 else 'no'} (log-odds {log_odds:.1f})"
    return Check("judged verdict", (log_odds > 0) == claim.verdict, finding)
