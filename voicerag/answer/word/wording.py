"""Turning the chosen evidence into a reply that may be spoken."""

import logging
from dataclasses import replace

from voicerag.answer.checks.claim import Claim
from voicerag.answer.checks.suite import judge_check, passed, rule_checks
from voicerag.answer.records import Evidence, Worded
from voicerag.answer.word.correct import completed
from voicerag.answer.word.pace import Pace
from voicerag.answer.word.phrase import phrase, read_examples, reads_poorly
from voicerag.budget import Budget, Cancelled
from voicerag.inference.interfaces import Judge, LanguageModel
from voicerag.settings.reply import ReplySettings
from voicerag.text.words import words
from voicerag.turn import Check, Draft, Method

_log = logging.getLogger(__name__)


class Wording:
    def __init__(self, settings: ReplySettings, judge: Judge, llm: LanguageModel) -> None:
        self._settings = settings
        self._judge = judge
        self._llm = llm
        self._pace = Pace()

    def warm_up(self) -> None:
        if self._settings.mode != "read":
            read_examples(self._llm)

    def word(self, question: str, evidence: Evidence, budget: Budget) -> Worded:
        """A draft, retry or correction that passed every check, or else the evidence."""
        claim = Claim(question, evidence.text, "")
        mode, deadline_ms = self._settings.mode, self._settings.time_to_word_ms
        if mode == "read" or (
            mode == "auto"
            and not (reads_poorly(claim, evidence) and self._pace.allows(deadline_ms, budget))
        ):
            return Worded(evidence.text, "extracted")
        started_s = budget.clock()
        worded = _Attempts(deadline_ms, self._judge, self._llm, claim, evidence, budget).best()
        if budget.timed:
            self._pace.note((budget.clock() - started_s) * 1000, was_late=budget.past(deadline_ms))
        return worded


class _Attempts:
    """The drafts of one turn."""

    def __init__(
        self,
        deadline_ms: int,
        judge: Judge,
        llm: LanguageModel,
        claim: Claim,
        evidence: Evidence,
        budget: Budget,
    ) -> None:
        self._deadline_ms = deadline_ms
        self._judge = judge
        self._llm = llm
        self._claim = claim
        self._evidence = evidence
        self._budget = budget
        self._drafts: list[Draft] = []

    def best(self) -> Worded:
        started_s = self._budget.clock()
        first, fault = self._draft()
        if passed(first.checks):
            return self._worded(first, "generated")
        draft_ms = (self._budget.clock() - started_s) * 1000
        if fault and not self._budget.past(self._deadline_ms - draft_ms):
            second, _ = self._draft(fault)
            if passed(second.checks):
                return self._worded(second, "retried")
        if first.text and not self._is_late():
            with self._budget.stage("correct"):
                text = completed(replace(self._claim, answer=first.text), self._judge, self._budget)
            if text and text != first.text and passed((corrected := self._check(text)[0]).checks):
                return self._worded(corrected, "corrected")
        return self._read()

    def _draft(self, fault: str | None = None) -> tuple[Draft, str | None]:
        """The next draft, and its fault if a rule found one."""
        try:
            with self._budget.stage("phrase"):
                text = None
                if not self._is_late():
                    text = phrase(
                        self._llm,
                        self._claim,
                        self._evidence,
                        self._should_stop,
                        fault,
                        self._budget,
                    )
            problem = "past the deadline" if self._is_late() else "the LLM ran on too long"
        except Cancelled:
            raise
        except Exception as error:  # Whatever went wrong, the evidence can still be read.
            _log.warning("The LLM failed, so the evidence is read: %s", error)
            text, problem = None, f"the LLM failed: {error}"
        self._budget.raise_if_cancelled()
        failure = Draft("", (Check("generation", False, problem),))
        draft, fault = self._check(text) if text else (failure, None)
        self._drafts.append(draft)
        return draft, fault

    def _check(self, text: str) -> tuple[Draft, str | None]:
        if words(text) == words(self._claim.evidence):
            return Draft(self._claim.evidence, ()), None
        claim = replace(self._claim, answer=text)
        with self._budget.stage("check"):
            checks = rule_checks(claim)
            fault = next((check.detail for check in checks if not check.passed), None)
            if fault is None:
                checks += (judge_check(claim, self._judge, self._budget),)
        return Draft(text, checks), fault

    def _worded(self, draft: Draft, method: Method) -> Worded:
        if draft.text == self._claim.evidence:
            return self._read()
        return Worded(draft.text, method, draft.checks, tuple(self._drafts))

    def _read(self) -> Worded:
        return Worded(self._claim.evidence, "extracted", drafts=tuple(self._drafts))

    def _is_late(self) -> bool:
        return self._budget.past(self._deadline_ms)

    def _should_stop(self) -> bool:
        return self._budget.cancelled() or self._is_late()
