"""A replayer on a Dask worker, used as if it were here."""

import uuid
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from datetime import datetime
from typing import Any

from distributed import Client, KilledWorker, fire_and_forget, wait

from voicerag.archive import worker
from voicerag.archive.program import code_digest
from voicerag.archive.replayer import Step
from voicerag.archive.worker import WorkerLost

_POLL_S = 0.2
_PATIENCE_FOR_A_RESULT_S = 30


def task_key() -> str:
    """Dask puts tasks whose keys start alike in one group."""
    return f"voicerag-{uuid.uuid4().hex}"


class RemoteReplayer:
    """Its owner sets `is_gone`, which ends any call with `WorkerLost`."""

    def __init__(self, client: Client, address: str) -> None:
        self._client, self.address, self._run = client, address, uuid.uuid4().hex
        self.is_gone = False
        self.has_started = False

    def start(self, pickled_job: bytes) -> None:
        self._result(worker.start, pickled_job, code_digest())
        self.has_started = True

    def receive(self, chunk: bytes) -> None:
        self._result(worker.replay, "receive", (chunk,))

    def open(self, name: str, suffix: str) -> dict[str, str]:
        return dict(self._result(worker.replay, "open", (name, suffix)))

    def advance(self, now: datetime, for_s: float) -> Step:
        step: Step = self._result(worker.replay, "advance", (now, for_s))
        return step

    def reset(self) -> None:
        self._result(worker.replay, "reset", ())

    def finish(self) -> None:
        fire_and_forget(self._submit(worker.finish))

    def _submit(self, function: Callable[..., Any], *arguments: Any) -> Any:
        return self._client.submit(
            function, self._run, *arguments, workers=self.address, key=task_key()
        )

    def _result(self, function: Callable[..., Any], *arguments: Any) -> Any:
        future = self._submit(function, *arguments)
        try:
            result = self._awaited(future)
        except (KilledWorker, CancelledError) as error:
            raise WorkerLost from error
        finally:
            # At once, or the cluster would hold on to the audio until it is collected here.
            future.release()
        if isinstance(result, Exception):
            raise result
        return result

    def _awaited(self, future: Any) -> Any:
        # A task that is bound to a dead worker would wait for ever.
        while not self.is_gone:
            with suppress(TimeoutError):
                wait(future, timeout=_POLL_S)
                return future.result(timeout=_PATIENCE_FOR_A_RESULT_S)
        raise WorkerLost
