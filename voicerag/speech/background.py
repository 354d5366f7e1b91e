"""Background work whose result nobody waits for."""

import logging
from concurrent.futures import Future
from typing import Any

from voicerag.budget import Cancelled

log = logging.getLogger(__name__)


def log_failure(future: Future[Any]) -> None:
    """For `add_done_callback`, since a future keeps its exception to itself."""
    if (error := future.exception()) and not isinstance(error, Cancelled):
        log.error("Background work failed: %s", error, exc_info=error)
