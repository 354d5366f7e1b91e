import numpy as np
import pytest

from voicerag.settings.models import ModelSettings
from voicerag.speech.activity import holds_speech, load_detector

pytestmark = pytest.mark.real


def probabilities(detector, audio):
    size = detector.frame_samples
    return [detector.probability(audio[at - size : at]) for at in range(size, len(audio), size)]


@pytest.mark.parametrize("name", ["silero", "webrtc"])
def test_speech_is_told_from_silence_and_each_detector_starts_afresh(name, question):
    detector = load_detector(ModelSettings(detector=name))
    heard = probabilities(detector, question)
    assert max(heard[:15]) < 0.5 < np.median(heard[25:])
    assert probabilities(load_detector(ModelSettings(detector=name)), question) == heard


def test_loud_hiss_holds_no_speech(question):
    assert holds_speech(question)
    assert not holds_speech(np.random.default_rng(0).normal(0, 0.2, 32_000).astype(np.float32))
