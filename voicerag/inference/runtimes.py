"""How the model runtimes share a few cores and stay off the network."""

import ctypes
import os
import platform
import sys
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import cache, wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from voicerag.budget import Cancelled

Arguments = ParamSpec("Arguments")
Model = TypeVar("Model")

_M_ARENA_MAX = -8
_LOWEST_PRIORITY = 19
_POLL_S = 0.005


def prepare_runtimes() -> None:
    """Call before importing CTranslate2, llama.cpp or ONNX Runtime, which read these on loading."""
    # A thread that spins waits for one that another process has pushed off its core, and a turn
    # then takes three times as long. On an idle machine, sleeping costs a turn no time.
    if "GOMP_SPINCOUNT" not in os.environ:
        os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    os.environ.setdefault("KMP_BLOCKTIME", "0")
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    if platform.libc_ver()[0] == "glibc" and "MALLOC_ARENA_MAX" not in os.environ:
        # Otherwise each model's thread keeps a heap of its own, as large as its busiest moment.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def onnx_session(path: Path, threads: int) -> Any:
    """A session whose idle threads sleep, and whose memory shrinks again after a long input."""
    prepare_runtimes()
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_cpu_mem_arena = False
    options.enable_mem_pattern = False
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


@dataclass(frozen=True)
class StoppableSession:
    """An ONNX session that leaves off at its next node when told to, and raises Cancelled."""

    session: Any
    should_stop: Callable[[], bool]

    def run(self, outputs: list[str] | None, feeds: Mapping[str, Any]) -> Any:
        from onnxruntime import RunOptions

        options = RunOptions()
        options.log_severity_level = 4  # It would log being stopped as an error.
        with ThreadPoolExecutor(1) as thread:
            run = thread.submit(self.session.run, outputs, feeds, options)
            while not wait([run], _POLL_S).done:
                options.terminate = options.terminate or self.should_stop()
        if options.terminate and run.exception():
            raise Cancelled
        return run.result()


def with_idle_threads(load: Callable[[], Model]) -> Model:
    """On Linux, the threads that the model starts run only on a core that nothing else wants."""

    def load_idly() -> Model:
        if sys.platform == "linux":
            os.nice(_LOWEST_PRIORITY)  # There it is this thread's alone, and new ones inherit it.
        return load()

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(load_idly).result()


def encodable(text: str) -> str:
    """Without the lone surrogates that undecodable arguments leave, which tokenisers reject."""
    return text.encode(errors="replace").decode()


def loaded_once(load: Callable[Arguments, Model]) -> Callable[Arguments, Model]:
    """Like `functools.cache`, but two threads that ask at once do not both load the model."""
    cached: Any = cache(load)
    lock = threading.Lock()

    @wraps(load)
    def shared(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Model:
        with lock:
            model: Model = cached(*arguments, **keywords)
            return model

    return shared
