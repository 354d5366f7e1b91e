import numpy as np
import pytest
import soundfile

from tests.recordings import QUESTIONS


@pytest.fixture(scope="session")
def question():
    """A synthetic "What time does the clinic open on Saturday?", with its silent lead-in."""
    audio, rate = soundfile.read(QUESTIONS, dtype="float32", frames=80_000)
    return audio[: np.flatnonzero(audio)[-1] + rate // 8]
