"""Replaying on a cluster's workers.

Each worker has one recording at a time, and a thread here that feeds it. So a recording and its
reply audio travel in pieces, and when a worker dies it is known which recording it had.
"""

import logging
import pickle
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable
from functools import partial
from queue import Empty, SimpleQueue
from typing import Self

from distributed import Client

from voicerag.archive.call import Call, Player
from voicerag.archive.job import Job
from voicerag.archive.listing import Source
from voicerag.archive.remote import RemoteReplayer, task_key
from voicerag.archive.worker import WorkerLost
from voicerag.bundled import install_hint
from voicerag.errors import VoiceragError

# Long beside a round trip, and short enough for progress and Ctrl-C.
_STEP_S = 2.0
_POLL_S = 0.2
_LOOK_FOR_WORKERS_EVERY_S = 1.0
_PATIENCE_FOR_WORKERS_S = 600
_TRIES_A_RECORDING = 2
_MOST_DEATHS_WHILE_LOADING = 3

log = logging.getLogger(__name__)


class Pool:
    """Workers may join and leave at any time. Only the feeding threads are not the caller's."""

    def __init__(self, client: Client, job: Job, player: Player, sources: Iterable[Source]) -> None:
        self._client, self._player, self._pickled_job = client, player, pickle.dumps(job)
        # The scheduler keeps statistics for ever on each group of tasks, and starts a new group
        # whenever the last is empty. This task keeps it from emptying.
        self._keeps_group = client.submit(int, key=task_key())
        self._waiting = deque(sources)
        self._reports: SimpleQueue[Callable[[], Call | None]] = SimpleQueue()
        self._feeders: dict[RemoteReplayer, threading.Thread] = {}
        self._unfit: dict[str, VoiceragError] = {}
        self._deaths: Counter[str] = Counter()
        self._deaths_while_loading = 0
        self._looked_at_s = -float("inf")
        self._empty_since_s: float | None = None
        self._closing = threading.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        for replayer in self._feeders:
            replayer.is_gone = True
        for replayer, thread in self._feeders.items():
            thread.join()
            if self._client.status == "running":
                replayer.finish()

    def poll(self) -> Call | None:
        """A call that has ended, if one does within a moment."""
        if time.monotonic() - self._looked_at_s > _LOOK_FOR_WORKERS_EVERY_S:
            self._follow_workers()
        try:
            report = self._reports.get(timeout=_POLL_S)
        except Empty:
            return None
        return report()

    def _follow_workers(self) -> None:
        try:
            addresses = set(self._client.nthreads())
        except Exception as error:  # Dask has several errors for a connection that has closed.
            raise VoiceragError(
                "The Dask scheduler has stopped answering. Start it, and run this again."
            ) from error
        self._looked_at_s = time.monotonic()
        for replayer in self._feeders:
            replayer.is_gone |= replayer.address not in addresses
        usable = addresses - self._unfit.keys()
        for address in usable - {replayer.address for replayer in self._feeders}:
            replayer = RemoteReplayer(self._client, address)
            thread = threading.Thread(target=self._feed, args=[replayer], daemon=True)
            self._feeders[replayer] = thread
            thread.start()
        if usable:
            self._empty_since_s = None
        elif addresses:
            raise self._unfit[min(addresses)]
        elif self._empty_since_s is None:
            self._empty_since_s = self._looked_at_s
            log.warning("The cluster has no workers. Waiting for one to join.")
        elif self._looked_at_s - self._empty_since_s > _PATIENCE_FOR_WORKERS_S:
            raise VoiceragError("No worker has joined. Start one with `dask worker ADDRESS`.")

    def _feed(self, replayer: RemoteReplayer) -> None:
        """On a thread of its own. It reports with a function for `poll` to call."""
        source = None
        try:
            replayer.start(self._pickled_job)
            while not replayer.is_gone:
                try:
                    source = self._waiting.popleft()
                except IndexError:  # One may yet come back from a worker that dies.
                    self._closing.wait(_POLL_S)
                    continue
                call, source = self._player.play(source, replayer, _STEP_S), None
                self._reports.put(partial(self._ended, call))
                replayer.reset()
            raise WorkerLost
        except BaseException as error:
            self._reports.put(partial(self._failed, replayer, source, error))

    def _ended(self, call: Call) -> Call:
        self._deaths_while_loading = 0
        return call

    def _failed(
        self, replayer: RemoteReplayer, source: Source | None, error: BaseException
    ) -> Call | None:
        # If it is the scheduler that has gone, no worker or recording is to blame.
        self._follow_workers()
        if not isinstance(error, WorkerLost) and replayer.has_started:
            raise error
        del self._feeders[replayer]
        if not isinstance(error, WorkerLost):
            self._leave_out(replayer.address, error)
        elif source:
            return self._lost(source)
        elif not replayer.has_started:
            self._deaths_while_loading += 1
            if self._deaths_while_loading >= _MOST_DEATHS_WHILE_LOADING + len(self._feeders):
                raise VoiceragError(
                    "Workers keep dying while they load the models. Each needs about 2 GB of "
                    "memory: start fewer, or raise their --memory-limit."
                )
        return None

    def _leave_out(self, address: str, error: BaseException) -> None:
        fix = f"On the scheduler and on every worker, {install_hint('cluster')}."
        reason = error if isinstance(error, VoiceragError) else f"{error!r}. {fix}"
        self._unfit[address] = VoiceragError(f"The worker {address} cannot replay. {reason}")
        self._follow_workers()
        log.warning("%s", self._unfit[address])

    def _lost(self, source: Source) -> Call | None:
        self._deaths[source.location] += 1
        if self._deaths[source.location] < _TRIES_A_RECORDING:
            log.warning("A worker died while replaying %s. Trying it again.", source.name)
            self._waiting.appendleft(source)
            return None
        problem = (
            f"{source.name} was skipped: {_TRIES_A_RECORDING} workers died while replaying it. "
            "Check their memory, or export it again."
        )
        return Call(source=source, problem=problem, is_final=False)
