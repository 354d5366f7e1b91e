"""A reply adds no yes or no: the caller's question may differ from the one the page answers."""

from voicerag.answer.checks.claim import Claim, split_verdict
from voicerag.turn import Check


def check_verdict(claim: Claim) -> Check:
    if claim.verdict not in (None, split_verdict(claim.evidence)[0]):
        return Check("verdict", False, "the evidence does not say yes or no")
    return Check("verdict", True, "no yes or no beyond the evidence")
