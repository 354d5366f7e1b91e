"""How conversations share a model: in order of arrival, in a bounded queue."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from voicerag.budget import Cancelled, turn_is_cancelled
from voicerag.errors import VoiceragError

_POLL_S = 0.01


class ModelBusy(VoiceragError):
    """The model's queue is full; a later try may work."""


class ModelQueue:
    """Lets `slots` calls run at once, each on its caller's thread, and `max_waiting` wait."""

    def __init__(self, name: str, slots: int = 1, max_waiting: int = 32) -> None:
        self._name, self._slots, self._max_waiting = name, slots, max_waiting
        self._calls: list[object] = []
        self._changed = threading.Condition()

    @contextmanager
    def slot(self, should_stop: Callable[[], bool] = lambda: False) -> Iterator[None]:
        """Also a decorator. While waiting, a cancelled turn or `should_stop` raises Cancelled."""
        call = object()
        with self._changed:
            if len(self._calls) >= self._slots + self._max_waiting:
                raise ModelBusy(
                    f"The {self._name} is busy: {self._max_waiting} calls are already waiting for "
                    "it. Try again shortly, or hold fewer conversations at once."
                )
            self._calls.append(call)
        try:
            with self._changed:
                while call not in self._calls[: self._slots]:
                    if turn_is_cancelled() or should_stop():
                        raise Cancelled
                    # Cancelling only sets a flag, so it has to be polled.
                    self._changed.wait(_POLL_S)
            yield
        finally:
            with self._changed:
                self._calls.remove(call)
                self._changed.notify_all()
