"""Taking the speaker's echo, and steady noise, out of what the microphone hears."""

from collections import deque

import numpy as np
from pywebrtc_audio import EchoCanceller, NoiseSuppressor

from voicerag.audio import HEARING_RATE, SPEAKING_RATE, Samples
from voicerag.audio.resampling import Framer, Resampler, loudness, silence

_FRAME_SAMPLES = HEARING_RATE // 100
_HELD_SAMPLES = 3 * _FRAME_SAMPLES
_RINGING_SAMPLES = 2 * HEARING_RATE
_WINDOW_SAMPLES = HEARING_RATE
_CUSHION_SAMPLES = HEARING_RATE * 20 // 1000
_TOLERATED_LAG_SAMPLES = HEARING_RATE * 60 // 1000
_HOPELESS_LAG_SAMPLES = HEARING_RATE * 200 // 1000
_MAX_BACKLOG_SAMPLES = 2 * HEARING_RATE
_BLOCK_SAMPLES = HEARING_RATE // 10
# In blocks of the speaker's sound: longer than any device's delay, and than the canceller needs.
_TRIAL_BLOCKS, _LEARNING_BLOCKS = 6, 120
_ROOM_BLOCKS = 30
_SOUNDING, _INAUDIBLE = 0.01, 0.001


class Reference:
    """What was played, handed out in step with the microphone.

    An echo can be cancelled only if its source is known first, and two devices neither start
    together nor tick alike. So a backlog that never drains is dropped: between replies if that
    can wait, because the canceller must then find the echo's delay again.
    """

    def __init__(self) -> None:
        self._backlog = silence(0)
        self._window_samples = 0
        self._least_backlog = 0

    def add(self, samples: Samples) -> None:
        self._backlog = np.concatenate([self._backlog, samples])[-_MAX_BACKLOG_SAMPLES:]

    def take(self, count: int) -> Samples:
        taken, self._backlog = self._backlog[:count], self._backlog[count:]
        self._least_backlog = min(self._least_backlog, len(self._backlog))
        self._window_samples += count
        if self._window_samples >= _WINDOW_SAMPLES:
            limit = _HOPELESS_LAG_SAMPLES if self._backlog.any() else _TOLERATED_LAG_SAMPLES
            if self._least_backlog > limit:
                self._backlog = self._backlog[self._least_backlog - _CUSHION_SAMPLES :]
            self._window_samples, self._least_backlog = 0, len(self._backlog)
        return (
            taken if len(taken) == count else np.concatenate([silence(count - len(taken)), taken])
        )


class Headset:
    """Notices that the microphone does not hear the speaker.

    The canceller takes 6 to 8 s of sound to find that out, and until then mutes the caller.
    """

    def __init__(self) -> None:
        self._near, self._far = Framer(_BLOCK_SAMPLES), Framer(_BLOCK_SAMPLES)
        self._levels: deque[float] = deque(maxlen=_TRIAL_BLOCKS)
        self._room: deque[float] = deque(maxlen=_ROOM_BLOCKS)
        self._blocks = 0
        self._is_found = False

    def needs_bypass(self, near: Samples, far: Samples) -> bool:
        if self._blocks >= _LEARNING_BLOCKS:
            return False
        for heard, played in zip(self._near.frames(near), self._far.frames(far), strict=True):
            self._room.append(level := loudness(heard))
            if loudness(played) > _SOUNDING:
                self._blocks += 1
                self._levels.append(level)
                is_quiet = max(self._levels) < max(2 * min(self._room), _INAUDIBLE)
                self._is_found |= is_quiet and self._blocks >= _TRIAL_BLOCKS
        return self._is_found


class EchoControl:
    """Not thread-safe: give it both sides from one thread, in the order they happened."""

    def __init__(self, *, suppress_noise: bool) -> None:
        self._canceller = EchoCanceller(HEARING_RATE)
        self._suppressor = NoiseSuppressor(HEARING_RATE, level=0) if suppress_noise else None
        self._resampler = Resampler(SPEAKING_RATE, HEARING_RATE, low_delay=True)
        self._reference, self._headset = Reference(), Headset()
        self._framer = Framer(_FRAME_SAMPLES)
        self._quiet_samples = _RINGING_SAMPLES

    def played(self, samples: Samples) -> None:
        """Everything sent to the speaker, silence too, at SPEAKING_RATE."""
        self._reference.add(self._resampler.process(samples))

    def clean(self, samples: Samples) -> Samples:
        """Works in frames of 10 ms, and keeps what is left over for the next call."""
        frames = self._framer.frames(samples)
        if not frames:
            return silence(0)
        near = np.concatenate(frames)
        far = self._reference.take(len(near))
        was_cancelling = self._quiet_samples < _RINGING_SAMPLES
        self._quiet_samples = 0 if far.any() else self._quiet_samples + len(far)
        is_bypassed = self._headset.needs_bypass(near, far)
        # Most of a kiosk's life is silence, in which the canceller would only burn CPU.
        if self._quiet_samples < _RINGING_SAMPLES:
            cancelled = self._canceller.process(near, far)
            near = near if is_bypassed else cancelled
        elif was_cancelling:
            # Or the bit of sound that it still holds would come out as the next reply starts.
            self._canceller.process(silence(_HELD_SAMPLES), silence(_HELD_SAMPLES))
        return self._suppressor.process(near) if self._suppressor else near
