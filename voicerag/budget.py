"""How long the work on one reply may go on, and how long its stages took."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

_cancelled: ContextVar[Callable[[], bool]] = ContextVar("cancelled", default=lambda: False)


class Cancelled(Exception):
    """The reply is no longer wanted, as when the caller goes on speaking."""


def turn_is_cancelled() -> bool:
    """Of the budget whose stage this thread is in, so that no model call needs one passed."""
    return _cancelled.get()()


@dataclass
class Budget:
    """Without `timed`, deadlines never pass, so results do not depend on the machine."""

    timed: bool = False
    cancelled: Callable[[], bool] = lambda: False
    clock: Callable[[], float] = time.perf_counter
    timings_ms: dict[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._started_s = self.clock()

    def past(self, deadline_ms: float) -> bool:
        return self.timed and (self.clock() - self._started_s) * 1000 > deadline_ms

    def raise_if_cancelled(self) -> None:
        if self.cancelled():
            raise Cancelled

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        self.raise_if_cancelled()
        started_s, outer = self.clock(), _cancelled.set(self.cancelled)
        try:
            yield
        finally:
            _cancelled.reset(outer)
            spent_ms = (self.clock() - started_s) * 1000
            self.timings_ms[name] = round(self.timings_ms.get(name, 0) + spent_ms, 1)
