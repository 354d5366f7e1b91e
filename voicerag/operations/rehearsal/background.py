"""A rehearsal inside the server, on a thread that gives way to callers."""

import logging
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass

from voicerag.budget import Budget, Cancelled, Job, Priority
from voicerag.dialog.snapshot import Snapshot
from voicerag.engine import Engine
from voicerag.errors import VoiceragError
from voicerag.operations.rehearsal.approved import ApprovedFile
from voicerag.operations.rehearsal.figures import Probe
from voicerag.operations.rehearsal.plan import plan
from voicerag.turn import Turn

_PAUSE_S = 0.2

log = logging.getLogger(__name__)


@dataclass
class Row:
    """A row is stale once the settings or documents have changed since it was asked."""

    turn: Turn
    is_wrong: bool = False
    is_stale: bool = False


class Rehearsal:
    def __init__(self, engine: Engine, has_callers: Callable[[], bool]) -> None:
        self._engine, self._has_callers = engine, has_callers
        self.approved = ApprovedFile(engine.settings_path)
        self.probes, self.unnamed = dict[str, Probe](), list[Probe]()
        self.rows, self.queue, self.problem = dict[str, Row](), list[str](), ""
        self.lock, self._is_working = threading.RLock(), False
        self._snapshot: Snapshot | None = None

    def follow_changes(self) -> None:
        """Asks again what was marked, and what rested on a page that has gone."""
        with self.lock:
            if (now := self._engine.snapshot) is self._snapshot:
                return
            approved = self.approved.read()
            if not self._snapshot or now.index is not self._snapshot.index:
                self.probes, self.unnamed = plan(now.index, self._engine.models.embedder)
            self._snapshot, again = now, []
            for question, row in self.rows.items():
                row.is_stale = True
                if row.is_wrong or row.turn.source not in (None, *now.folder.paths):
                    again.append(question)
            self.ask([*again, *approved])

    def unasked(self) -> list[str]:
        stale = [question for question, row in self.rows.items() if row.is_stale]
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
            if not (row := self.rows.get(question)) or row.turn.reply != reply:
                raise VoiceragError("That reply has just changed. Read it again before marking it.")
            self.approved.mark(row.turn, is_right=bool(is_right))
            row.is_wrong = is_right is False
            self.ask([question] * row.is_stale)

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
                old = self.rows.get(question)
                is_wrong = bool(old and old.is_wrong and old.turn.reply == turn.reply)
                self.rows[question] = Row(turn, is_wrong)
                self.queue.remove(question)
