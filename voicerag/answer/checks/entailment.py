"""The judge's trained head finds that the answer follows from the evidence."""

import math

from voicerag.answer.checks.claim import Claim
from voicerag.answer.checks.premise import premise_of
from voicerag.budget import Budget
from voicerag.inference.interfaces import Judge
from voicerag.text.quantities import find_quantities
from voicerag.text.sentences import split_sentences
from voicerag.turn import Check

HEAD = "entailment"
_FEWEST_WORDS_ALONE = 5


def entailment_prompt(claim: Claim) -> tuple[str, str, str]:
    lead = {True: "Yes, ", False: "No, ", None: ""}[claim.verdict]
    hypothesis = lead + _spelled_as_in_evidence(claim) if claim.statement else claim.answer
    if lead or len(claim.statement.split()) < _FEWEST_WORDS_ALONE:
        # "Yes" and "It is $4" mean nothing without their question.
        hypothesis = " ".join([*split_sentences(claim.question)[-1:], hypothesis])
    return (
        f"Premise: {premise_of(claim)}",
        f"Hypothesis: {hypothesis}",
        "Does the premise entail the hypothesis? OPTIONS: - yes - no",
    )


def entailment_log_odds(claim: Claim, judge: Judge, budget: Budget | None = None) -> float:
    if not claim.statement and claim.verdict is None:
        return -math.inf
    return judge.verdict(HEAD, entailment_prompt(claim), budget)


def check_entailment(log_odds: float) -> Check:
    finding = "follows" if log_odds > 0 else "does not follow"
    return Check(
        "entailment", log_odds > 0, f"{finding} from the evidence (log-odds {log_odds:.1f})"
    )


def _spelled_as_in_evidence(claim: Claim) -> str:
    text = claim.statement
    stated = find_quantities(claim.evidence)
    for said in reversed(find_quantities(text)):
        spellings = [other.text for other in stated if said.stated_by(other)]
        if spellings and said.text not in spellings:
            text = text[: said.start] + spellings[0] + text[said.end :]
    return text
