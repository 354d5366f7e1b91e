"""`[about]` and `[[answers]]`, through a whole engine."""

from datetime import date, datetime, time

import pytest

from tests.fakes import FakeJudge, fake_models
from voicerag.engine import Engine
from voicerag.settings import Settings

WEDNESDAY = date(2026, 3, 4)
ABOUT = {
    "address": "4 Mill Lane\nOakham",
    "phone": "555-0142",
    "email": "desk@pool.example",
    "hours": "Mon-Fri 9am-5pm, Sat 10am-2pm, Sun closed; closed on Christmas Day",
}
PAGE = """# Elm Pool

Our address is 9 Old Road. The plumber's phone number is 555-0199.

## Closures

We are closed on March 6 for repairs.

## Lockers

A locker costs $2.
"""
DOGS = {
    "questions": ["Can I bring my dog?", "Are dogs allowed?"],
    "reply": "Dogs are welcome on the terrace.  A dog pass costs $3.",
}
SATURDAY = {"questions": "Is the sauna on on Saturday?", "reply": "All day."}


@pytest.fixture
def make(tmp_path):
    (tmp_path / "pool.md").write_text(PAGE)

    def make(judge=None, *, real=False, today=WEDNESDAY, at=time(12), **tables):
        tables = {"name": "Elm Pool", "reply": {"mode": "read"}, **tables}
        cache = {} if real else {"models": {"cache": tmp_path / ".cache"}}
        settings = Settings.model_validate(tables | cache)
        models = None if real else fake_models(settings, judge=judge or FakeJudge())
        now = datetime.combine(today, at)
        return Engine(tmp_path, settings, models=models, clock=lambda: now).dialog()

    return make


@pytest.mark.parametrize(
    ("asked", "reply"),
    [
        ("What is your address?", "Our address is 4 Mill Lane, Oakham."),
        ("What's the pool's phone number?", "Our phone number is 555-0142."),
        ("When do you open on Saturday?", "On Saturday we are open from 10 a.m. to 2 p.m."),
        ("Are you open on Sundays?", "On Sunday we are closed."),
        ("When do you close today?", "On Wednesday we are open from 9 a.m. to 5 p.m."),
        ("Are you open on Christmas Day?", "Closed on Christmas Day."),
        ("What are your hours?", f"Our hours are: {ABOUT['hours']}."),
    ],
)
def test_own_details_come_before_the_documents(make, asked, reply):
    turn = make(about=ABOUT).ask(asked)
    assert (turn.reply, turn.method, turn.source) == (reply, "pinned", None)


@pytest.mark.parametrize(
    ("today", "at", "reply"),
    [
        (WEDNESDAY, time(9), "We are open now, until 5 p.m."),
        (WEDNESDAY, time(8, 59), "We are closed now. We open today at 9 a.m."),
        (WEDNESDAY, time(17), "We are closed now. We open tomorrow at 9 a.m."),
        (date(2026, 3, 7), time(15), "We are closed now. We open on Monday at 9 a.m."),
        (date(2026, 3, 5), time(18), "We are closed now."),
        (date(2026, 3, 6), time(12), "We are closed on March 6 for repairs."),
    ],
)
def test_now_goes_by_the_clock_and_the_closures(make, today, at, reply):
    assert make(about=ABOUT, today=today, at=at).ask("Are you open now?").reply == reply


def test_a_closure_in_the_documents_is_cited_beside_the_usual_hours(make):
    turn = make(about=ABOUT).ask("Are you open on Friday?")
    assert turn.reply.startswith("For Friday, March 6: We are closed on March 6 for repairs. Other")
    assert turn.source == "pool"


def test_a_holiday_is_never_given_the_usual_hours_as_certain(make):
    assert make(about=ABOUT).ask("Are you open on Labor Day?").method != "pinned"
    assert "may differ" in make(about=ABOUT, today=date(2026, 9, 7)).ask("Are you open now?").reply


