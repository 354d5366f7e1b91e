import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicerag.index.faq import with_its_question


def opening(question, answer):
    return with_its_question(question, answer, leans=False)


@pytest.mark.parametrize(
    ("question", "answer", "statement"),
    [
        ("Can I bring my dog?", "No.", "You cannot bring your dog."),
        ("Do you take cards?", "Yes, we do.", "We take cards."),
        ("Do you take cards?", "Yes we do", "We take cards."),
        ("Q: Do you take cards?", "A: No.", "We do not take cards."),
        ("Must I book?", "No.", "You need not book."),
        ("Am I covered?", "Yes!", "You are covered."),
        ("Can I use your printer?", "Yes, for $1.", "You can use our printer, for $1."),
        ("Can I pay later?", "No, unless we agree.", "You cannot pay later, unless we agree."),
        ("Can I swim?", "Yes, you can, if you book.", "You can swim, if you book."),
        ("Do I need a card?", "No—a bill will do.", "You do not need a card. A bill will do."),
        ("Is the pool heated?", "Yes, the pool is heated.", "The pool is heated."),
    ],
)
def test_a_verdict_becomes_a_statement(question, answer, statement):
    assert opening(question, answer) == statement


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Is parking free?", "Yes."),
        ("Can I pay by cash or card?", "Yes."),
        ("Do I need to bring anything?", "No."),
        ("Do I need a card and a passport?", "No."),
        ("Can I not pay later?", "No."),
        ("Can I only pay by card?", "No."),
        ("Can I come if I'm ill?", "No."),
        ("Can I come if I don't book?", "Yes."),
        ("Do you treat type I diabetes?", "Yes."),
        ("Should I call ahead?", "No."),
        ("Can I bring a guest?", "Of course, just ask at the desk."),
        ("Can I bring a guest?", "Unfortunately not, the room is too small."),
        ("Can I bring a guest?", "Not on the weekend or after dark."),
        ("Can I bring a guest?", "Yes and no, as it depends on the day."),
        ("What can I not bring?", "Glass bottles, knives and large bags."),
        ("How much is a towel?", "$2."),
        (f"Is it true that {'very ' * 20}old cards work?", "Yes."),
    ],
)
def test_where_a_statement_could_be_false_the_question_is_repeated(question, answer):
    assert opening(question, answer) == f"{question} {answer}"


@pytest.mark.parametrize(
    "answer", ["No booking is needed for this.", "No. 5 stops outside.", "No-shows pay a $5 fee."]
)
def test_no_is_not_always_a_verdict(answer):
    assert opening("Can I come by bus?", answer) == answer


def test_an_answer_that_leans_on_its_question_keeps_it():
    answer = "It is behind the main hall."
    assert with_its_question("Where is the gym?", answer, leans=True).startswith("Where is the gym")


@given(
    st.sampled_from(["Can I", "Do I", "Do you", "May I", "Must I", "Will you", "Should I"]),
    st.lists(st.sampled_from(["bring", "my", "dog", "your", "or", "if I", "pay"]), min_size=1),
    st.sampled_from(["Yes", "No"]),
)
def test_a_statement_keeps_the_polarity_of_its_verdict(asks, words, verdict):
    question = f"{asks} {' '.join(words)}?"
    text = opening(question, f"{verdict}.")
    assert text == f"{question} {verdict}." or ("not" in text) == (verdict == "No")
