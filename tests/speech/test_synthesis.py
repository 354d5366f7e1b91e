import numpy as np
import pytest

from voicerag.audio import SPEAKING_RATE
from voicerag.budget import Budget, Cancelled, Job, Priority
from voicerag.errors import VoiceragError
from voicerag.inference.model_queue import running
from voicerag.models.store import model_path
from voicerag.settings.models import ModelSettings
from voicerag.speech.piper import Piper
from voicerag.speech.prosody import Prosody
from voicerag.speech.synthesis import Voice, load_voice, trim_silence

REPLY = "The garden is open. Dogs must stay on a lead."


class Hum:
    """A thousand samples of sound between silences, for any text with a letter in it."""

    def __init__(self):
        self.texts = []

    def __call__(self, text, length_scale=1, should_stop=None):
        self.texts.append(text)
        return np.pad(np.full(1_000, 0.5 * any(map(str.isalpha, text)), np.float32), 5_000)


def test_clauses_are_made_as_needed_and_only_once():
    hum = Hum()
    voice = Voice(hum)
    clauses = voice.clauses(REPLY)
    next(clauses)
    assert hum.texts == ["The garden is open."]
    list(clauses)
    list(voice.clauses(REPLY))
    assert len(hum.texts) == 2


def test_a_clause_that_was_made_during_the_wait_is_not_made_again():
    hum, turn = Hum(), Job()
    voice = Voice(hum)

    def meanwhile():
        list(voice.clauses("Hello."))
        turn.priority = Priority.BACKGROUND

    with running(turn):
        ahead = Budget(cancelled=meanwhile, job=Job(Priority.BACKGROUND))
        assert len(list(voice.captioned_clauses("Hello.", budget=ahead))) == 1
    assert hum.texts == ["Hello."]


def test_a_reply_starts_with_sound_and_pauses_between_sentences():
    first, second = Voice(Hum()).clauses(f"... {REPLY}")
    assert np.flatnonzero(first)[0] < 0.005 * SPEAKING_RATE
    assert np.flatnonzero(second)[0] > 0.2 * SPEAKING_RATE


def test_warming_makes_only_the_opening():
    hum = Hum()
    voice = Voice(hum)
    assert voice.warm(REPLY)
    assert voice.warm("")
    next(voice.clauses(REPLY))
    assert hum.texts == ["The garden is open."]


def test_warming_stops_at_a_full_cache_and_drops_nothing():
    hum = Hum()
    voice = Voice(hum, cache_bytes=7_000)
    assert [voice.warm(text) for text in ("One.", "Two.", "Three.")] == [True, True, False]
    list(voice.clauses("One. Two."))
    assert len(hum.texts) == 3


def test_trimming_keeps_all_of_the_sound():
    assert np.count_nonzero(trim_silence(Hum()("a")) == 0.5) == 1_000


@pytest.fixture(scope="module")
def piper():
    settings = ModelSettings()
    return Piper(model_path("voice", settings), settings.threads)


@pytest.mark.real
def test_the_same_text_gives_the_same_unclipped_audio(piper):
    audio = piper.synthesise(REPLY)
    assert np.array_equal(audio, piper.synthesise(REPLY))
    assert 0.2 < np.abs(audio).max() < 1


@pytest.mark.real
def test_text_is_never_taken_for_phonemes_or_commands(piper):
    assert np.array_equal(
        piper.synthesise("\0Room [[ten]] \x01is free."), piper.synthesise("Room ten is free.")
    )


@pytest.mark.real
def test_the_real_voice_starts_at_once_and_fades_out():
    [audio] = load_voice(ModelSettings()).clauses("Six o'clock.")
    assert np.flatnonzero(np.abs(audio) > 0.003)[0] < 0.005 * SPEAKING_RATE
    assert np.abs(audio[-20:]).max() < 0.004


def test_a_damaged_voice_is_named(tmp_path):
    for name in ("voice.onnx", "voice.onnx.json"):
        (tmp_path / name).write_text("{}")
    with pytest.raises(VoiceragError, match="not a Piper voice"):
        load_voice(ModelSettings(voice=str(tmp_path / "voice.onnx")))


@pytest.mark.real
def test_the_real_voice_is_slower_or_louder_when_asked_and_never_clips():
    voice = load_voice(ModelSettings())
    usual, slower, louder = (
        np.concatenate([audio for _, audio in voice.captioned_clauses(REPLY, prosody)])
        for prosody in (Prosody(), Prosody(slower=1), Prosody(louder=1))
    )
    assert len(slower) > 1.1 * len(usual)
    assert len(louder) == len(usual) and louder.std() > 1.6 * usual.std()
    assert np.abs(louder).max() < 1


@pytest.mark.real
def test_a_clause_that_is_no_longer_wanted_is_dropped_and_not_cached(piper):
    voice = Voice(piper.synthesise)
    with pytest.raises(Cancelled):
        next(voice.captioned_clauses(REPLY, budget=Budget(cancelled=lambda: True)))
    assert np.array_equal(next(voice.clauses(REPLY)), next(Voice(piper.synthesise).clauses(REPLY)))