def test_a_weekday_that_falls_on_a_holiday_comes_with_a_warning(make):
    reply = make(about=ABOUT, today=date(2026, 9, 4)).ask("Are you open on Monday?").reply
    assert reply.startswith("For Monday, September 7: That is a public holiday")


def test_this_weekend_and_next_week_have_their_closures(make):
    about = {"hours": "Daily 9am-5pm (closed March 7)"}
    assert "Closed March 7" in make(about=about).ask("Are you open this weekend?").reply
    dialog = make(about=ABOUT, today=date(2026, 2, 25))
    assert "closed on March 6" in dialog.ask("Are you open next week?").reply


def test_a_closure_on_the_second_day_asked_about_is_not_missed(make):
    turn = make(about=ABOUT, today=date(2026, 3, 5)).ask("Are you open today or tomorrow?")
    assert "closed on March 6" in turn.reply


@pytest.mark.parametrize(
    "hours",
    [
        "Mon-Sat 9am-5pm; Sundays and public holidays 10am-4pm",
        "Daily 9am-5pm, closed Sundays and public holidays",
        "Mon-Sat 9am-5pm; Sundays 10am-4pm from June 1 to August 31",
        "April to October; Mon-Fri 9am-5pm",
    ],
)
def test_a_weekday_that_is_named_beside_dates_is_not_lost(make, hours):
    assert hours in make(about={"hours": hours}).ask("Are you open on Sundays?").reply


def test_hours_that_are_no_plain_week_are_said_as_written(make):
    turn = make(about={"hours": "Mondays 9-5, other days by appointment"}).ask(
        "Are you open today?"
    )
    assert turn.reply == "Our hours are: Mondays 9-5, other days by appointment."


def test_a_detail_that_is_not_given_is_left_to_the_documents(make):
    assert make(about={"phone": "555-0142"}).ask("What is your address?").source == "pool"


def test_a_taught_wording_is_answered_word_for_word_whatever_else_it_looks_like(make):
    answers = [DOGS, {"questions": ["Who are you?", "Call me back"], "reply": "Ask at the desk."}]
    tasks = [{"name": "call_back", "examples": ["call me back"]}]
    dialog = make(FakeJudge(lambda _: -9), answers=answers, tasks=tasks)
    turn = dialog.ask("um, are dogs allowed")
    assert (turn.outcome, turn.method, turn.reply) == ("answered", "pinned", DOGS["reply"])
    assert (
        dialog.ask("who are you").reply == dialog.ask("Call me back.").reply == "Ask at the desk."
    )


@pytest.mark.parametrize(("log_odds", "method"), [(9, "pinned"), (-9, None)])
def test_the_judge_decides_on_another_wording(make, log_odds, method):
    turn = make(FakeJudge(lambda _: log_odds), answers=[DOGS]).ask("May my dog come too?")
    assert turn.method == method


def test_another_day_is_another_question_whatever_the_judge_says(make):
    assert make(answers=[SATURDAY]).ask("Will the sauna be on on Saturday?").method == "pinned"
    assert make(answers=[SATURDAY]).ask("Is the sauna on on Sunday?").method != "pinned"


def test_a_question_marked_to_refuse_is_not_answered_from_the_documents(make):
    asked = "How much is a locker?"
    assert make().ask(asked).outcome == "answered"
    assert make(answers=[{"questions": asked, "refuse": True}]).ask(asked).outcome == "refused"


def test_a_taught_wording_may_be_the_message_that_a_task_asked_for(make):
    parameters = [{"name": "message", "question": "What is the message?", "format": "text"}]
    tasks = [{"name": "leave_message", "examples": ["take a message"], "parameters": parameters}]
    lost = {"questions": "I lost my key", "reply": "A new key is free."}
    dialog = make(FakeJudge(lambda _: -9), answers=[DOGS, lost], tasks=tasks)
    dialog.ask("take a message")
    asked = dialog.ask("Are dogs allowed?")
    assert (asked.method, asked.task.values) == ("pinned", {})
    assert dialog.ask("I lost my key").task.values == {"message": "I lost my key"}


