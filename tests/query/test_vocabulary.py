import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicerag.query.vocabulary import Vocabulary

VOCABULARY = {"housekeeping", "northgate", "medicare", "parking", "work", "shop", "workshop"}
VOCABULARY |= {"repair", "take", "left", "four", "cnc", "3d", "b12", "25"}
NAMES = {"Northgate", "Medicare", "Camp"}
COMMON = {"medical", "barking", "tv", "id"}


def recover_words(text, words, names):
    return Vocabulary(words, names, COMMON.__contains__).recover(text)


@pytest.mark.parametrize(
    ("heard", "meant"),
    [
        ("Is there house keeping?", "Is there housekeeping?"),
        ("Is north gate open?", "Is northgate open?"),
        ("Is Northgait open?", "Is Northgate open?"),
        ("Is forth gate open?", "Is Northgate open?"),
        ("Is there houskeeping?", "Is there housekeeping?"),
        ("Is there a C N C router, or a T V?", "Is there a CNC router, or a TV?"),
        ("Can I 3 D print with no I D?", "Can I 3D print with no ID?"),
        ("A B 12 shot", "A B12 shot"),
    ],
)
def test_split_words_and_misspelt_names_are_recovered(heard, meant):
    assert recover_words(heard, VOCABULARY, NAMES) == meant


@pytest.mark.parametrize(
    "heard",
    [
        "Why is the dog barking?",
        "Is there a work shop?",
        "A house, keeping warm",
        "Pizza",
        "Can I park a camper van?",
        "medical leftover",
        "Are rows F G H free for 2 5 year olds?",
        "Is plan B 12.50 a month?",
    ],
)
def test_ordinary_words_are_not_pulled_toward_the_documents(heard):
    assert recover_words(heard, VOCABULARY, NAMES) == heard


@given(st.text(max_size=60))
def test_without_a_vocabulary_nothing_changes(text):
    assert recover_words(text, set(), set()) == text
