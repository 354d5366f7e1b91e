"""Connecting to a Dask cluster, or starting one on this machine."""

import logging
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import TYPE_CHECKING

from voicerag.bundled import install_hint
from voicerag.errors import VoiceragError

if TYPE_CHECKING:
    from distributed import Client, LocalCluster

_CONNECT_TIMEOUT_S = 10
# A terminal sends Ctrl-C to the workers too, and it is the client that should stop them.
WORKER_PRELOADS = ["import signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\n"]


def require_dask() -> None:
    if find_spec("distributed") is None:
        raise VoiceragError(f"--workers and --scheduler need Dask: {install_hint('cluster')}.")


@contextmanager
def connect(workers: int | None, scheduler: str | None) -> Iterator["Client"]:
    from distributed import Client

    # Dask logs a lost worker at length, and the run says what became of it in a line.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    if scheduler:
        with _joined(scheduler) as client:
            yield client
    else:
        with _started(workers) as cluster, Client(cluster) as client:
            yield client


def _joined(scheduler: str) -> "Client":
    from distributed import Client

    try:
        return Client(scheduler, timeout=_CONNECT_TIMEOUT_S)
    except Exception as error:  # Dask's errors for a bad address share no narrower base.
        raise VoiceragError(
            f"No Dask scheduler answers at {scheduler} ({error}). Start one with "
            "`dask scheduler`, and give the address it prints, such as tcp://HOST:8786."
        ) from error


def _started(workers: int | None) -> "LocalCluster":
    from distributed import LocalCluster

    # A cluster that is interrupted in the seconds that it takes to start cannot be closed.
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        return LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            # Dask would take the models for a leak, and pause or kill the worker.
            memory_limit=0,
            # With a key made for this run, other users of the machine cannot connect.
            security=True,
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            silence_logs=logging.CRITICAL,
            preload=WORKER_PRELOADS,
        )
    finally:
        signal.signal(signal.SIGINT, handler)
