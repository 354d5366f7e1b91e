"""Readiness, status and the watchdog, as sd_notify(3) describes them."""

import logging
import os
import socket
import time
from collections.abc import Callable

log = logging.getLogger(__name__)


class Systemd:
    """Does nothing unless the service manager has given us its socket."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        address = os.environ.get("NOTIFY_SOCKET", "")
        self._address = f"\0{address[1:]}" if address.startswith("@") else address
        self._clock = clock
        self._fed_at_s = -float("inf")
        self._is_ready = False
        self._status = ""
        self._has_failed = False

    def alive(self) -> None:
        """Call while audio flows: the first call says ready, and each second feeds the watchdog."""
        self._is_ready = self._is_ready or self._send("READY=1")
        if self._clock() - self._fed_at_s >= 1 and self._send("WATCHDOG=1"):
            self._fed_at_s = self._clock()

    def status(self, text: str) -> None:
        # A line break would start another instruction.
        if text != self._status and self._send(f"STATUS={' '.join(text.split())}"):
            self._status = text

    def stopping(self) -> None:
        self._send("STOPPING=1")

    def _send(self, message: str) -> bool:
        if not self._address:
            return True
        try:
            with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
                channel.setblocking(False)
                channel.sendto(message.encode(), self._address)
        except OSError as error:
            if not self._has_failed:
                log.warning("Cannot notify systemd: %s", error)
            self._has_failed = True
            return False
        return True
