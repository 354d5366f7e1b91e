"""A rehearsal inside the server, on a thread that gives way to callers."""

import logging
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress

from voicerag.budget import Budget, Cancelled, Job, Priority
from voicerag.dialog.snapshot import Snapshot
from voicerag.engine import Engine
from voicerag.errors import VoiceragError
from voicerag.operations.rehearsal.approved import Marks
from voicerag.operations.rehearsal.figures import Probe
from voicerag.operations.rehearsal.plan import plan
from voicerag.turn import Turn

_PAUSE_S = 0.2

log = logging.getLogger(__name__)


class Rehearsal:
    def __init__(self, engine: Engine, has_callers: Callable[[], bool]) -> None:
        self._engine, self._has_callers = engine, has_callers
        self.marks = Marks(engine.settings_path)
        self.probes, self.unnamed = dict[str, Probe](), list[Probe]()
        self.rows, self.queue, self.problem = dict[str, Turn](), list[str](), ""
        # The rows that were asked before the settings or documents last changed.
        self._stale = set[str]()
        self.lock, self._is_working = threading.RLock(), False
        self._snapshot: Snapshot | None = None

    def follow_changes(self) -> None:
        """Asks again what was marked, and what rested on a page that has gone."""
        with self.lock:
            if (now := self._engine.snapshot) is self._snapshot:
                return
            marked = [*self.marks.wrong(), *self.marks.approved()]
            if not self._snapshot or now.index is not self._snapshot.index:
                self.probes, self.unnamed = plan(now.index, self._engine.models.embedder)
            self._snapshot, self._stale = now, set(self.rows)
            sources = (None, *now.folder.paths)
            orphaned = [asked for asked, turn in self.rows.items() if turn.source not in sources]
            self.ask([*orphaned, *marked])

    def unasked(self) -> list[str]:
        stale = [question for question in self.rows if question in self._stale]
        return [*(each for each in self.probes if each not in self.rows), *stale]

    def ask(self, questions: Iterable[str]) -> None:
        """Ahead of those that already wait."""
        with self.lock:
            self.queue, self.problem = list(dict.fromkeys([*questions, *self.queue])), ""
            if self.queue and not self._is_working:
                self._is_working = True
                threading.Thread(target=self._work, name="voicerag-rehearsal").start()

    def stop(self) -> None:
        with self.lock:
            self.queue = []

    def mark(self, question: str, reply: str, is_right: bool | None) -> None:
        """`reply` is the one that the operator read. None takes a mark back."""
        with self.lock:
            if not (turn := self.rows.get(question)) or turn.reply != reply:
                raise VoiceragError("That reply has just changed. Read it again before marking it.")
            self.marks.mark(turn, is_right=is_right)
            self.ask({question} & self._stale)

    def _work(self) -> None:
        while question := self._next():
            try:
                with suppress(Cancelled):
                    self._put(question)
            except Exception as error:
                log.warning("The rehearsal stopped. %s", error)
                self.stop()
                self.problem = f"The rehearsal stopped. {error}"

    def _next(self) -> str | None:
        with self.lock:
            self._is_working = bool(self.queue) and threading.main_thread().is_alive()
            return self.queue[0] if self._is_working else None

    def _put(self, question: str) -> None:
        """A call that comes in cancels the question, which stays in the queue."""
        if self._has_callers():
            time.sleep(_PAUSE_S)
            return
        budget = Budget(
            cancelled=lambda: self._has_callers() or question not in self.queue,
            job=Job(Priority.BACKGROUND),
        )
        snapshot = self._engine.snapshot
        turn = self._engine.trial().prepare(question, budget).turn
        with self.lock:
            if snapshot is self._engine.snapshot and not budget.cancelled():
                self.rows[question] = turn
                self._stale.discard(question)
                self.queue.remove(question)
