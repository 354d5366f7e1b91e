"""The replies waiting for the speaker: played in order, paused, resumed or dropped."""

import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from voicerag.audio import SPEAKING_RATE, Samples
from voicerag.audio.resampling import silence
from voicerag.budget import Job, Priority

_AUDIBLE = 0.004
_FADE_SAMPLES = SPEAKING_RATE // 100
# The caller was talking over the last of it, so a paused reply goes back a little.
_REWIND_SAMPLES = SPEAKING_RATE // 8
# Time for the model passes that are under way to end, and for the longest clause to be made.
_RUNNING_OUT_SAMPLES = 3 * SPEAKING_RATE


@dataclass(eq=False)
class Playback:
    """One reply. Its audio may still be growing while its start plays."""

    on_finished: Callable[["Playback"], None] = lambda playback: None
    texts: tuple[str, ...] = ()
    """The reply as spoken and as written, to compare with what may be its echo."""
    clauses: list[tuple[str, int]] = field(default_factory=list)
    """The text of each, and its length in samples."""
    audio: Samples = field(default_factory=lambda: silence(0))
    complete: bool = False
    position: int = 0
    played_samples: int = 0
    """The furthest position reached, since a pause rewinds."""
    gap_samples: int = 0
    """Silence that was played in the middle of it, for want of audio."""
    audible_at_s: float | None = None
    interrupted: bool = False
    echoes: int = 0
    """How often it was paused by what proved to be its own echo."""
    false_barge_ins: int = 0
    """How often it was paused on a mere suspicion of speech."""
    job: Job = field(default_factory=Job)
    """The making of its audio."""

    def add(self, text: str, audio: Samples) -> None:
        self.clauses.append((text, len(audio)))
        self.audio = np.concatenate([self.audio, audio])
        self.update_priority()

    def update_priority(self) -> None:
        """Once it has begun, its next clause goes before every turn or after them all."""
        if len(self.audio):
            is_running_out = len(self.audio) - self.position < _RUNNING_OUT_SAMPLES
            self.job.priority = Priority.PLAYING if is_running_out else Priority.BACKGROUND

    @property
    def played_text(self) -> str:
        """The voice gives no word timings, so a cut clause's words count as equally long."""
        played, left = [], self.played_samples
        for text, length in self.clauses:
            words = text.split()
            played += words[: len(words) * max(left, 0) // length]
            left -= length
        return " ".join(played)

    @property
    def played_share(self) -> float:
        """From 0 to 1, by words."""
        return len(self.played_text.split()) / max(1, len("".join(self.texts[:1]).split()))

    @property
    def is_over(self) -> bool:
        return self.complete and self.position >= len(self.audio)

    def ends_within(self, duration_s: float) -> bool:
        return self.complete and len(self.audio) - self.position <= duration_s * SPEAKING_RATE


class Player:
    """`pull` belongs to the audio callback; the lock is never held for more than a copy."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._queue: deque[Playback] = deque()
        self._finished: list[Playback] = []
        self._faded_out = False
        self.paused = False
        self.device_latency_s = 0.0
        """The delay of the input and output devices together; voice to voice includes it."""
        self.sounded_until_s = float("-inf")
        self.latest: Playback | None = None
        """The reply that was last audible."""

    @property
    def current(self) -> Playback | None:
        with self._lock:
            return self._queue[0] if self._queue else None

    @property
    def ready_samples(self) -> int:
        """How much speech `pull` could give now."""
        reply = self.current
        return len(reply.audio) - reply.position if reply and not self.paused else 0

    def enqueue(self, playback: Playback) -> None:
        with self._lock:
            self._queue.append(playback)

    def interrupt(self) -> None:
        with self._lock:
            for playback in self._queue:
                playback.interrupted = not playback.is_over
            self._finished += self._queue
            self._queue.clear()
            self._faded_out = self.paused = False

    def take_finished(self) -> list[Playback]:
        with self._lock:
            while self._queue and self._queue[0].is_over:
                self._finished.append(self._queue.popleft())
            finished, self._finished = self._finished, []
        return finished

    def pull(self, count: int) -> Samples:
        block = silence(count)
        with self._lock:
            if self._queue:
                self._fill(block, self._queue[0])
        return block

    def _fill(self, block: Samples, playback: Playback) -> None:
        pausing = self.paused
        if pausing and (self._faded_out or not playback.position):
            return
        wanted = min(len(block), _FADE_SAMPLES) if pausing else len(block)
        piece = playback.audio[playback.position : playback.position + wanted]
        block[: len(piece)] = piece
        if pausing:
            block[: len(piece)] *= np.linspace(1, 0, len(piece))
            playback.position = max(0, playback.position - _REWIND_SAMPLES)
        else:
            if self._faded_out:
                fade_in = block[:_FADE_SAMPLES]
                fade_in *= np.linspace(0, 1, len(fade_in))
            if playback.position and not playback.complete:
                playback.gap_samples += len(block) - len(piece)
            playback.position += len(piece)
            playback.played_samples = max(playback.played_samples, playback.position)
            playback.update_priority()
        self._faded_out = pausing
        self._note_sound(block, playback)
        if playback.is_over:
            self._finished.append(self._queue.popleft())

    def _note_sound(self, block: Samples, playback: Playback) -> None:
        audible = np.flatnonzero(np.abs(block) > _AUDIBLE)
        if not audible.size:
            return
        now_s = self._clock()
        self.latest = playback
        self.sounded_until_s = now_s + int(audible[-1]) / SPEAKING_RATE
        if playback.audible_at_s is None:
            playback.audible_at_s = now_s + int(audible[0]) / SPEAKING_RATE
