"""A simulated room for the conversation benchmarks: a synthetic caller, a speaker, a microphone."""

from collections.abc import Iterable
from itertools import product

import numpy as np

from scripts.callers import CORI
from voicerag.audio import HEARING_RATE, SPEAKING_RATE, Samples
from voicerag.audio.resampling import Resampler, resample, silence
from voicerag.live.pipeline import Pipeline
from voicerag.settings import Settings
from voicerag.speech.synthesis import load_voice
from voicerag.text.days import DAY_NAMES
from voicerag.transports.file import INPUT_STEP_SAMPLES, OUTPUT_STEP_SAMPLES, STEP_S

_HISS = 0.001
_OPENINGS = ("", "Hello, ", "Tell me, ")
_TOPICS = (
    "how long does a refill take?",
    "when will my blood test results be ready?",
    "how do I cancel an appointment?",
    "do you offer video visits?",
    "where can I park my car?",
    "which insurance do you accept?",
    "how much is a flu shot?",
    "can I order a pizza?",
    "how do I get a copy of my records?",
    "are you taking new patients?",
    *(f"what time do you open on {day.title()}?" for day in DAY_NAMES),
)
QUESTIONS = [opening + topic for opening, topic in product(_OPENINGS, _TOPICS)]


def caller_says(text: str, settings: Settings) -> Samples:
    voice = load_voice(settings.models.model_copy(update={"voice": CORI}))
    speech = resample(np.concatenate(list(voice.clauses(text))), SPEAKING_RATE, HEARING_RATE)
    return speech * np.float32(0.5)


class Room:
    """The microphone hears the caller, a faint hiss, and the speaker quieter and later."""

    def __init__(self, pipeline: Pipeline, *, gain_db: float, delay_ms: float) -> None:
        self._pipeline = pipeline
        self._gain = 10 ** (gain_db / 20)
        self._resampler = Resampler(SPEAKING_RATE, HEARING_RATE, low_delay=True)
        self._echo = silence(round(HEARING_RATE * delay_ms / 1000))
        self._random = np.random.default_rng(0)

    def step(self, caller: Samples | None = None) -> Samples:
        """Let one step pass, and return what the speaker played in it."""
        played = self._pipeline.pull_audio(OUTPUT_STEP_SAMPLES)
        self._echo = np.concatenate([self._echo, self._resampler.process(played) * self._gain])
        heard = self._random.normal(0, _HISS, INPUT_STEP_SAMPLES).astype(np.float32)
        echo, self._echo = self._echo[:INPUT_STEP_SAMPLES], self._echo[INPUT_STEP_SAMPLES:]
        heard[: len(echo)] += echo
        if caller is not None:
            heard[: len(caller)] += caller
        self._pipeline.push_audio(heard)
        return played

    def say(self, speech: Samples) -> list[Samples]:
        starts = range(0, len(speech), INPUT_STEP_SAMPLES)
        return [self.step(speech[start : start + INPUT_STEP_SAMPLES]) for start in starts]

    def wait(self, duration_s: float) -> list[Samples]:
        return [self.step() for _ in range(round(duration_s / STEP_S))]

    def settle(self) -> list[Samples]:
        """Wait until neither side has anything more to say."""
        played = self.wait(0.2)
        while self._pipeline.busy:
            played.append(self.step())
        return played


def last_sound_s(played: Iterable[Samples]) -> float:
    """How far into `played` the speaker fell silent for good."""
    sounding = np.flatnonzero(np.concatenate(list(played)))
    return float(sounding[-1] + 1) / SPEAKING_RATE if sounding.size else 0.0
