"""The judge finds that the answer follows from the evidence, helped by shared wording."""

import math
from dataclasses import replace

from voicerag.answer.checks.claim import Claim
from voicerag.answer.checks.lexical import PUBLISHED_THRESHOLD, lexical_support
from voicerag.answer.checks.premise import grounds_of, premise_of
from voicerag.answer.checks.quantities import same_quantity
from voicerag.answer.checks.terms import LIGHT_STEMS, topic_stems
from voicerag.text.quantities import find_quantities
from voicerag.turn import Check

MIN_LOG_ODDS = 1.0
LEXICAL_WEIGHT = 1.5


def entailment_prompt(claim: Claim) -> str:
    if not claim.statement and claim.verdict is not None:
        return verdict_prompt(claim)
    hypothesis = _spelled_as_in_evidence(claim)
    if not topic_stems(hypothesis) - LIGHT_STEMS:
        # "It is $4" means nothing without its question.
        return (
            f"{premise_of(claim)}\nQuestion: {claim.question}\nAnswer: {hypothesis}\n"
            "Is this answer correct? OPTIONS: - yes - no"
        )
    return (
        f"Premise: {premise_of(claim)}\nHypothesis: {hypothesis}\n"
        "Does the premise entail the hypothesis? OPTIONS: - yes - no"
    )


def verdict_prompt(claim: Claim) -> str:
    return f"{premise_of(claim)}\nQuestion: {claim.question}\nOPTIONS: - yes - no"


def entailment_margin(claim: Claim, log_odds: float) -> float:
    """Above zero the answer is taken to follow."""
    if not claim.statement:
        return {True: log_odds, False: -log_odds, None: -math.inf}[claim.verdict]
    if not topic_stems(claim.statement) - LIGHT_STEMS:
        return log_odds
    grounded = replace(claim, evidence=grounds_of(claim))
    shared_wording = lexical_support(grounded) - PUBLISHED_THRESHOLD
    return log_odds - MIN_LOG_ODDS + LEXICAL_WEIGHT * shared_wording


def check_entailment(margin: float) -> Check:
    finding = "follows" if margin > 0 else "does not follow"
    return Check("entailment", margin > 0, f"{finding} from the evidence (margin {margin:.1f})")


def _spelled_as_in_evidence(claim: Claim) -> str:
    text = claim.statement
    stated = find_quantities(claim.evidence)
    for said in reversed(find_quantities(text)):
        spellings = [other.text for other in stated if same_quantity(said, other)]
        if spellings and said.text not in spellings:
            text = text[: said.start] + spellings[0] + text[said.end :]
    return text
