from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from voicerag.speech.clauses import split_clauses


def test_a_short_sentence_stays_whole():
    assert list(split_clauses("We are closed on Sunday.")) == ["We are closed on Sunday."]


def test_a_long_sentence_is_cut_at_a_comma():
    text = "If you cannot come, call us on the day before and we will find you another time."
    assert next(split_clauses(text)) == "If you cannot come,"


def test_without_a_comma_the_cut_comes_before_a_phrase():
    text = "The reading room stays open from nine in the morning until six in the evening."
    first, second = split_clauses(text)
    assert second.split()[0] in ("from", "in", "until")
    assert len(first) <= 32


def test_sentences_are_not_joined_and_initials_end_none():
    assert list(split_clauses("Ask for J. Smith. Thank you!")) == [
        "Ask for J. Smith.",
        "Thank you!",
    ]


@given(st.text())
def test_no_word_is_lost_or_moved(text):
    assert " ".join(split_clauses(text)).split() == text.split()


@given(st.lists(st.from_regex(r"[a-z]{1,12}[,.]?", fullmatch=True), min_size=1, max_size=80))
def test_the_opening_is_short_and_no_clause_outgrows_the_one_before(words):
    lengths = [len(clause) for clause in split_clauses(" ".join(words))]
    assert lengths[0] <= 44
    assert all(b <= max(32, 4 * a) + 12 for a, b in pairwise(lengths))
