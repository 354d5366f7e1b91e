import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.labelled import check_cases
from tests.text.strategies import tricky_text
from voicerag.settings.language import SpeechSettings
from voicerag.speech.spoken_form import spell_out, spoken_form

DEFAULTS = SpeechSettings()


@pytest.mark.parametrize(
    ("country", "text", "said"),
    [
        ("US", "on 04/03/2027", "on April third, twenty twenty-seven"),
        ("GB", "on 04/03/2027", "on March fourth, twenty twenty-seven"),
        ("GB", "Ring 111, or 999.", "Ring one one one, or nine nine nine."),
        ("US", "There are 999.", "There are nine hundred ninety-nine."),
        ("AU", "13 11 14 in Perth, WA", "one three, one one, one four in Perth, Western Australia"),
        ("ZA", "R50", "fifty rand"),
    ],
)
def test_the_country_decides(country, text, said):
    assert spoken_form(text, DEFAULTS, country) == said


def test_labelled_cases():
    check_cases("spoken-form", lambda reply: spoken_form(reply, DEFAULTS))


def test_list_items_are_kept_apart():
    assert spoken_form("# Bring\n- a card\n- a pen", DEFAULTS) == "Bring. a card. a pen."


def test_pronunciations_replace_whole_words_in_any_case():
    settings = SpeechSettings(pronunciations={"Nguyen": "Win", "St. John": "Sinjun"})
    said = spoken_form("NGUYEN's office is at St. John, not Nguyenville.", settings)
    assert said == "Win's office is at Sinjun, not Nguyenville."


def test_spelling_names_every_character():
    assert spell_out("Al O'Day_7@x.io") == (
        "A, L, space, O, apostrophe, D, A, Y, underscore, seven, at, X, dot, I, O."
    )
    assert spell_out(" ") == ""


@given(st.text(string.ascii_letters + string.digits + string.punctuation + " ", max_size=20))
def test_what_is_spelled_is_spoken_as_it_is(text):
    assert spoken_form(spell_out(text), DEFAULTS) == spell_out(text)


@given(tricky_text)
def test_only_letters_and_punctuation_survive(text):
    assert all(mark.isalpha() or mark in " .,;:?!'-" for mark in spoken_form(text, DEFAULTS))
