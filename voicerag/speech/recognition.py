"""Streaming recognition: audio in, partial and final text out, whatever the engine."""

from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from voicerag.audio import Samples
from voicerag.budget import Budget
from voicerag.inference.runtimes import loaded_once, prepare_runtimes
from voicerag.models.integrity import loading
from voicerag.models.local import recogniser_kind
from voicerag.models.store import model_path
from voicerag.settings.models import ModelSettings
from voicerag.speech.activity import Silero, load_silero
from voicerag.speech.transcript import Bias, Transcript, no_bias

if TYPE_CHECKING:
    from voicerag.speech.whisper import Whisper


class Stream(Protocol):
    """One utterance. One thread may feed it while another waits for its transcript."""

    def feed(self, samples: Samples) -> None:
        """Add audio at HEARING_RATE. It never waits for a model."""

    def partial(self) -> str:
        """The latest guess, at once."""

    def transcript(self, budget: Budget | None = None) -> Transcript:
        """Of all the audio fed so far. More may be fed after."""

    def close(self) -> None:
        """Stop working in the background."""


class Recogniser(Protocol):
    def stream(self, *, partials: bool = True, prompt: str = "", bias: Bias = no_bias) -> Stream:
        """`prompt` holds words like those expected. An engine may ignore it, or the bias."""


def load_recogniser(settings: ModelSettings) -> Recogniser:
    folder = model_path("recogniser", settings)
    if (kind := recogniser_kind(folder)) == "vosk":
        with loading(folder):
            return _vosk_at(folder)
    silero, second = load_silero(settings), None
    if kind == "parakeet":
        with loading(folder):
            return _parakeet_at(folder, settings.threads, silero)
    if (second_folder := model_path("second_recogniser", settings)) != folder:
        with loading(second_folder):
            second = _whisper_at(second_folder, settings.threads, silero, None)
    with loading(folder):
        return _whisper_at(folder, settings.threads, silero, second)


@loaded_once
def _parakeet_at(folder: Path, threads: int, silero: Silero) -> Recogniser:
    from voicerag.speech.parakeet import Parakeet

    return Parakeet(folder, threads, silero)


@loaded_once
def _vosk_at(folder: Path) -> Recogniser:
    from voicerag.speech.vosk import Vosk

    return Vosk(folder)


@loaded_once
def _whisper_at(folder: Path, threads: int, silero: Silero, second: "Whisper | None") -> "Whisper":
    prepare_runtimes()
    from voicerag.speech.whisper import Whisper

    return Whisper(folder, threads, silero, second)
