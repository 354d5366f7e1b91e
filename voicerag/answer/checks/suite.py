"""The checks in order: rules first, since they cost nothing, and then the judge."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from voicerag.answer.checks.claim import Claim
from voicerag.answer.checks.completeness import check_completeness
from voicerag.answer.checks.conditions import check_conditions
from voicerag.answer.checks.entailment import check_entailment, entailment_log_odds
from voicerag.answer.checks.fluency import check_fluency
from voicerag.answer.checks.lexical import check_lexical
from voicerag.answer.checks.quantities import check_quantities
from voicerag.answer.checks.scope import check_scope
from voicerag.answer.checks.verdict import check_verdict
from voicerag.budget import Budget
from voicerag.inference.interfaces import Judge
from voicerag.turn import Check

SUPPORT_RULES = (check_quantities, check_scope, check_conditions, check_lexical)
# An answer can follow from the evidence and still be unfit to speak.
SPEECH_RULES = (*SUPPORT_RULES, check_verdict, check_completeness, check_fluency)


@dataclass(frozen=True)
class Support:
    """`score` runs from 0 to 1, and is over 0.5 exactly when the claim is supported."""

    supported: bool
    score: float
    checks: tuple[Check, ...]


def passed(checks: Sequence[Check]) -> bool:
    return all(check.passed for check in checks)


def support_of(claim: Claim, judge: Judge, budget: Budget | None = None) -> Support:
    """Whether the answer follows from the evidence, for the day, place or item asked about."""
    checks = [rule(claim) for rule in SUPPORT_RULES]
    if not passed(checks):
        return Support(False, 0.0, tuple(checks))
    log_odds = entailment_log_odds(claim, judge, budget)
    score = (1 + math.tanh(log_odds / 2)) / 2
    return Support(log_odds > 0, score, (*checks, check_entailment(log_odds)))


def rule_checks(claim: Claim) -> tuple[Check, ...]:
    return tuple(rule(claim) for rule in SPEECH_RULES)


def judge_check(claim: Claim, judge: Judge, budget: Budget | None = None) -> Check:
    return check_entailment(entailment_log_odds(claim, judge, budget))
