"""What the work on one reply is handed: its priority, its cancellation and its deadlines."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import IntEnum


class Cancelled(Exception):
    """The reply is no longer wanted, as when the caller goes on speaking."""


class Priority(IntEnum):
    """A model call starts only while no more pressing job is being worked on."""

    PLAYING = 0
    """Speech for a reply that is about to run out of it."""
    FINISHED = 1
    """Someone is waiting for it."""
    SPECULATIVE = 2
    BACKGROUND = 3
    """Captions, and speech that is not needed yet."""


@dataclass(eq=False)
class Job:
    """Model calls that belong together. Its priority may change while one of them waits."""

    priority: Priority = Priority.FINISHED
    began_at_s: float = field(default_factory=time.perf_counter)


@dataclass
class Budget:
    """Without `timed`, deadlines never pass, so results do not depend on the machine."""

    timed: bool = False
    cancelled: Callable[[], bool] = lambda: False
    clock: Callable[[], float] = time.perf_counter
    timings_ms: dict[str, float] = field(default_factory=dict)
    job: Job = field(default_factory=Job)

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
        started_s = self.clock()
        try:
            yield
        finally:
            spent_ms = (self.clock() - started_s) * 1000
            self.timings_ms[name] = round(self.timings_ms.get(name, 0) + spent_ms, 1)
