import pytest
from hypothesis import given

from tests.labelled import check_cases
from tests.text.strategies import tricky_text
from voicerag.query.clean import clean
from voicerag.query.corrections import apply_corrections
from voicerag.settings.language import RewriteSettings
from voicerag.text.words import words

DEFAULTS = RewriteSettings()


def test_labelled_cases():
    check_cases("rewriting", lambda heard: clean(heard, DEFAULTS))


@pytest.mark.parametrize(
    "heard",
    [
        "Do you take cash? Sorry for the noise.",
        "Is there a fee for a filling sorry for the confusion",
        "Where do I park, sorry for calling late",
        "Do you take checks? No, please wait",
        "I can wait no longer than ten minutes",
        "Do members get no wait times?",
    ],
)
def test_an_apology_or_a_wait_corrects_nothing(heard):
    assert apply_corrections(heard) == heard


def test_a_name_is_corrected_with_its_preposition():
    assert apply_corrections("Is it sold in Leeds, sorry, in York?") == "Is it sold in York?"


def test_a_bare_price_is_in_the_countrys_money():
    assert clean("is the fee twelve fifty", DEFAULTS, "GB-SCT") == "Is the fee £12.50"
    assert clean("is the fee twelve fifty", DEFAULTS, "IN") == "Is the fee 12.50"


def test_the_operators_lists_are_plain_text_matched_as_whole_words():
    settings = RewriteSettings(
        fillers=("innit",), mishearings={"orifyl": "a refill", "c++": r"\1", "wanna": "Juana"}
    )
    assert clean("HOW LONG DOES ORIFYL TAKE INNIT", settings) == "How long does a refill take"
    assert clean("is wanna in for c++ orifyls", settings) == r"Is Juana in for \1 orifyls"


@given(tricky_text)
def test_words_in_words_out(text):
    query = clean(text, DEFAULTS)
    assert bool(words(query)) == bool(words(text))
    assert query == " ".join(query.split())
