"""One stretch of the caller's speech, pauses included."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from voicerag.audio import HEARING_RATE, Samples
from voicerag.audio.resampling import loudness
from voicerag.speech.recognition import Stream

# A detector still says "speech" a moment after it ends. Frames 30 dB under the peak are not.
_AUDIBLE_SHARE = 0.03
_OUTLASTING_S = 0.3
# Frames 34 dB under the peak add nothing to a transcript.
_HUSHED_SHARE = 0.02


@dataclass(frozen=True)
class Frame:
    samples: Samples
    ended_at_s: float
    over_reply: bool
    """The speaker was sounding, or its echo may not have died away."""
    stands_out: bool = False
    """It is much louder than the room has been, and no echo."""
    is_background: bool = False
    """It holds only other people's talk, which the recogniser should not take for the caller's."""

    @property
    def duration_s(self) -> float:
        return len(self.samples) / HEARING_RATE


class Utterance:
    def __init__(
        self, stream: Stream, pre_roll: Iterable[Frame], first: Frame, played: str | None
    ) -> None:
        self.stream = stream
        self.played = played
        """How much of the last reply the caller had heard when they began."""
        self.began_over_reply = first.over_reply
        self.speech_ended_at_s = first.ended_at_s
        self.hushed_s = 0.0
        """For how long there has been next to no sound. A noisy room never gets so quiet."""
        self.frames: list[tuple[Frame, bool]] = []
        """Each with whether it was voiced."""
        self._fed = 0
        self._peak = 0.0
        self._clear_speech_s = 0.0
        for frame in pre_roll:
            self.add(frame, voiced=False)

    def add(self, frame: Frame, *, voiced: bool) -> None:
        self.frames.append((frame, voiced))
        if not frame.is_background:
            # What passed for background before or between the caller's words may be their own.
            for unfed, _ in self.frames[self._fed :]:
                self.stream.feed(unfed.samples)
            self._fed = len(self.frames)
        level = loudness(frame.samples)
        is_hushed = level < self._peak * _HUSHED_SHARE
        self.hushed_s = self.hushed_s + frame.duration_s if is_hushed else 0.0
        if not voiced:
            return
        self._peak = max(self._peak, level)
        if level >= self._peak * _AUDIBLE_SHARE:
            self.speech_ended_at_s = frame.ended_at_s
        if not frame.over_reply:
            self._clear_speech_s += frame.duration_s

    @property
    def outlasted_reply(self) -> bool:
        return self._clear_speech_s >= _OUTLASTING_S

    def audio(self) -> Samples:
        return np.concatenate([frame.samples for frame, _ in self.frames])
