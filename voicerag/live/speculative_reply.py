"""The work on a reply that starts at a pause. It has no side effect, so it can be thrown away."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import replace

from voicerag.budget import Budget
from voicerag.dialog.conversation import Dialog, Prepared
from voicerag.speech.recognition import Stream
from voicerag.speech.synthesis import Voice


class SpeculativeReply:
    """One generation of that work: each pause begins a new one, and more speech cancels it."""

    def __init__(self, clock: Callable[[], float], *, timed: bool) -> None:
        self._clock = clock
        self._timed = timed
        self._stages = Budget(cancelled=lambda: self.cancelled)
        self.cancelled = False
        self.worked_s = 0.0
        self.transcript: Future[str] | None = None
        self.prepared: Future[Prepared] | None = None
        self.wait_s: float | None = None
        self.is_turn = True

    @property
    def timings_ms(self) -> dict[str, float]:
        return self._stages.timings_ms

    def recognise(self, stream: Stream) -> str:
        with self._working(), self._stages.stage("recognition"):
            return stream.transcript()

    def prepare(
        self, heard: str, dialog: Dialog, rephrase: Callable[[str], str], voice: Voice | None
    ) -> Prepared:
        with self._working():
            budget = Budget(timed=self._timed, cancelled=lambda: self.cancelled)
            budget.raise_if_cancelled()
            prepared = dialog.prepare(rephrase(heard), budget)
            if voice:
                # The opening clause stays in the voice's cache, so speech can begin on commit.
                with self._stages.stage("synthesis"):
                    next(voice.clauses(prepared.turn.spoken), None)
            return replace(prepared, turn=replace(prepared.turn, heard=heard))

    @contextmanager
    def _working(self) -> Iterator[None]:
        started_s = self._clock()
        yield
        self.worked_s += self._clock() - started_s
