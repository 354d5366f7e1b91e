"""Scripted models for which each pitch is a sentence, so that words survive any codec.

A Dask worker takes them with `--preload tests.archive.tones`. Run as a module, it is `voicerag`.
"""

import os
from pathlib import Path

import numpy as np

from tests.audio.encoding import write_audio
from tests.fakes import FakeEmbedder, fake_models
from tests.live.stage import Voice
from tests.pulse import wait_until
from voicerag.archive import cluster
from voicerag.audio import HEARING_RATE
from voicerag.cli import main
from voicerag.speech.transcript import Transcript

OPEN = "When does the garage open?"
WASH = "How much is a wash?"
PIZZA = "Do you sell pizza?"
TODAY = "Are you open today?"
NOW = "Are you open right now?"
CANCEL = ("cancel my service", "ABC123", "yes")
DIE = "Ends the process that hears it."
HANG = "The first process to hear it writes its id to the file that HUNG names, and waits."
SENTENCES = (OPEN, WASH, PIZZA, TODAY, NOW, *CANCEL, DIE, HANG)
_STEP_HZ = 200
_RATE = 8000


def record(path, *sentences, **tags):
    seconds = np.arange(_RATE // 2) / _RATE
    pitches = [(SENTENCES.index(sentence) + 2) * _STEP_HZ for sentence in sentences]
    tones = [np.pad(0.5 * np.sin(2 * np.pi * hz * seconds), (0, 2 * _RATE)) for hz in pitches]
    return write_audio(path, np.concatenate([np.zeros(_RATE // 2), *tones]), _RATE, **tags)


class Detector:
    frame_samples = 512

    def probability(self, frame):
        return float(frame.std() > 0.1)


class Recogniser:
    def stream(self, *, partials=True, prompt="", bias=None):
        return Stream()


class Stream(list):
    feed = list.append

    def transcript(self, budget=None):
        samples = np.concatenate(self)
        hertz = np.abs(np.fft.rfft(samples)).argmax() * HEARING_RATE / len(samples)
        sentence = SENTENCES[round(hertz / _STEP_HZ) - 2]
        if sentence == DIE:
            os._exit(1)
        if sentence == HANG and not (hung := Path(os.environ["HUNG"])).exists():
            hung.write_text(f"{os.getpid()}\n")
            wait_until(hung.with_suffix(".released").exists, "release")
        return Transcript(WASH if sentence == HANG else sentence)

    def partial(self):
        return ""

    def close(self):
        pass


def models(settings):
    return fake_models(settings, recogniser=Recogniser(), voice=Voice(), new_detector=Detector)


def install(set_attribute=setattr):
    from voicerag import engine
    from voicerag.inference import embedder

    set_attribute(engine, "Models", models)
    set_attribute(embedder, "load_embedder", lambda settings: FakeEmbedder())


def dask_setup(worker):
    install()


if __name__ == "__main__":
    install()
    cluster.WORKER_PRELOADS.append("tests.archive.tones")
    main()
