from datetime import date, datetime, time
from types import SimpleNamespace

import pytest

from tests.fakes import FakeJudge, fake_models
from tests.indexes import index_of
from voicerag.budget import Budget
from voicerag.dialog.questions import Memory, Questions
from voicerag.query.clean import clean
from voicerag.settings import Settings

HOURS = """# Hours
We open on Friday at 8 a.m.

We open on Saturday at 10 a.m.

We are closed on Christmas Day."""
SITES = """# Hours
The Northgate branch opens on Monday at 9 a.m.

The Southgate branch opens on Monday at 8 a.m."""


def no_llm(*_, **__):
    pytest.fail("the language model was asked")


def questions(text=HOURS, *, today=date(2026, 3, 6), mode="read", judge=None, sure=0):
    settings = Settings(
        contact="Call 555-0123.",
        retrieval={"min_confidence": sure, "min_similarity": 0.1},
        reply={"mode": mode},
    )
    models = fake_models(settings, judge=judge or FakeJudge(), llm=SimpleNamespace(complete=no_llm))
    asked = Questions(settings, index_of(hours=text), models)

    def answer(heard, query, memory, *_):
        return asked.answer(heard, query, memory, datetime.combine(today, time(12)), Budget())

    return SimpleNamespace(answer=answer, go_on=asked.go_on)


def talk(asked, *lines):
    memory = Memory()
    for line in lines:
        turn, memory = asked.answer(line, clean(line, Settings().rewrite), memory)
    return turn, memory


def test_an_answer_cites_its_evidence_and_keeps_what_was_heard():
    turn, memory = talk(questions(), "Um, what time do you open on Saturday?")
    assert (turn.outcome, turn.source, turn.method) == ("answered", "hours", "extracted")
    assert turn.reply == turn.evidence == "We open on Saturday at 10 a.m."
    assert turn.heard == "Um, what time do you open on Saturday?"
    assert turn.query == "What time do you open on Saturday?"
    assert not memory.asked_back


def test_a_far_question_is_refused_with_the_contact_line_and_no_other_model():
    judge = FakeJudge()
    turn, _ = talk(questions(mode="generate", judge=judge), "Do you sell pizza?")
    assert (turn.outcome, turn.source, turn.evidence, turn.method) == ("refused", None, None, None)
    assert turn.reply.endswith("Call 555-0123.")
    assert judge.prompts == []


def test_today_and_tomorrow_follow_the_calendar():
    assert "8 a.m." in talk(questions(), "What time do you open today?")[0].reply
    assert "10 a.m." in talk(questions(), "What time do you open today?", "And tomorrow?")[0].reply


def test_a_holiday_is_read_out_and_never_reworded():
    asked = questions(today=date(2026, 12, 24), mode="generate")
    assert talk(asked, "What time do you open tomorrow?")[0].reply.endswith("Christmas Day.")


def test_answering_changes_nothing():
    asked = questions()
    _, memory = talk(asked, "What time do you open on Friday?")
    first = asked.answer("And Saturday?", "And Saturday?", memory)
    asked.answer("Do you sell pizza?", "Do you sell pizza?", memory)
    assert asked.answer("And Saturday?", "And Saturday?", memory) == first


@pytest.mark.parametrize("reply", ["Southgate", "The second one", "Not Northgate"])
def test_the_reply_to_a_question_back_is_used(reply):
    asked = questions(SITES)
    back, memory = talk(asked, "What time do you open on Monday?")
    assert (back.outcome, back.source, memory.asked_back) == ("clarify", None, True)
    assert "Northgate or Southgate" in back.reply
    turn, memory = asked.answer(reply, reply, memory)
    assert turn.reply == "The Southgate branch opens on Monday at 8 a.m."
    assert not memory.asked_back


def test_a_new_question_drops_the_question_back():
    pizza = "Do you sell hot pizza slices?"
    turn, memory = talk(questions(SITES), "What time do you open on Monday?", pizza)
    assert (turn.query, turn.outcome, memory.asked_back) == (pizza, "refused", False)


def test_a_new_index_leaves_the_old_answers_as_they_were():
    old = questions()
    new = questions(HOURS.replace("10", "11"))
    query = "What time do you open on Saturday?"
    assert "11 a.m." in talk(new, query)[0].reply
    assert "10 a.m." in talk(old, query)[0].reply


CLASSES = """# Pottery
The pottery class meets in the barn.

## Pottery fees
Pottery costs $40.

# Fencing
The fencing class meets in the gym.

## Fencing fees
Fencing costs $25."""


@pytest.mark.parametrize(("subject", "price"), [("pottery", "$40"), ("fencing", "$25")])
def test_a_follow_up_is_searched_and_judged_with_the_call_so_far(subject, price):
    judge = FakeJudge()
    turn, _ = talk(
        questions(CLASSES, judge=judge), f"Where does {subject} meet?", "What does it cost?"
    )
    assert (turn.query, price in turn.reply) == ("What does it cost?", True)
    assert judge.prompts[-1].startswith(f"Topic: Where does {subject} meet.")


def test_a_new_subject_leaves_the_old_one_behind():
    judge = FakeJudge()
    turn, _ = talk(
        questions(CLASSES, judge=judge), "Where is pottery?", "What do fencing fees cost?"
    )
    assert turn.reply == "Fencing costs $25."
    assert "pottery" not in judge.prompts[-1].lower()


def doubting(log_odds):
    return questions(CLASSES, mode="generate", judge=FakeJudge(lambda _: log_odds), sure=0.7)


def test_a_doubtful_passage_is_offered_by_its_subject_and_read_on_a_yes():
    asked = doubting(0)
    offer, memory = talk(asked, "What are the fencing fees?")
    assert (offer.outcome, offer.offer, offer.evidence) == ("clarify", "passage", None)
    assert "Fencing fees" in offer.reply
    assert "$25" not in offer.reply
    turn, memory = asked.go_on("Yes", memory)
    assert (turn.outcome, turn.reply, turn.source) == ("answered", "Fencing costs $25.", "hours")
    assert not memory.asked_back


def test_an_offer_is_forgotten_at_the_next_question():
    asked = doubting(0)
    turn, memory = talk(asked, "What are the fencing fees?", "Do you sell hot pizza slices?")
    assert (turn.outcome, turn.offer) == ("refused", None)
    assert "$25" not in asked.go_on("Go on", memory)[0].reply


def test_an_unlikely_passage_is_not_offered():
    turn, _ = talk(doubting(-5), "What are the fencing fees?")
    assert (turn.outcome, turn.offer) == ("refused", None)


CHRISTMAS_WEEK, CHRISTMAS = date(2026, 12, 21), "We are closed on Christmas Day."


@pytest.mark.parametrize(
    ("today", "day", "reply"),
    [
        (date(2026, 12, 19), "next Friday", CHRISTMAS),
        (CHRISTMAS_WEEK, "on Friday", "For Friday, December 25: {closed} Otherwise: {usual}"),
        (CHRISTMAS_WEEK, "next Friday", "For Friday, December 25: {closed} Otherwise: {usual}"),
        (CHRISTMAS_WEEK, "on Fridays", "{usual}"),
        (date(2026, 12, 14), "on Friday", "{usual}"),
    ],
)
def test_a_weekday_meets_the_closure_on_its_date(today, day, reply):
    turn, _ = talk(questions(today=today), f"When do you open {day}?")
    assert turn.reply == reply.format(closed=CHRISTMAS, usual="We open on Friday at 8 a.m.")
    assert any(cited.evidence == CHRISTMAS for cited in turn.citations) == ("closed" in turn.reply)
