"""A Piper voice on ONNX Runtime."""

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import soxr
from piper import PiperConfig, PiperVoice, SynthesisConfig

from voicerag.audio import SPEAKING_RATE, Samples
from voicerag.errors import VoiceragError
from voicerag.inference.runtimes import StoppableSession, onnx_session

# Without noise the same text always gives the same audio.
_STEADY = SynthesisConfig(noise_scale=0, noise_w_scale=0, normalize_audio=False)
_PEAK_LEVEL = 0.6


class Piper:
    def __init__(self, path: Path, threads: int) -> None:
        try:
            self._config = PiperConfig.from_dict(json.loads(Path(f"{path}.json").read_bytes()))
            self._session = onnx_session(path, threads)
        except Exception as error:  # ONNX Runtime's errors share no narrower base.
            raise VoiceragError(
                f"{path} is not a Piper voice ({error}). Set models.voice to a voice's name, or "
                "to its .onnx file with the .onnx.json beside it."
            ) from error
        # One gain for the voice: levelling each clause would make the volume jump in a sentence.
        self._gain = _PEAK_LEVEL / float(
            np.abs(self._unlevelled("How are you?", 1, lambda: False)).max()
        )

    def synthesise(
        self, text: str, length_scale: float = 1, should_stop: Callable[[], bool] = lambda: False
    ) -> Samples:
        audio = self._unlevelled(text, length_scale, should_stop)
        levelled: Samples = np.clip(audio * self._gain, -1, 1)
        return levelled

    def _unlevelled(
        self, text: str, length_scale: float, should_stop: Callable[[], bool]
    ) -> Samples:
        voice = PiperVoice(StoppableSession(self._session, should_stop), self._config)
        # Piper reads [[...]] as phonemes, and eSpeak takes control characters as commands.
        plain = "".join(c if c.isprintable() and c not in "[]" else " " for c in text)
        paced = replace(_STEADY, length_scale=self._config.length_scale * length_scale)
        chunks = [chunk.audio_float_array for chunk in voice.synthesize(plain, paced)]
        audio: Samples = np.concatenate([np.zeros(0, np.float32), *chunks])
        if self._config.sample_rate != SPEAKING_RATE:
            audio = soxr.resample(audio, self._config.sample_rate, SPEAKING_RATE)
        return audio
