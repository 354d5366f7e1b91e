"""Telling the caller from a television, or other talk further off, by how loud each is.

A faint voice alone is a caller. It is background only if it runs on into or out of a much louder
one, and only until it stops.
"""

import math
from collections import deque
from collections.abc import Sequence

import numpy as np

# Levels are taken over about a syllable, so that a click is not loud.
_SYLLABLE_FRAMES = 3
_REMEMBERED_FRAMES = 250
# One word is no measure of a voice: a "Hi" can be 18 dB above the rest of its sentence.
_VOICE_S = 0.75
_INAUDIBLE = 0.0003
_FAINT_SHARE = 10 ** (-15 / 20)
# A caller may start softly, and may trail off for longer.
_LEAD_IN_S, _TRAILING_OFF_S = 1.5, 2.0
_GAP_S, _FORGOTTEN_AFTER_S = 1.0, 3.0
# The gate lies 8 dB above nine in ten of the background's frames.
_PERCENTILE, _MARGIN = 90, 10 ** (8 / 20)
# The soft ends of the caller's words lie under the gate too.
_HOLD_S = 0.35


class BackgroundTalk:
    """Like the turn detector, it is fed durations and never reads a clock."""

    def __init__(self) -> None:
        self._recent: deque[float] = deque(maxlen=_SYLLABLE_FRAMES)
        self._talk: deque[float] = deque(maxlen=_REMEMBERED_FRAMES)
        """The levels of the speech since the last gap; once `is_known`, of the background's."""
        self._silent_s = self._held_s = 0.0
        self._gate = 0.0

    @property
    def is_known(self) -> bool:
        return self._gate > 0

    def learn(self, level: float, duration_s: float, *, is_speech: bool) -> None:
        self._recent.append(level)
        level = _mean_level(self._recent)
        is_speech = is_speech and level > _INAUDIBLE
        self._silent_s = 0.0 if is_speech else self._silent_s + duration_s
        if self._silent_s > (_FORGOTTEN_AFTER_S if self.is_known else _GAP_S):
            self._talk.clear()
            self._gate = 0.0
        if not is_speech or (self.is_known and (self._held_s > 0 or level > self._gate)):
            return
        self._talk.append(level)
        if not self.is_known:
            if not (faint := _faint_run(list(self._talk), duration_s)):
                return
            self._talk = deque(faint, _REMEMBERED_FRAMES)
        self._gate = _MARGIN * float(np.percentile(self._talk, _PERCENTILE))

    def hides(self, level: float, duration_s: float) -> bool:
        """Whether a frame holds nothing but the background."""
        is_near = self.is_known and level > self._gate
        self._held_s = _HOLD_S if is_near else self._held_s - duration_s
        return self.is_known and self._held_s <= 0


def _mean_level(levels: Sequence[float]) -> float:
    return math.hypot(*levels) / math.sqrt(len(levels))


def _faint_run(talk: list[float], frame_s: float) -> list[float]:
    """The levels of faint talk that a loud voice has just cut into, or that has outlasted one."""
    voice, lead_in, tail = (round(s / frame_s) for s in (_VOICE_S, _LEAD_IN_S, _TRAILING_OFF_S))
    for faint, count, loud in (
        (talk[-voice - lead_in : -voice], lead_in, talk[-voice:]),
        (talk[-tail:], tail, talk[:-tail]),
    ):
        is_enough = len(faint) == count and len(loud) >= voice
        if is_enough and _mean_level(faint) < _mean_level(loud) * _FAINT_SHARE:
            return faint
    return []