def test_safety_comes_before_a_pinned_answer(make):
    answers = [{"questions": "There is a gas leak", "reply": "Open a window."}]
    dialog = make(answers=answers, safety={"phrases": ["gas leak"], "reply": "Leave now."})
    assert dialog.ask("There is a gas leak").outcome == "safety"


@pytest.mark.parametrize(
    ("tables", "reply"),
    [({"contact": "Ring the bell."}, "Ring the bell."), ({"about": ABOUT}, "555-0142")],
)
def test_whoever_wants_a_person_is_told_how_without_a_handoff_table(make, tables, reply):
    turn = make(FakeJudge(lambda _: -5), **tables).ask("Let me talk to a person.")
    assert turn.outcome == "handoff" and reply in turn.reply


@pytest.mark.real
def test_real_models_tell_our_details_from_anothers_and_follow_up_a_pinned_answer(make):
    dialog = make(real=True, about=ABOUT, answers=[DOGS])
    assert "Mill Lane" in dialog.ask("Where would I find you?").reply
    both = dialog.ask("Could I have your address and phone number?").reply
    assert "Mill Lane" in both and "555-0142" in both
    assert "555-0199" in dialog.ask("What's the plumber's number?").reply
    assert "10 a.m." in dialog.ask("What time do you open on Saturday?").reply
    assert dialog.ask("And on Sunday?").reply == "On Sunday we are closed."
    assert dialog.ask("Is it all right to come with a dog?").reply == DOGS["reply"]
    assert dialog.ask("And how much is the pass?").reply == DOGS["reply"]
    assert dialog.ask("How much is a locker?").source == "pool"
    assert dialog.ask("Can I bring my own food?").method != "pinned"


def test_a_vague_turn_gets_no_taught_answer_whatever_the_judge_says(make):
    answers = [{"questions": "What does a towel cost?", "reply": "One pound."}]
    assert make(answers=answers).ask("How much does the towel cost?").method == "pinned"
    assert make(answers=answers).ask("How much is it going to cost?").method != "pinned"


def test_a_follow_up_keeps_the_subject_of_a_taught_answer(make):
    lockers = {"questions": "Are there lockers?", "reply": "By the door."}
    judge = FakeJudge(lambda prompt: 5 if "$2" in prompt else -9)
    dialog = make(judge, answers=[lockers])
    assert dialog.ask("Are there lockers?").method == "pinned"
    assert dialog.ask("What do they cost?").reply == "A locker costs $2."
    assert judge.prompts[-1].startswith("Topic: Are there lockers.")


@pytest.mark.parametrize("asked", ["Can I bring my dog?", "Could I bring my big dog?"])
def test_an_answer_ends_with_its_last_day(make, asked):
    answers = [DOGS | {"until": WEDNESDAY}]
    assert make(answers=answers).ask(asked).method == "pinned"
    assert make(answers=answers, today=date(2026, 3, 5)).ask(asked).method != "pinned"


@pytest.mark.parametrize(
    "before",
    [
        [],
        ["Who painted Guernica?"],
        ["Can I leave a message?"],
        ["Who painted Guernica?", "Yes please."],
        ["Who painted Guernica?", "Yes please.", "Ann Lee", "212 555 0142"],
        ["Who painted Guernica?", "Yes please.", "Ann Lee", "212 555 0142", "Yes."],
    ],
)
def test_a_question_taught_word_for_word_gets_its_answer_anywhere_in_a_call(make, before):
    questions = ["Can I talk to a person?", "How much is it?", "Can I cancel that?", "Who are you?"]
    for question in questions:
        answers = [{"questions": questions, "reply": "Ask Sam."}]
        dialog = make(FakeJudge(lambda _: -9), answers=answers, messages={})
        *_, turn = map(dialog.ask, [*before, question])
        assert turn.reply.startswith("Ask Sam."), question
