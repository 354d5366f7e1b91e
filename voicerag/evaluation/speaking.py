"""Typed cases made into synthetic speech and heard by the real recogniser."""

import subprocess
import zlib
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import jiwer
import numpy as np
import soundfile

from voicerag.audio import HEARING_RATE, SPEAKING_RATE, Samples
from voicerag.audio.phone_line import PHONE_RATE, phone_line
from voicerag.audio.resampling import resample, silence
from voicerag.dialog.conversation import Dialog
from voicerag.engine import Engine
from voicerag.errors import VoiceragError
from voicerag.settings.language import SpeechSettings
from voicerag.speech.spoken_form import spoken_form
from voicerag.speech.synthesis import load_voice
from voicerag.speech.transcript import Transcript
from voicerag.text.words import words

_MARGIN_SAMPLES = SPEAKING_RATE // 4
_FLITE_VOICES = ("awb", "rms", "slt")


def said_and_heard(
    text: str, engine: Engine, dialog: Dialog, *, phone: bool, caller: str | None = None
) -> Transcript:
    """`caller` is a Piper voice or one of Flite's. Without it, the assistant's own voice asks."""
    spoken = spoken_form(text, engine.settings.speech, engine.settings.country)
    if caller in _FLITE_VOICES:
        clauses = [_flite(spoken, caller)]
    else:
        models = engine.settings.models.model_copy(update={"voice": caller})
        clauses = list((load_voice(models) if caller else engine.models.voice).clauses(spoken))
    audio = np.concatenate([silence(_MARGIN_SAMPLES), *clauses, silence(_MARGIN_SAMPLES)])
    rate = SPEAKING_RATE
    if phone:
        audio, rate = phone_line(audio, rate, seed=zlib.crc32(text.encode())), PHONE_RATE
    prompt, bias = dialog.recognition_prompt, dialog.recognition_bias
    stream = engine.models.recogniser.stream(partials=False, prompt=prompt, bias=bias)
    with closing(stream):
        stream.feed(resample(audio, rate, HEARING_RATE))
        return stream.transcript()


def _flite(spoken: str, voice: str) -> Samples:
    with TemporaryDirectory() as folder:
        path = Path(folder, "said.wav")
        try:
            subprocess.run(["flite", "-voice", voice, "-t", spoken, "-o", path], check=True)
        except (OSError, subprocess.CalledProcessError) as error:
            raise VoiceragError(f"The voice {voice} needs the program flite: {error}") from error
        audio, rate = soundfile.read(path, dtype="float32")
    return resample(audio, rate, SPEAKING_RATE)


def word_errors(said: Sequence[str], heard: Sequence[str]) -> float:
    """The word error rate, with numbers spelled out and case and punctuation ignored."""

    def plain(texts: Sequence[str]) -> list[str]:
        return [" ".join(words(spoken_form(text, SpeechSettings()))) for text in texts]

    return float(jiwer.wer(plain(said), plain(heard)))
