"""The work on a reply that starts at a pause. It has no side effect, so it can be thrown away."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from voicerag.budget import Budget, Job, Priority
from voicerag.dialog.conversation import Dialog, Prepared
from voicerag.inference.interfaces import LanguageModel
from voicerag.inference.model_queue import running
from voicerag.live.continuation import continued, is_lookup
from voicerag.live.turn_model import chance_of_end
from voicerag.live.workers import Result
from voicerag.speech.background import log_failure
from voicerag.speech.recognition import Stream
from voicerag.speech.synthesis import Voice
from voicerag.speech.transcript import Transcript


class SpeculativeReply:
    """Each pause begins a new one, and more speech cancels it."""

    def __init__(self, clock: Callable[[], float], *, timed: bool) -> None:
        self._clock = clock
        self._timed = timed
        self._cancelled = False
        self._read: set[Future[Any]] = set()
        self._job = Job(Priority.SPECULATIVE)
        self.stages = Budget(cancelled=lambda: self._cancelled, job=self._job)
        self.worked_s = 0.0
        self.transcript: Future[Transcript] | None = None
        self.prepared: Future[Prepared] | None = None
        self.wait_s: float | None = None
        self.is_turn = True
        self.follows = ""
        """A question that the caller may only have paused in."""
        self.chance_of_end: Future[float] | None = None

    @property
    def is_due(self) -> bool:
        """Whether the turn is over, so that the caller is waiting for this work."""
        return self._job.priority is Priority.FINISHED

    @is_due.setter
    def is_due(self, is_due: bool) -> None:
        self._job.priority = Priority.FINISHED if is_due else Priority.SPECULATIVE

    def recognise(self, stream: Stream) -> Transcript:
        started_s = self._clock()
        with running(self._job), self.stages.stage("recognition"):
            heard = stream.transcript(self.stages)
        self.worked_s += self._clock() - started_s
        return heard

    def judge_end(self, heard: str, llm: LanguageModel) -> float:
        started_s = self._clock()
        with running(self._job), self.stages.stage("turn_model"):
            chance = chance_of_end(heard, llm, self.stages)
        self.worked_s += self._clock() - started_s
        return chance

    def prepare(
        self,
        heard: Transcript,
        dialog: Dialog,
        rephrase: Callable[[str], str],
        voice: Voice | None,
        played: str | None,
    ) -> Prepared:
        started_s = self._clock()
        budget = Budget(timed=self._timed, cancelled=self.stages.cancelled, job=self._job)
        budget.raise_if_cancelled()
        with running(self._job):
            prepared = dialog.prepare_spoken(heard, budget, played, rephrase)
            if self.follows and is_lookup(prepared.turn):
                whole = Transcript(continued(self.follows, prepared.turn.heard))
                prepared = dialog.prepare_spoken(whole, budget, played, rephrase)
            if voice:
                # The opening clause stays in the voice's cache, so speech can begin on commit.
                with self.stages.stage("synthesis"):
                    spoken = prepared.turn.spoken
                    next(voice.captioned_clauses(spoken, prepared.prosody, budget), None)
        self.worked_s += self._clock() - started_s
        return prepared

    def read(self, future: Future[Result]) -> Result:
        self._read.add(future)
        return future.result()

    def cancel(self) -> None:
        """A failure in work that is thrown away is logged, but needs no apology."""
        self._cancelled = True
        for future in (self.transcript, self.chance_of_end, self.prepared):
            if future and future not in self._read:
                future.add_done_callback(log_failure)
