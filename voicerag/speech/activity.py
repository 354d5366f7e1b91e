"""Voice activity: how likely a frame of audio is to hold speech."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from voicerag.audio import HEARING_RATE, Samples
from voicerag.inference.runtimes import loaded_once, onnx_session
from voicerag.models.integrity import loading
from voicerag.models.store import model_path
from voicerag.settings.models import ModelSettings
from voicerag.speech.pcm import to_pcm

_SPEECH_PROBABILITY = 0.5
# Silero reads each frame after the end of the one before.
_CONTEXT_SAMPLES = 64
_STATE_SHAPE = (1, 1, 128)


class Detector(Protocol):
    """It remembers the frames before, so each stream needs its own."""

    frame_samples: int

    def probability(self, frame: Samples) -> float:
        """From 0 to 1, for exactly `frame_samples` samples at HEARING_RATE."""


class Silero:
    """The model, which holds no state, so that every caller's detector can run it at once."""

    def __init__(self, folder: Path) -> None:
        # A frame is too little work to share between threads.
        self._session = onnx_session(folder / "model.onnx", threads=1)

    def detector(self) -> "SileroDetector":
        return SileroDetector(self._session)

    def holds_speech(self, samples: Samples, least_s: float = 0.06) -> bool:
        """Whether a clip has this much speech in all. It stops as soon as it finds that."""
        detector = self.detector()
        size = detector.frame_samples
        speech_frames = 0
        for end in range(size, len(samples) + 1, size):
            speech_frames += detector.probability(samples[end - size : end]) > _SPEECH_PROBABILITY
            if speech_frames * size >= least_s * HEARING_RATE:
                return True
        return False


class SileroDetector:
    frame_samples = 512

    def __init__(self, session: Any) -> None:
        self._session = session
        self._window: Samples = np.zeros(_CONTEXT_SAMPLES, np.float32)
        self._hidden = self._cell = np.zeros(_STATE_SHAPE, np.float32)

    def probability(self, frame: Samples) -> float:
        self._window = np.concatenate((self._window[-_CONTEXT_SAMPLES:], frame), dtype=np.float32)
        [probability], self._hidden, self._cell = self._session.run(
            ["speech_probs", "hn", "cn"],
            {"input": self._window[None], "h": self._hidden, "c": self._cell},
        )
        return float(probability)


class WebRtcDetector:
    """Cheaper than Silero, but it says only yes or no, and takes most loud sounds for speech."""

    frame_samples = 480

    def __init__(self) -> None:
        import webrtcvad

        self._model = webrtcvad.Vad(mode=3)

    def probability(self, frame: Samples) -> float:
        return float(self._model.is_speech(to_pcm(frame).tobytes(), HEARING_RATE))


def load_detectors(settings: ModelSettings) -> Callable[[], Detector]:
    return WebRtcDetector if settings.detector == "webrtc" else load_silero(settings).detector


# Keyed by the settings too, so that a caller's arrival does not look on disk again.
@loaded_once
def load_silero(settings: ModelSettings) -> Silero:
    with loading(folder := model_path("detector", settings)):
        return _silero_at(folder)


_silero_at = loaded_once(Silero)
