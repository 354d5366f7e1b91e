"""Runs `voicerag` as a process of its own and watches it from outside."""

import json
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import numpy as np
import soundfile

from tests.pulse import PATIENCE_S, wait_until
from voicerag.audio import SPEAKING_RATE
from voicerag.settings.models import ModelSettings
from voicerag.speech.synthesis import load_voice

# For tests that are not about the answers: most of a process's start is loading the large models.
SMALL_MODELS = 'models.judge = "flan-t5-base"\n'


class Notifications:
    """The service manager's end of the notification socket."""

    def __init__(self) -> None:
        self._folder = tempfile.mkdtemp(prefix="notify-")
        self.address = f"{self._folder}/socket"
        self._messages: list[str] = []
        self._socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self._socket.bind(self.address)
        self._socket.setblocking(False)
        self._lock = threading.Lock()
        self._closed = threading.Event()
        # The kernel queues only ten messages.
        self._reader = threading.Thread(target=self._keep_reading, daemon=True)
        self._reader.start()

    def received(self) -> list[str]:
        with self._lock:
            with suppress(BlockingIOError):
                while True:
                    self._messages.append(self._socket.recv(4096).decode())
            return list(self._messages)

    def _keep_reading(self) -> None:
        while not self._closed.wait(0.2):
            self.received()

    def close(self) -> None:
        self._closed.set()
        self._reader.join()
        self._socket.close()
        shutil.rmtree(self._folder)


class Running:
    """A command run with --json and no terminal. Its output goes to files in `folder`."""

    def __init__(self, folder: Path, environment: dict[str, str], *arguments: str | Path) -> None:
        self._records, self._log = folder / "records.jsonl", folder / "log.txt"
        with self._records.open("wb") as records, self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-m", "voicerag", *arguments, "--json"],
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=records,
                stderr=log,
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.wait()

    def records(self) -> list[dict[str, Any]]:
        *whole_lines, _ = self._records.read_text().split("\n")
        return [json.loads(line) for line in whole_lines]

    def log(self) -> str:
        return self._log.read_text()

    def wait_for(self, condition: Callable[[], object], what: str) -> None:
        def holds() -> object:
            if self._process.poll() is not None:
                raise RuntimeError(f"It ended while we waited for {what}:\n{self.log()}")
            return condition()

        wait_until(holds, lambda: f"{what}:\n{self.log()}\n{self.records()}")

    def stop(self, signal_number: int) -> int:
        self._process.send_signal(signal_number)
        return self._process.wait(PATIENCE_S)


def synthesise(text: str, path: Path, settings: ModelSettings) -> Path:
    speech = np.concatenate(list(load_voice(settings).clauses(text)))
    soundfile.write(path, speech, SPEAKING_RATE)
    return path
