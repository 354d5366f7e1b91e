import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicerag.index.passages import Passage
from voicerag.index.speakable import Sentence
from voicerag.index.standalone import LONGEST_ANSWER_WORDS, standing_alone


def alone(place, *texts, heading="Guide"):
    return standing_alone(
        Passage("a", (heading,), tuple(map(Sentence, texts)), range(len(texts))), place
    )


@pytest.mark.parametrize(
    "second",
    ["It costs $2.", "They cost $2.", "This takes a day.", "After that, pay $2.", "We wash them."],
)
def test_a_sentence_that_leans_back_brings_the_one_before(second):
    assert alone(1, "We lend towels.", second) == f"We lend towels. {second}"


@pytest.mark.parametrize("second", ["Lockers cost $1.", "It is best to book ahead."])
def test_a_whole_sentence_stands_by_itself(second):
    assert alone(1, "We lend towels.", second) == second
    assert alone(0, "We lend towels.", second) == "We lend towels."


@pytest.mark.parametrize(
    "condition",
    ["However, guests pay.", "This does not apply to guests.", "Guests are an exception."],
)
def test_a_condition_in_the_next_sentence_is_kept(condition):
    assert alone(0, "Parking is free.", condition) == f"Parking is free. {condition}"


@pytest.mark.parametrize("text", ["It opens at noon.", "Upstairs, from noon"])
def test_a_sentence_without_a_subject_takes_its_heading(text):
    assert alone(0, text, heading="Sauna") == f"Sauna: {text.rstrip('.')}."


def test_a_figure_in_a_subheading_is_a_condition():
    passage = Passage(
        "a", ("Classes", "Ages 8 to 12"), (Sentence("A parent must stay."),), range(1)
    )
    assert standing_alone(passage, 0) == "Ages 8 to 12: A parent must stay."


@pytest.mark.parametrize("place", [0, 1])
def test_a_bare_verdict_is_never_read_alone(place):
    text = alone(place, "No.", "Leave pets at home.", heading="Can I bring my dog?")
    assert text == "You cannot bring your dog. Leave pets at home."


@pytest.mark.parametrize(
    ("heading", "texts", "opening"),
    [
        ("Towels", ["No, bring your own."], "Towels: No,"),
        ("Do you lend towels", ["Yes, at the desk."], "Do you lend towels: Yes,"),
        ("Is there a sauna?", ["People often ask.", "Yes, upstairs."], "Is there a sauna? Yes,"),
        ("Guide", ["Is it hot?", "Many ask.", "No, it is mild."], "Is it hot? No,"),
    ],
)
def test_the_pages_yes_or_no_is_said_only_after_what_it_answers(heading, texts, opening):
    assert alone(len(texts) - 1, *texts, heading=heading).startswith(opening)


@given(st.lists(st.sampled_from(["We lend towels.", "It costs $2.", "But not now."]), min_size=1))
def test_a_sentence_is_kept_whole_and_the_answer_short(texts):
    for place, text in enumerate(texts):
        whole = alone(place, *texts)
        assert text in whole
        assert len(whole.split()) <= LONGEST_ANSWER_WORDS + 1
