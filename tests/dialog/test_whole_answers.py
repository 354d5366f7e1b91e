"""Two questions in a turn, and going on with a long answer, through the router."""

from datetime import datetime

import pytest

from tests.dialog.scripted import GARAGE, dialog
from tests.fakes import FakeJudge, fake_models
from tests.indexes import index_of
from voicerag.dialog import lines
from voicerag.dialog.questions import Questions
from voicerag.settings import Settings

PARTS = ("tyres", "brakes", "lamps", "belts", "wipers", "hoses", "mirrors", "plugs", "fuses")
PAGES = {
    "parts": "We stock these parts:\n\n"
    + "\n".join(f"- {part} for most makes of car and of van" for part in PARTS),
    "wash": "A wash costs $9. Wax is extra.",
    "cafe": "The cafe opens at 8 a.m.\n\nWe are closed on Independence Day.",
}
NOW = datetime(2026, 3, 4, 12)
STOCK = "What parts do you stock?"


def talk(*texts):
    retrieval = {"min_confidence": 0, "min_similarity": 0.15}
    settings = Settings(**GARAGE, retrieval=retrieval, reply={"mode": "read"})
    models = fake_models(settings, judge=FakeJudge(word="$9"))
    questions = Questions(settings, index_of(**PAGES), models)
    talking = dialog(settings, questions=questions, clock=lambda: NOW)
    return [talking.ask(text) for text in texts]


def test_two_questions_get_two_answers_and_two_citations():
    (turn,) = talk("How much is a wash, and when does the cafe open?")
    assert turn.reply == "A wash costs $9. The cafe opens at 8 a.m."
    assert [citation["source"] for citation in turn.as_dict()["citations"]] == ["wash", "cafe"]
    assert (turn.source, turn.evidence) == ("wash", "A wash costs $9.")


def test_the_question_that_has_no_answer_is_named():
    (turn,) = talk("Do you sell pizza, and how much is a wash?")
    assert turn.reply == "I don't know the answer to your first question. A wash costs $9."
    assert (turn.outcome, turn.source, len(turn.citations)) == ("answered", "wash", 1)


def test_two_unanswerable_questions_are_one_refusal():
    (turn,) = talk("Do you sell pizza, and is there a zoo?")
    assert (turn.outcome, turn.citations) == ("refused", ())


@pytest.mark.parametrize("more", ["Go on", "What else?", "Tell me more", "Yes please", "okay"])
def test_the_rest_of_a_list_is_said_when_asked_for(more):
    first, second = talk(STOCK, more)
    assert first.reply.endswith(lines.OFFER_MORE)
    assert (second.outcome, second.source, second.method) == ("answered", "parts", "extracted")
    assert [w for w in f"{first.reply} {second.reply}".split() if w in PARTS] == list(PARTS)


def test_an_offer_can_be_declined_and_taken_up_later():
    _, no, yes, more = talk(STOCK, "No thanks", "yes", "go on")
    assert [turn.outcome for turn in (no, yes, more)] == ["smalltalk", "smalltalk", "answered"]


def test_tell_me_more_goes_on_and_never_becomes_the_topic():
    _, more, spent, after = talk(
        "How much is a wash?", "Tell me more", "Tell me more", "Is it quick?"
    )
    assert (more.reply, spent.reply, after.query) == (
        "Wax is extra.",
        lines.NO_MORE,
        "Is it quick?",
    )


def test_yes_to_an_offer_does_not_confirm_the_task_beneath_it():
    *_, yes = talk("cancel my service ABC123", STOCK, "yes")
    assert (yes.outcome, yes.task.state) == ("answered", "confirming")


def test_the_fourth_of_july_is_a_holiday_and_no_saturday():
    (turn,) = talk("Is the cafe open on the Fourth of July?")
    assert turn.reply == "We are closed on Independence Day."
