"""What every recogniser is tried on."""

import numpy as np
import soxr

from voicerag.audio import HEARING_RATE, SPEAKING_RATE
from voicerag.settings.models import ModelSettings
from voicerag.speech.synthesis import load_voice
from voicerag.text.words import words

ASKED = words("What time does the clinic open on Saturday?")
TIMES_S = np.arange(2 * HEARING_RATE) / HEARING_RATE
NOT_SPEECH = {
    "nothing": np.zeros(0),
    "a click": np.ones(1),
    "silence": 0 * TIMES_S,
    "hiss": np.random.default_rng(0).normal(0, 0.1, len(TIMES_S)),
    "chords": sum(np.sin(2 * np.pi * hz * TIMES_S) for hz in (262, 330, 392))
    * np.exp(-6 * (TIMES_S % 0.5))
    / 4,
}


def said(text):
    speech = np.concatenate(list(load_voice(ModelSettings()).clauses(text)))
    return np.pad(soxr.resample(speech, SPEAKING_RATE, HEARING_RATE), HEARING_RATE // 4)
