import numpy as np
import pytest
import soxr

from tests.speech.sounds import ASKED, NOT_SPEECH, said
from voicerag.audio import HEARING_RATE
from voicerag.audio.phone_line import PHONE_RATE, phone_line
from voicerag.budget import Budget
from voicerag.errors import VoiceragError
from voicerag.settings.models import ModelSettings
from voicerag.speech.recognition import load_recogniser
from voicerag.text.words import words

pytestmark = pytest.mark.real
WHISPER = ModelSettings(recogniser="whisper-base.en", second_recogniser="whisper-base.en")
PROMPT = "Mill Lane Pool: swimming, lessons, lockers, sauna. How can I help?"


def transcript(audio, prompt=""):
    stream = load_recogniser(WHISPER).stream(partials=False, prompt=prompt)
    stream.feed(audio.astype(np.float32))
    return stream.transcript()


def heard(audio):
    return words(transcript(audio).text)


def test_a_streamed_question_is_heard_beside_its_partials(question):
    stream = load_recogniser(WHISPER).stream()
    for block in np.array_split(question, 100):
        stream.feed(block)
    assert words(stream.transcript().text) == words(stream.partial()) == ASKED
    stream.close()


def test_a_faint_caller_is_heard(question):
    assert heard(question / 100) == ASKED


def test_a_telephone_caller_is_heard(question):
    line = phone_line(question, HEARING_RATE, seed=0)
    assert heard(soxr.resample(line, PHONE_RATE, HEARING_RATE))[-3:] == ASKED[-3:]


@pytest.mark.parametrize("word", ["yes", "morning"])
def test_one_word_is_heard_once(word):
    assert heard(said(f"{word}.")) == [word]


@pytest.mark.parametrize("name", NOT_SPEECH)
def test_no_text_is_invented(name):
    first = transcript(NOT_SPEECH[name], PROMPT)
    assert (first.text, first.hear_again(PROMPT, Budget())) == ("", ())


def test_speech_that_the_prompt_silences_is_read_without_it(question, monkeypatch):
    whisper = type(load_recogniser(WHISPER))
    read = whisper._read

    def mute_if_prompted(self, samples, window_s, unwanted, prompt=""):
        return read(self, samples, window_s, lambda: bool(prompt), prompt)

    monkeypatch.setattr(whisper, "_read", mute_if_prompted)
    assert words(transcript(question, PROMPT).text) == ASKED
    assert transcript(said("Yes."), PROMPT).text == ""


def test_a_noisy_question_is_doubted_and_heard_again(question):
    line = phone_line(question, HEARING_RATE, seed=0, snr_db=8)
    first = transcript(soxr.resample(line, PHONE_RATE, HEARING_RATE), PROMPT)
    assert first.confidence < transcript(question, PROMPT).confidence
    best, *others = first.hear_again(f"<|startoftranscript|> {PROMPT * 40}  The clinic.", Budget())
    assert words(best.text)[-3:] == ASKED[-3:]
    assert others
    assert all(other.log_probability <= best.log_probability for other in others)


def test_a_reply_cut_into_clauses_loses_no_word():
    text = "The library offers books and maps to anyone who lives in the county, for three weeks."
    assert heard(said(text)) in (words(text), words(text.replace("three", "3")))


def test_a_damaged_model_is_named(tmp_path):
    for name in ("tokenizer", "preprocessor_config", "generation_config"):
        (tmp_path / f"{name}.json").write_text("{}")
    (tmp_path / "model.bin").write_bytes(b"")
    with pytest.raises(VoiceragError, match="cannot be loaded"):
        load_recogniser(ModelSettings(recogniser=str(tmp_path)))
