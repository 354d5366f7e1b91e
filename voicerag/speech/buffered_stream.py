"""A stream over a model that only reads whole clips: it reads the utterance again as it grows."""

import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import suppress

import numpy as np

from voicerag.audio import HEARING_RATE, Samples
from voicerag.budget import Budget, Cancelled, Job, Priority
from voicerag.speech.background import log_failure
from voicerag.speech.transcript import Transcript

Transcribe = Callable[[Samples, Budget], Transcript]
"""Reads a clip. Once the budget is cancelled, the text is unwanted and it may give up."""

PARTIAL_EVERY_S = 0.5
# Before this there is little but the sound from ahead of the speech.
_FIRST_PARTIAL_S = 1
LONGEST_CLIP_S = 24
_CUT_WITHIN_LAST_S = 8
_QUIET_SAMPLES = HEARING_RATE // 10


class BufferedStream:
    """Partials are read by `guess` on `background`, if given. A transcript never waits for one."""

    def __init__(
        self, transcribe: Transcribe, guess: Transcribe, background: Executor | None
    ) -> None:
        self._transcribe, self._transcribe_partial = transcribe, guess
        self._background = background
        self._lock = threading.Lock()
        self._blocks: list[Samples] = [np.zeros(0, np.float32)]
        self._fed_samples = 0
        self._next_partial_at: float = _FIRST_PARTIAL_S * HEARING_RATE
        self._partial_job: Future[None] | None = None
        self._partial = ""
        # Goes up whenever partials under way stop being wanted.
        self._generation = 0
        self._finals_running = 0
        self._clips: dict[tuple[int, int], Transcript] = {}

    def feed(self, samples: Samples) -> None:
        with self._lock:
            self._blocks.append(samples.astype(np.float32))
            self._fed_samples += len(samples)
            busy = self._finals_running or (self._partial_job and not self._partial_job.done())
            if self._background and not busy and self._fed_samples >= self._next_partial_at:
                self._next_partial_at = self._fed_samples + PARTIAL_EVERY_S * HEARING_RATE
                self._partial_job = self._background.submit(self._guess, self._generation)
                self._partial_job.add_done_callback(log_failure)

    def partial(self) -> str:
        return self._partial

    def transcript(self, budget: Budget | None = None) -> Transcript:
        budget = budget or Budget()
        with self._lock:
            self._generation += 1
            self._finals_running += 1
            # If the caller goes on and this is cancelled, the partial that it cut short is owed.
            self._next_partial_at = max(self._fed_samples, _FIRST_PARTIAL_S * HEARING_RATE)
        try:
            heard = self._read(self._transcribe, budget)
            if not budget.cancelled():
                # The reply is prepared next, and a partial would compete with it.
                self._next_partial_at = self._fed_samples + PARTIAL_EVERY_S * HEARING_RATE
            self._partial = heard.text
            return heard
        finally:
            with self._lock:
                self._finals_running -= 1

    def close(self) -> None:
        with self._lock:
            self._generation += 1
            self._background = None

    def _guess(self, generation: int) -> None:
        budget = Budget(
            cancelled=lambda: generation != self._generation, job=Job(Priority.BACKGROUND)
        )
        with suppress(Cancelled), budget.stage("partial"):
            text = self._read(self._transcribe_partial, budget).text
            with self._lock:
                if text and generation == self._generation:
                    self._partial = text

    def _read(self, transcribe: Transcribe, budget: Budget) -> Transcript:
        with self._lock:
            audio = np.concatenate(self._blocks)
            self._blocks = [audio]
        clips = []
        for span in clip_spans(audio):
            if span not in self._clips and not budget.cancelled():
                heard = transcribe(audio[slice(*span)], budget)
                if not budget.cancelled():
                    self._clips[span] = heard
            if span not in self._clips:
                return Transcript()
            clips.append(self._clips[span])
        if len(clips) == 1:
            return clips[0]
        # Speech this long would take seconds to hear again, and is too much to ask for again.
        return Transcript(" ".join(clip.text for clip in clips if clip.text))


def clip_spans(audio: Samples) -> list[tuple[int, int]]:
    """Clips that a model can read, cut at quiet moments. More audio never moves an earlier cut."""
    spans = []
    start = 0
    while (limit := start + LONGEST_CLIP_S * HEARING_RATE) < len(audio):
        earliest = limit - _CUT_WITHIN_LAST_S * HEARING_RATE
        levels = audio[earliest:limit].reshape(-1, _QUIET_SAMPLES).std(axis=1)
        end = earliest + int(levels.argmin()) * _QUIET_SAMPLES + _QUIET_SAMPLES // 2
        spans.append((start, end))
        start = end
    return [*spans, (start, len(audio))]
