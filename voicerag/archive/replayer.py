"""The models' side of a replay: one recording at a time, a step at a time.

It is the same in the user's process and on a worker. It is handed the recording's bytes and hands
back all that it makes, so it needs no file, store or credential of the user's.
"""

import logging
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import IO

from voicerag.archive.job import Job
from voicerag.audio import Samples
from voicerag.audio.files import AudioFile, BadRecording
from voicerag.documents.folder import Folder
from voicerag.engine import Engine
from voicerag.errors import VoiceragError
from voicerag.storage.journal import Journal
from voicerag.storage.requests import Request
from voicerag.transports.file import play
from voicerag.transports.recording import Recording
from voicerag.turn import Turn

_MOST_AUDIO_BYTES_A_STEP = 2_000_000

log = logging.getLogger(__name__)


@dataclass
class Step:
    """What was made since the last step."""

    turns: list[Turn] = field(default_factory=list)
    requests: list[Request] = field(default_factory=list)
    utterances: list[tuple[Turn, Samples]] = field(default_factory=list)
    audio: bytearray = field(default_factory=bytearray)
    """Float samples in one piece: thousands of small arrays would fragment the client's heap."""
    share_read: float = 0
    duration_s: float = 0
    is_last: bool = False
    fault: BadRecording | None = None


class Replayer:
    """For each recording: `receive` its bytes, `open` it, `advance` to its end, and `reset`."""

    def __init__(self, job: Job, *, warm: bool = False) -> None:
        self._job, self._step, self._now = job, Step(), datetime.min
        self._resources = ExitStack()
        self._spool: IO[bytes] | None = None
        self._playing: Iterator[Turn | None] | None = None
        journal = _Utterances(lambda: self._step) if job.keeps_utterances else None
        self._engine = Engine(
            Path(),
            job.settings,
            folder=Folder(job.documents),
            journal=journal,
            clock=lambda: self._now,
            take_request=self._take,
        )
        # A model that is missing must stop the run, and not be blamed on each recording.
        _ = self._engine.models.recogniser, job.voiced and self._engine.models.voice
        if warm or job.realtime:
            self._engine.warm_up()

    def receive(self, chunk: bytes) -> None:
        try:
            self._spooled().write(chunk)
            self._spooled().flush()
        except OSError as error:
            raise VoiceragError(
                f"A recording cannot be copied to {tempfile.gettempdir()}: {error.strerror}. "
                "Make room there, or name another folder in TMPDIR."
            ) from error

    def open(self, name: str, suffix: str) -> dict[str, str]:
        """The recording's metadata."""
        job = self._job
        with _costing_only(name):
            self._file = AudioFile(self._spooled(), name, job.channel, job.raw, suffix)
        recording = Recording(self._add_audio) if job.voiced else None
        playing = play(self._engine, self._file, recording, job.realtime)
        self._playing = self._resources.enter_context(closing(playing))
        return self._file.tags

    def advance(self, now: datetime, for_s: float) -> Step:
        """Play for about `for_s` of the clock. `now` is the time in the call."""
        assert self._playing
        self._now, step, until_s = now, self._step, time.monotonic() + for_s
        try:
            with _costing_only(self._file.name):
                for turn in self._playing:
                    step.turns += filter(None, [turn])
                    if time.monotonic() > until_s or len(step.audio) > _MOST_AUDIO_BYTES_A_STEP:
                        break
                else:
                    step.is_last = True
        except BadRecording as error:
            step.fault, step.is_last = error, True
        step.share_read, step.duration_s = self._file.share_read, self._file.duration_s
        self._step = Step()
        return step

    def reset(self) -> None:
        self._resources.close()
        self._spool, self._playing, self._step = None, None, Step()

    def _spooled(self) -> IO[bytes]:
        # Most formats need seeking. Having no name, the file does not outlive a killed process.
        self._spool = self._spool or self._resources.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        return self._spool

    def _take(self, request: Request) -> None:
        self._step.requests.append(request)

    def _add_audio(self, samples: Samples) -> None:
        self._step.audio += samples.astype("<f4").tobytes()


@contextmanager
def _costing_only(name: str) -> Iterator[None]:
    """Whatever one file sets off must not end a run of thousands."""
    try:
        yield
    except VoiceragError:
        raise
    except Exception as error:
        log.exception("Replaying %s failed.", name)
        raise BadRecording(f"{name} was not answered in full: {error!r}") from error


class _Utterances(Journal):
    """Stands in for the user's journal, which may be on another machine."""

    def __init__(self, step: Callable[[], Step]) -> None:
        self._step = step

    def store(self, turn: Turn) -> None:
        pass

    def store_audio(self, turn: Turn, samples: Samples) -> None:
        self._step().utterances.append((turn, samples))
