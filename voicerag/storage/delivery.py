"""Handing stored requests to the operator's command, URL or services, at least once each."""

import hashlib
import json
import logging
import os
import shlex
import signal
import subprocess
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path

from voicerag.errors import VoiceragError
from voicerag.settings.requests import RequestSettings
from voicerag.storage.notification import notify
from voicerag.storage.requests import LASTING_FAILURE_TRIES, Request, RequestStore
from voicerag.storage.webhook import post

_NOWHERE_TO_GO = (
    "Callers' messages and requests have nowhere to go, so nobody is told of them (%d waiting). "
    "Set notify under [requests], or watch the operator's page or `voicerag requests`."
)
_CLAIM_MARGIN_S = 5
# On stopping: how long tries may still begin, and how long the last of them may then go on.
_STOP_BEGINNING_S = 2
_STOP_ENDING_S = 10

log = logging.getLogger(__name__)


def deliver_due(
    store: RequestStore,
    settings: RequestSettings,
    folder: Path,
    *,
    backs_off: bool = False,
    should_stop: Callable[[int], bool] = lambda failures: False,
) -> int:
    """Try each waiting request once, and return how many failed.

    With `backs_off`, those that failed lately are passed over.
    """
    started_s, failures = time.time(), 0
    while not should_stop(failures):
        until_s = time.time() + settings.timeout_s * (1 + len(settings.notify)) + _CLAIM_MARGIN_S
        if not (request := store.claim(started_s, until_s, backs_off=backs_off)):
            break
        error = _send(store, settings, folder, request)
        tries = store.settle(request, error, max(time.time(), started_s + 0.001), settings.retry_s)
        if error:
            failures += 1
            level = logging.ERROR if tries >= LASTING_FAILURE_TRIES else logging.WARNING
            message = "Request %s is stored but not delivered: %s (try %d)."
            log.log(level, message, request.id, error, tries)
    return failures


def warn_of_stranded(store: RequestStore, folder: Path) -> None:
    for old_path, count in store.stranded().items():
        log.warning(
            "Requests that nobody was sent (%d) wait for another folder, last seen at %s. "
            "If this one replaces it, run: voicerag requests %s",
            count,
            old_path,
            shlex.join(["--kb", str(folder), "--adopt", str(old_path)]),
        )


def _send(
    store: RequestStore, settings: RequestSettings, folder: Path, request: Request
) -> str | None:
    """What went wrong, if anything. One destination that fails makes no other get it again."""
    line = f"{json.dumps(asdict(request))}\n".encode()
    urls = [url.get_secret_value() for url in settings.notify]
    senders = {url: partial(notify, url, request, store.settings) for url in urls}
    if settings.url:
        url = settings.url.get_secret_value()
        senders["url"] = partial(post, url, line, request.id, settings.timeout_s)
    if settings.command:
        senders["command"] = partial(_run, settings, folder, line)
    reached, errors = store.reached(request), []
    for destination, send in senders.items():
        mark = hashlib.sha256(f"{request.id} {destination}".encode()).hexdigest()[:8]
        if mark in reached:
            continue
        if error := send():
            errors.append(error)
        else:
            store.reached(request, f"{mark} ")
    return "; ".join(errors) or None


def _run(settings: RequestSettings, folder: Path, line: bytes) -> str | None:
    """The caller's words travel only on standard input."""
    try:
        process = subprocess.Popen(
            settings.command,
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            start_new_session=True,
        )
    except OSError as error:
        return f"{settings.command[0]} could not be started ({error.strerror})"
    with process:
        try:
            process.communicate(line, settings.timeout_s)
        except subprocess.TimeoutExpired:
            if hasattr(os, "killpg"):
                os.killpg(process.pid, signal.SIGKILL)  # Its children too.
            process.kill()
            return f"the command took longer than {settings.timeout_s:g} s"
    return f"the command exited with status {process.returncode}" if process.returncode else None


class RequestDeliverer:
    """Delivers on its own thread: at the start, when woken, and every `retry_s`."""

    def __init__(self, store: RequestStore, settings: RequestSettings, folder: Path) -> None:
        self._store, self._settings, self._folder = store, settings, folder
        self._woken, self._closing, self._stopped = (threading.Event() for _ in range(3))
        self._thread = threading.Thread(target=self._work, name="delivery", daemon=True)
        self._thread.start()

    def wake(self) -> None:
        self._woken.set()

    def close(self) -> None:
        """Waits for new requests to be tried, but gives up at the first failure."""
        self._closing.set()
        self._woken.set()
        if not self._stopped.is_set():
            self._thread.join()

    def stop(self) -> None:
        """Like `close`, but within seconds. What is left is sent after the next start."""
        self._closing.set()
        self._woken.set()
        self._thread.join(_STOP_BEGINNING_S)
        self._stopped.set()
        self._thread.join(_STOP_ENDING_S)

    def _should_stop(self, failures: int) -> bool:
        return self._stopped.is_set() or (failures > 0 and self._closing.is_set())

    def _work(self) -> None:
        with suppress(VoiceragError):  # The first delivery reports it.
            warn_of_stranded(self._store, self._folder)
        # A restart is how a corrected destination arrives, so at first everything is tried.
        backs_off, waiting = False, -1 if self._store.settings.takes_requests else 0
        while True:
            is_last, failed = self._closing.is_set(), 0
            try:
                if self._settings.has_destination:
                    failed = deliver_due(
                        self._store,
                        self._settings,
                        self._folder,
                        backs_off=backs_off,
                        should_stop=self._should_stop,
                    )
                else:
                    before, waiting = waiting, self._store.counts()["unsent"]
                    if waiting > before:
                        log.warning(_NOWHERE_TO_GO, waiting)
            except VoiceragError as error:
                failed = 1
                log.warning("%s", error)
            if is_last or self._should_stop(failed):
                return
            backs_off = True
            self._woken.wait(self._settings.retry_s)
            self._woken.clear()
