"""Mending an answer without the LLM: keep what is supported, and add what is missing."""

from dataclasses import replace

from voicerag.answer.checks.claim import Claim
from voicerag.answer.checks.clauses import Clause
from voicerag.answer.checks.completeness import left_out, needed_facts
from voicerag.answer.checks.suite import support_of
from voicerag.answer.checks.terms import LIGHT_STEMS, topic_stems
from voicerag.budget import Budget
from voicerag.inference.interfaces import Judge
from voicerag.text.sentences import split_sentences


def completed(claim: Claim, judge: Judge, budget: Budget | None = None) -> str | None:
    """For speech: the supported sentences and all the evidence they lack. None if none is kept."""
    kept = replace(claim, answer=" ".join(_supported_sentences(claim, judge, budget)))
    if not kept.answer:
        return None
    missing = [fact.sentence for fact in needed_facts(claim) if left_out(kept, fact)]
    # A sentence that is added in full makes its shortened form a repetition.
    added = topic_stems(" ".join(missing)) | LIGHT_STEMS
    sentences = [text for text in split_sentences(kept.answer) if not topic_stems(text) <= added]
    if not sentences:
        return None
    order = [topic_stems(fact.sentence) for fact in claim.facts]

    def place(text: str) -> int:
        shared = [len(topic_stems(text) & stems) for stems in order]
        return shared.index(max(shared))

    return " ".join(sorted(dict.fromkeys(sentences + missing), key=place))


def corrected(claim: Claim, judge: Judge) -> str | None:
    """For a whole passage: the supported sentences, and the evidence nearest to what was asked."""
    sentences = _supported_sentences(claim, judge)
    kept = replace(claim, answer=" ".join(sentences))
    fact = _nearest_fact(claim)
    if fact and (not sentences or left_out(kept, fact)):
        sentences.append(fact.sentence)
    return " ".join(dict.fromkeys(sentences)) or None


def _supported_sentences(claim: Claim, judge: Judge, budget: Budget | None = None) -> list[str]:
    return [
        sentence
        for sentence in split_sentences(claim.statement)
        if support_of(replace(claim, answer=sentence), judge, budget).supported
    ]


def _nearest_fact(claim: Claim) -> Clause | None:
    """None if the evidence has nothing on the day or the thing asked about."""
    said = topic_stems(claim.statement)
    kinds = {mention.quantity.kind for clause in claim.said for mention in clause.mentions}
    nearness = {
        fact: (
            len(claim.asked_stems & fact.context) + bool(claim.asked_days & fact.days),
            any(mention.quantity.kind in kinds for mention in fact.mentions),
            len(said & fact.context),
        )
        for fact in claim.facts
        if fact.shares_a_day(claim.asked_days)
    }
    nearest = max(nearness, key=nearness.__getitem__, default=None)
    return nearest if nearest and any(nearness[nearest]) else None
