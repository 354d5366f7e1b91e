"""How conversations share a model: the most pressing first, in a bounded queue."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from voicerag.budget import Budget, Cancelled, Job
from voicerag.errors import VoiceragError

_POLL_S = 0.01


class ModelBusy(VoiceragError):
    """The model's queue is full; a later try may work."""


# Of all the models together, since they share the same cores.
_running: list[Job] = []


@contextmanager
def running(job: Job) -> Iterator[None]:
    """Less pressing work waits for the whole block, and not only for its calls to one model."""
    _running.append(job)
    try:
        yield
    finally:
        _running.remove(job)


def is_outranked(job: Job) -> bool:
    return any(other.priority < job.priority for other in _running.copy())


class ModelQueue:
    """Lets `slots` calls run at once, each on its caller's thread, and `max_waiting` wait."""

    def __init__(self, name: str, slots: int = 1, max_waiting: int = 32) -> None:
        self._name, self._slots, self._max_waiting = name, slots, max_waiting
        self._calls: list[Job] = []
        self._waiting: list[Job] = []
        self._changed = threading.Condition()

    @contextmanager
    def slot(
        self, budget: Budget | None = None, should_stop: Callable[[], bool] = lambda: False
    ) -> Iterator[None]:
        """While waiting, a cancelled budget or `should_stop` raises Cancelled.

        A call without a budget, such as a quick embedding, waits only for its own model.
        """
        gives_way, budget = budget is not None, budget or Budget()
        job = budget.job
        with self._changed:
            if len(self._calls) >= self._slots + self._max_waiting:
                raise ModelBusy(
                    f"The {self._name} is busy: {self._max_waiting} calls are already waiting for "
                    "it. Try again shortly, or hold fewer conversations at once."
                )
            self._calls.append(job)
            self._waiting.append(job)
            try:
                while (gives_way and is_outranked(job)) or not self._is_next(job):
                    if budget.cancelled() or should_stop():
                        raise Cancelled
                    # Cancelling and changing a priority only set a flag, so they are polled.
                    self._changed.wait(_POLL_S)
            except BaseException:
                self._calls.remove(job)
                raise
            finally:
                self._waiting.remove(job)
        try:
            yield
        finally:
            with self._changed:
                self._calls.remove(job)
                self._changed.notify_all()

    def _is_next(self, job: Job) -> bool:
        free_slots = self._slots - (len(self._calls) - len(self._waiting))
        in_order = sorted(self._waiting, key=lambda other: (other.priority, other.began_at_s))
        return job in in_order[:free_slots]
