from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from voicerag.settings.models import ModelSettings
from voicerag.speech.activity import load_detectors, load_silero

pytestmark = pytest.mark.real


def probabilities(detector, audio):
    size = detector.frame_samples
    return [detector.probability(audio[at - size : at]) for at in range(size, len(audio), size)]


@pytest.mark.parametrize("name", ["silero", "webrtc"])
def test_speech_is_told_from_silence_and_each_detector_starts_afresh(name, question):
    detector = load_detectors(ModelSettings(detector=name))()
    heard = probabilities(detector, question)
    assert max(heard[:15]) < 0.5 < np.median(heard[25:])
    assert probabilities(load_detectors(ModelSettings(detector=name))(), question) == heard


def test_callers_who_share_silero_at_once_hear_what_each_would_alone(question):
    def hear(audio):
        return probabilities(load_detectors(ModelSettings())(), audio)

    calls = [question, question[::-1], question[4000:], question * 0]
    with ThreadPoolExecutor(len(calls)) as pool:
        assert list(pool.map(hear, calls)) == [hear(audio) for audio in calls]
    assert load_silero(ModelSettings(threads=1)) is load_silero(ModelSettings(threads=2))


def test_loud_hiss_holds_no_speech(question):
    holds_speech = load_silero(ModelSettings()).holds_speech
    assert holds_speech(question)
    assert not holds_speech(np.random.default_rng(0).normal(0, 0.2, 32_000).astype(np.float32))
