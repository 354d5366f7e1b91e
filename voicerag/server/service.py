"""What all the callers of one server share."""

import re
import time
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import TypeVar

from voicerag.engine import Engine
from voicerag.live.pipeline import Pipeline
from voicerag.server.admission import Lines
from voicerag.server.conversations import Conversations, QuestionQueue
from voicerag.server.metrics import Channel, Metrics
from voicerag.server.options import ServerOptions
from voicerag.server.rate_limit import TokenBucket
from voicerag.speech.background import log_failure
from voicerag.transports.connection import Ending
from voicerag.turn import Turn

_Fact = TypeVar("_Fact")
_REMEMBERED_CALLS, _REMEMBERED_ADDRESSES = 1000, 10_000
_DIALLABLE = re.compile(r"\+?[0-9]{1,15}")
# ANONYMOUS, RESTRICTED, BLOCKED, UNKNOWN and UNAVAILABLE, spelt on a keypad.
_WITHHELD = ("+266696687", "+7378742833", "+2562533", "+8656696", "+86282452253")
_HUNG_S = 60


class Service:
    def __init__(
        self,
        engine: Engine,
        options: ServerOptions,
        report: Callable[[Turn], None],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.engine, self.options, self.limits, self.clock = engine, options, options.limits, clock
        self.metrics = Metrics(options.max_callers)
        failing = self.metrics.store_failing
        failing.labels("journal").set_function(lambda: "journal" in self.failing_stores)
        failing.labels("requests").set_function(lambda: "requests" in self.failing_stores)
        self.lines = Lines(options.max_callers, self.metrics)
        self.allowance_of = lru_cache(_REMEMBERED_ADDRESSES)(
            lambda address: TokenBucket(self.limits.requests, clock)
        )
        self.conversations = Conversations(self.limits, clock)
        self.questions = QuestionQueue(self.conversations, self.lines, self.limits, self.report)
        self.pipelines: set[Pipeline] = set()
        self.is_hurried = False
        """Calls are to end now, without finishing their replies."""
        self.endings: OrderedDict[str, Ending] = OrderedDict()
        """Why the latest phone calls ended, by their ids, for the exchange to ask."""
        self.callers_numbers: OrderedDict[str, str] = OrderedDict()
        """What the exchange has said of calls that are about to be connected, by their ids."""
        self._report = report
        # Of its own, so that a blocked standard output holds up no caller.
        self._reporter = ThreadPoolExecutor(1, "voicerag-report")

    @property
    def is_idle(self) -> bool:
        return self.questions.is_empty and not any(pipeline.busy for pipeline in self.pipelines)

    @property
    def is_hung(self) -> bool:
        return any(pipeline.stalled_s > _HUNG_S for pipeline in self.pipelines)

    @property
    def failing_stores(self) -> list[str]:
        stores = {"journal": self.engine.journal, "requests": self.engine.requests}
        return [name for name, store in stores.items() if store and store.is_failing]

    def check_stores(self) -> None:
        if journal := self.engine.journal:
            journal.expire()
            journal.check()
        if self.engine.settings.takes_requests:
            self.engine.requests.check()

    def report(self, channel: Channel, turn: Turn) -> None:
        """Once for each finished turn, from any thread."""
        self.metrics.count_turn(channel, turn)
        self._reporter.submit(self._report, turn).add_done_callback(log_failure)

    def count_refusal(self, reason: str) -> None:
        self.metrics.refusals.labels(reason).inc()

    def note_ending(self, call_id: str, ending: Ending) -> None:
        _remember(self.endings, call_id, ending)

    def note_callers_number(self, call_id: str, number: str) -> None:
        if is_diallable(number):
            _remember(self.callers_numbers, call_id, number)

    def close(self) -> None:
        self.conversations.close()
        self._reporter.shutdown()


def is_diallable(number: str) -> bool:
    """A number that is withheld comes as a word, as that word's keys, or as nothing."""
    return bool(_DIALLABLE.fullmatch(number)) and number not in _WITHHELD


def _remember(calls: OrderedDict[str, _Fact], call_id: str, fact: _Fact) -> None:
    calls[call_id] = fact
    calls.move_to_end(call_id)
    if len(calls) > _REMEMBERED_CALLS:
        calls.popitem(last=False)
