import pytest
from hypothesis import given

from tests.text.strategies import tricky_text
from voicerag.query.two_questions import split_questions
from voicerag.text.words import content_words


@pytest.mark.parametrize(
    ("query", "second"),
    [
        ("Where is the gym, and is there a sauna?", "Is there a sauna?"),
        ("where is the gym and when does it open", "When does it open"),
        ("Where is the gym? Can I park?", "Can I park?"),
    ],
)
def test_two_questions_are_parted(query, second):
    first, found = split_questions(query)
    assert (first.lower(), found) == ("where is the gym?", second)


@pytest.mark.parametrize(
    "query",
    [
        "When do you open and close?",
        "Can I come early and have lunch?",
        "I have a dog, and is that a problem?",
        "Where and when is the class?",
        "Do you explain the form and how to send it?",
    ],
)
def test_one_question_stays_whole(query):
    assert split_questions(query) == [query]


@given(tricky_text, tricky_text)
def test_no_word_is_lost(one, other):
    query = f"Where is {one}, and is there {other}?"
    assert content_words(" ".join(split_questions(query))) == content_words(query)
