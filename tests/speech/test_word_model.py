import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicerag.speech.word_model import Counts, WordModel, counted, is_foreign

PAGES = ["The kiln is fired on Mondays.", "Raku glaze costs 15 dollars.", "Ask at Quillmoor Hall."]
WORDS = st.lists(
    st.sampled_from(["the", "kiln", "raku", "15", "zzyqx"]) | st.text("aeé's1", min_size=1),
    max_size=6,
)


@pytest.fixture(scope="module")
def bias():
    return WordModel(PAGES)


def test_a_text_counts_once_for_each_word_and_pair():
    assert counted(["Fee, fee.", "Late fee"]) == {
        "|fee ": 2, "|late ": 1, "^|fee ": 1, "^|late ": 1, "fee|fee ": 1, "late|fee ": 1,
    }  # fmt: skip


def test_an_unfinished_word_has_the_chance_of_all_that_it_may_become():
    counts = Counts.of({"|fee ": 1, "|feet ": 2, "|late ": 1})
    assert [counts.chance(word) for word in ("fee ", "fee", "feed ")] == [0.25, 0.75, 0]


def test_the_documents_words_gain_more_than_their_sound_alikes(bias):
    assert bias("the kiln ") > bias("the kill ")
    assert bias("the kiln ") > WordModel(["The pool is heated."])("the kiln ")


def test_a_word_gains_more_after_the_one_that_it_follows_in_the_documents(bias):
    assert bias("kiln is ") - bias("kiln ") > bias("raku is ") - bias("raku ")


def test_the_start_of_a_name_gains_until_it_ends_as_no_word(bias):
    assert bias("quillm") > 0 > bias("quillm ")
    assert bias("quillmoor ") > 0


def test_an_unknown_word_loses_more_than_an_unexpected_one(bias):
    assert bias("zzyqx ") < bias("walrus ") < 0


def test_no_documents_and_no_words_are_no_fault():
    assert WordModel([])("") == WordModel([""])(" ") == 0


@given(WORDS, st.integers(0, 9999), st.sampled_from(["", " ", "th "]))
def test_no_number_is_preferred(bias, said, number, ending):
    before = "".join(f"{word} " for word in said)
    assert bias(f"{before}{number}{ending}") == bias(f"{before}15 ") == bias(before)


@given(WORDS, st.text("aeklnqruz'é", min_size=1, max_size=40), st.booleans())
def test_one_word_cannot_outweigh_clear_speech(bias, said, word, is_finished):
    before = "".join(f"{each} " for each in said)
    gain = bias(before + word + " " * is_finished) - bias(before)
    assert math.log(0.2) < gain < math.log(40)


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        ("Quisiera saber cuándo abren ustedes mañana.", True),
        ("Wann haben Sie morgen geöffnet?", True),
        ("Is Doctor Oyelaran Adeyemi in today?", False),
        ("Oyelaran Adeyemi Nwachukwu.", False),
        ("DWT244 555 0142 77 31", False),
    ],
)
def test_only_a_sentence_of_other_words_is_foreign(text, foreign):
    assert is_foreign(text) == foreign
