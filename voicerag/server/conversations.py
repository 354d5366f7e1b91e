"""Typed conversations, which outlive their connections: for HTTP and Wyoming."""

import asyncio
import logging
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from voicerag.budget import Budget
from voicerag.dialog.conversation import Dialog, Prepared, check_question
from voicerag.inference.model_queue import ModelBusy, running
from voicerag.live.replies import APOLOGY
from voicerag.server.admission import Lines, Refused, all_lines_busy, too_many_requests
from voicerag.server.metrics import Channel
from voicerag.server.options import Limits
from voicerag.speech.background import log_failure
from voicerag.transports.connection import Ending
from voicerag.turn import Turn

log = logging.getLogger(__name__)


@dataclass
class _Kept:
    dialog: Dialog
    address: str
    used_at_s: float


class Conversations:
    """Kept by a key for a while. Used only on the event loop, but for `commit`."""

    def __init__(self, limits: Limits, clock: Callable[[], float]) -> None:
        self._limits, self._clock = limits, clock
        self._kept: dict[str, _Kept] = {}
        # The one thread that changes these dialogs. The event loop must not wait for the disk.
        self._writer = ThreadPoolExecutor(1, "voicerag-typed")

    def find(self, key: str) -> Dialog | None:
        self.expire()
        return self._kept[key].dialog if key in self._kept else None

    def keep(self, key: str, dialog: Dialog, address: str) -> None:
        self._kept.pop(key, None)
        self._kept[key] = _Kept(dialog, address, self._clock())
        if len(self._kept) > self._limits.conversations:
            # Whoever started the most loses their oldest, so a flood pushes out nobody else.
            [(greediest, _)] = Counter(kept.address for kept in self._kept.values()).most_common(1)
            self._drop(next(key for key, kept in self._kept.items() if kept.address == greediest))

    def expire(self) -> None:
        oldest_s = self._clock() - self._limits.conversation_idle_s
        for key in [key for key, kept in self._kept.items() if kept.used_at_s <= oldest_s]:
            self._drop(key)

    def commit(self, dialog: Dialog, prepared: Prepared) -> Turn:
        return self._writer.submit(dialog.commit, prepared).result()

    def end(self, dialog: Dialog) -> None:
        self._writer.submit(dialog.close).add_done_callback(log_failure)

    def close(self) -> None:
        for key in list(self._kept):
            self._drop(key)
        self._writer.shutdown()

    def _drop(self, key: str) -> None:
        self.end(self._kept.pop(key).dialog)


class QuestionQueue:
    """Answers typed questions one at a time, so that together they weigh as one caller.

    Addresses take turns: only the first question of each waits for the models.
    """

    def __init__(
        self,
        conversations: Conversations,
        lines: Lines,
        limits: Limits,
        report: Callable[[Channel, Turn], None],
    ) -> None:
        self._lines, self._limits, self._report = lines, limits, report
        self._conversations = conversations
        self._waiting: Counter[str] = Counter()
        self._locks: dict[str, asyncio.Lock] = {}
        self._models = asyncio.Lock()

    @property
    def is_empty(self) -> bool:
        return not self._waiting

    async def ask(self, dialog: Dialog, text: str, channel: Channel, address: str) -> Turn:
        check_question(text)
        self._lines.check_room()
        if self._waiting[address] >= self._limits.waiting_questions // 2:
            raise too_many_requests()
        if self._waiting.total() >= self._limits.waiting_questions:
            raise all_lines_busy()
        self._waiting[address] += 1
        try:
            async with self._locks.setdefault(address, asyncio.Lock()), self._models:
                return await asyncio.to_thread(self._answer, dialog, text, channel)
        except ModelBusy:
            raise all_lines_busy() from None
        except Exception as error:
            log.exception("A question by %s failed.", channel)
            raise Refused(Ending.ERROR, APOLOGY, 500) from error
        finally:
            self._waiting[address] -= 1
            if not self._waiting[address]:
                del self._waiting[address], self._locks[address]

    def _answer(self, dialog: Dialog, text: str, channel: Channel) -> Turn:
        with running((budget := Budget()).job):
            prepared = dialog.prepare(text, budget)
        turn = self._conversations.commit(dialog, prepared)
        self._report(channel, turn)
        return turn
