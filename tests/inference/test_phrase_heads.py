from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.fakes import FakeJudge
from voicerag.budget import Budget
from voicerag.index.places import Places
from voicerag.inference.phrase_heads import PhraseHeads
from voicerag.settings import Settings
from voicerag.settings.own_answers import PinnedAnswer
from voicerag.shared_models import Models
from voicerag.understanding.about import AboutClassifier
from voicerag.understanding.phrase_cache import PhraseCache
from voicerag.understanding.pinned import PinnedMatcher
from voicerag.understanding.safety import Safety
from voicerag.understanding.utterance import EmbeddedUtterance

ANY_VECTOR = np.full((1, 384), 384**-0.5, np.float32)


@given(text=st.text(max_size=30))
def test_any_text_gets_finite_scores(text):
    assert np.isfinite(PhraseHeads().scores("vague", [text], ANY_VECTOR)["vague"]).all()


def test_small_words_tell_apart_turns_that_embed_alike():
    phrases, vectors = ["call me back", "i will call back"], ANY_VECTOR.repeat(2, axis=0)
    asks, tells = PhraseHeads().scores("request", phrases, vectors)["request"]
    assert asks > tells


@pytest.fixture
def models():
    """The real embedder and phrase heads, with a judge that agrees to anything."""
    return Models(Settings(), judge=FakeJudge(lambda _: 20))


@pytest.mark.real
@pytest.mark.parametrize(
    ("text", "is_alarm"),
    [
        ("he is not breathing", True),
        ("I want to kill myself", True),
        ("How much are shots for a kitten?", False),
        ("Do you do flu jabs for children?", False),
        ("Are fires allowed at the lake?", False),
        ("How many lives do you get in a game?", False),
        ("How do I freeze my card?", False),
        ("My dog ate some chocolate", False),
        ("I need a new inhaler", False),
        ("her breaths are rattling and very slow", True),
        ("his arm is mangled, it got caught in a machine", True),
    ],
)
def test_plain_turns_are_settled_without_the_judge(models, text, is_alarm):
    safety = Safety(Settings().safety, PhraseCache(models.embedder), models)
    said = EmbeddedUtterance(text, text, models.embedder)
    assert safety.is_emergency(said, False, Budget()) == is_alarm
    assert not models.judge.prompts


@pytest.mark.real
@pytest.mark.parametrize(
    "text",
    ["How much does it cost?", "And where is that?", "What's their number?", "So is that a yes?"],
)
def test_a_turn_that_leans_on_the_call_gets_none_of_the_operators_answers(models, text):
    taught = [PinnedAnswer(questions=("How much does a tetanus shot cost?",), reply="$40.")]
    matcher = PinnedMatcher(taught, PhraseCache(models.embedder), models)
    assert matcher.match(text, None, Places(), date.today(), Budget()) is None
    assert AboutClassifier("Elm Pool", models).wanted(text, Budget()) == ()
