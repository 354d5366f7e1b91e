"""What a Dask worker runs. The scheduler imports this too, so it loads the models only on use."""

import pickle
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from voicerag.archive.program import code_digest
from voicerag.errors import VoiceragError

if TYPE_CHECKING:
    from voicerag.archive.replayer import Replayer

# A client that was killed never says that it has finished.
_FORGET_AFTER_S = 3600
_replayers: dict[str, tuple["Replayer", float]] = {}


class WorkerLost(Exception):
    """The worker died, or was restarted and has forgotten the run."""


def start(run: str, pickled_job: bytes, client_code: str) -> VoiceragError | None:
    """Errors are returned, here and below: Dask logs a raised one with the task's arguments."""
    from voicerag.archive.replayer import Replayer

    if client_code != code_digest():
        return VoiceragError("It has another version of voicerag. Install the same one everywhere.")
    for other, (_, used_s) in list(_replayers.items()):
        if time.monotonic() - used_s > _FORGET_AFTER_S:
            finish(other)
    try:
        _replayers[run] = Replayer(pickle.loads(pickled_job), warm=True), time.monotonic()
    except VoiceragError as error:
        return error
    return None


def replay(run: str, method: str, arguments: tuple[Any, ...]) -> Any:
    """Call a method of this run's `Replayer`."""
    if run not in _replayers:
        return WorkerLost()
    replayer, _ = _replayers[run]
    _replayers[run] = replayer, time.monotonic()
    try:
        return getattr(replayer, method)(*arguments)
    except VoiceragError as error:
        return error


def finish(run: str) -> None:
    with suppress(KeyError):
        _replayers.pop(run)[0].reset()
