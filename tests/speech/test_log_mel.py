import json

import numpy as np
import pytest

from voicerag.models.store import model_path
from voicerag.settings.models import ModelSettings
from voicerag.speech.log_mel import log_mel, mel_filters

ONE_BIN_EACH = np.eye(201, dtype=np.float32)
TONE_1_KHZ = np.sin(2 * np.pi * 1_000 * np.arange(8_000) / 16_000).astype(np.float32)


def test_a_tone_lights_its_own_bin_and_the_rest_of_the_window_is_floor():
    features = log_mel(TONE_1_KHZ, ONE_BIN_EACH, 100)
    assert (features.shape, features.dtype) == ((201, 100), np.float32)
    assert set(features[:, 2:48].argmax(axis=0)) == {25}
    # A full-scale tone under a 400-point Hann window has a power of 100 squared.
    assert np.allclose(features[25, 10], (4 + 4) / 4, atol=1e-3)
    assert np.allclose(features[:, 55:], features.max() - 2)


def test_it_equals_padding_the_audio_with_silence():
    padded = log_mel(np.pad(TONE_1_KHZ, (0, 8_000)), ONE_BIN_EACH, 100)
    assert np.allclose(log_mel(TONE_1_KHZ, ONE_BIN_EACH, 100), padded)


@pytest.mark.real
def test_the_filters_are_those_that_whisper_is_published_with():
    whisper = ModelSettings(recogniser="whisper-base.en")
    config = model_path("recogniser", whisper) / "preprocessor_config.json"
    published = json.loads(config.read_bytes())["mel_filters"]
    assert np.allclose(mel_filters(80), published, atol=1e-7)


@pytest.mark.parametrize("bins", [80, 128])
def test_the_filters_rise_in_pitch_and_each_has_an_area_of_about_one(bins):
    filters = mel_filters(bins)
    assert (filters.shape, filters.dtype) == ((bins, 201), np.float32)
    assert (np.diff(filters @ np.arange(201) / filters.sum(axis=1)) >= 0).all()
    # The low filters are too narrow for the spectrum's steps of 40 Hz to measure.
    assert np.allclose(filters[-20:].sum(axis=1) * 40, 1, atol=0.03)
