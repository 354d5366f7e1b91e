"""The judge finds that the reply answers the question about as well as the evidence does."""

from voicerag.answer.checks.claim import Claim
from voicerag.inference.interfaces import Judge
from voicerag.turn import Check

_SLACK_LOG_ODDS = 1.0


def relevance_prompt(question: str, text: str) -> str:
    return (
        f"Question: {question}\nSentence: {text}\n"
        "Does the sentence give a valid answer to the question? OPTIONS: - yes - no"
    )


def check_relevance(claim: Claim, log_odds: float, judge: Judge) -> Check:
    """The evidence is judged only when the reply's own score is in doubt."""
    passed = log_odds > 0
    if not passed:
        (of_evidence,) = judge.log_odds([relevance_prompt(claim.question, claim.evidence)])
        passed = log_odds > of_evidence - _SLACK_LOG_ODDS
    finding = "answers the question" if passed else "answers the question worse than the evidence"
    return Check("relevance", passed, f"{finding} (log-odds {log_odds:.1f})")
