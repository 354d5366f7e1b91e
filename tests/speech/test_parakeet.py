import numpy as np
import pytest
import soxr

from tests.speech.sounds import ASKED, NOT_SPEECH, said
from voicerag.audio import HEARING_RATE
from voicerag.audio.phone_line import PHONE_RATE, phone_line
from voicerag.budget import Budget, Cancelled
from voicerag.settings.models import ModelSettings
from voicerag.speech.parakeet import _is_sound
from voicerag.speech.recognition import load_recogniser
from voicerag.speech.transcript import Transcript, no_bias
from voicerag.speech.transducer import Hypothesis
from voicerag.speech.word_model import WordModel
from voicerag.text.words import words

pytestmark = pytest.mark.real


@pytest.fixture(scope="module")
def parakeet():
    return load_recogniser(ModelSettings(recogniser="parakeet-tdt-0.6b-v3"))


def fed(parakeet, audio, bias=no_bias):
    stream = parakeet.stream(partials=False, bias=bias)
    stream.feed(audio)
    return stream


def test_a_question_is_heard_surely_and_less_so_on_a_noisy_line(parakeet, question):
    clear = fed(parakeet, question).transcript()
    assert words(clear.text) == ASKED
    line = phone_line(question, HEARING_RATE, seed=0, snr_db=5)
    noisy = fed(parakeet, soxr.resample(line, PHONE_RATE, HEARING_RATE)).transcript()
    assert noisy.confidence < clear.confidence
    guesses = [each.log_probability for each in noisy.hear_again("", Budget())]
    assert len(guesses) > 1
    assert guesses == sorted(guesses, reverse=True)


def test_a_question_heard_in_pieces_goes_on_from_its_start(parakeet, question, monkeypatch):
    stream, partials = parakeet.stream(bias=WordModel(["We open at nine."])), []
    for block in np.array_split(question, 6):
        stream.feed(block)
        parakeet._background.submit(lambda: None).result()  # The partial is ahead of this.
        partials.append(words(stream.partial()))
    assert any(0 < len(each) < len(ASKED) for each in partials)
    assert all(each[0] == ASKED[0] for each in partials if each)
    stream.feed(np.zeros(HEARING_RATE // 50))
    encode, known = parakeet._encoder.encode, []
    monkeypatch.setattr(
        parakeet._encoder, "encode", lambda *given: known.append(len(given[1])) or encode(*given)
    )
    stream.close()
    assert words(stream.transcript().text) == ASKED
    assert known[0] > 0


def test_the_documents_spelling_of_a_name_wins(parakeet):
    audio = said("Is the Linwood room free today?")
    for name in ("lynwood", "linwood"):
        bias = WordModel([f"The {name} room seats twelve."])
        assert name in words(fed(parakeet, audio, bias).transcript().text)


@pytest.mark.parametrize("name", NOT_SPEECH)
def test_no_text_is_invented(parakeet, name):
    heard = fed(parakeet, NOT_SPEECH[name], WordModel(["Yes, the pool is open."])).transcript()
    assert (heard.text, heard.hear_again("", Budget())) == ("", ())


def test_a_cancelled_pass_stops_in_the_encoder_and_can_be_made_again(
    parakeet, question, monkeypatch
):
    encode, began, ended = parakeet._encoder.encode, [], []

    def watched(*arguments):
        began.append(True)
        ended.append(encode(*arguments))
        return ended[-1]

    monkeypatch.setattr(parakeet._encoder, "encode", watched)
    stream = fed(parakeet, question)
    with pytest.raises(Cancelled):
        stream.transcript(Budget(cancelled=lambda: bool(began)))
    assert not ended
    assert words(stream.transcript().text) == ASKED


@pytest.mark.parametrize(
    ("text", "confidence", "worded_until", "is_sound"),
    [
        ("Is there a fee?", 0.9, 38, True),
        ("Is there is there a fee?", 0.9, 38, False),
        ("Is it thirty thirty five?", 0.9, 38, False),
        ("Is there a fee?", 0.3, 38, False),
        ("Is there", 0.9, 12, False),
    ],
)
def test_a_turn_is_read_again_if_its_seam_shows(text, confidence, worded_until, is_sound):
    best = Hypothesis(0, np.zeros(1), worded_until=worded_until)
    assert _is_sound(Transcript(text, confidence), best, frames=40) == is_sound
