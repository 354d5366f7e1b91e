"""Where blocking work runs: on a thread of its own, or at once when results must repeat."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple, TypeVar

Result = TypeVar("Result")


class Worker:
    """Runs jobs one at a time, in order. Only the listening thread gives it any."""

    def __init__(
        self, name: str, wake: Callable[[], None], clock: Callable[[], float], *, threaded: bool
    ) -> None:
        self._pool = ThreadPoolExecutor(1, f"voicerag-{name}") if threaded else None
        self._wake = wake
        self._clock = clock
        self._watched: deque[Future[Any]] = deque()
        self.working_since_s: float | None = None

    def submit(self, job: Callable[[], Result]) -> Future[Result]:
        """The caller must read the result, or a failure would go unseen."""
        if self._pool:
            future = self._pool.submit(self._timed, job)
            future.add_done_callback(lambda _: self._wake())
            return future
        future = Future()
        try:
            future.set_result(job())
        except Exception as error:
            future.set_exception(error)
        return future

    def run(self, job: Callable[[], Result]) -> Future[Result]:
        """Like `submit`, but a failure comes out of `take_error`."""
        self._watched.append(future := self.submit(job))
        return future

    def take_error(self) -> Exception | None:
        while self._watched and self._watched[0].done():
            if isinstance(error := self._watched.popleft().exception(), Exception):
                return error
        return None

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown()

    def _timed(self, job: Callable[[], Result]) -> Result:
        self.working_since_s = self._clock()
        try:
            return job()
        finally:
            self.working_since_s = None


class Workers(NamedTuple):
    reply: Worker
    synthesis: Worker
    storage: Worker
    anticipation: Worker
