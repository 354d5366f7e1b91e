import pytest

from tests.dialog.scripted import GARAGE, dialog, talk
from tests.fakes import FakeJudge
from voicerag.budget import Budget
from voicerag.settings import Settings
from voicerag.shared_models import Models
from voicerag.tasks.catalogue import load_tasks
from voicerag.understanding.analysis import Analyst

TASKS = {"tasks": GARAGE["tasks"]}


def started(text, judge, settings=TASKS):
    (turn,) = talk(text, settings=settings, judge=judge)
    return turn.task and turn.task.name


def test_an_example_needs_no_judge():
    judge = FakeJudge(lambda _: -9)
    assert started("Hi, please cancel my service.", judge) == "cancel_service"
    assert not judge.prompts


@pytest.mark.parametrize(("log_odds", "task"), [(9, "cancel_service"), (-9, None)])
def test_the_judge_settles_a_request_in_other_words(log_odds, task):
    assert started("would you scrap my service", FakeJudge(lambda _: log_odds)) == task


def test_a_request_costs_one_pass_of_the_judge():
    judge = FakeJudge(lambda _: -20)
    started("scrap my service", judge)
    assert len(judge.prompts) == 1


@pytest.mark.parametrize("text", ["is there a toilet", "what does a full service cost for a van?"])
def test_a_turn_far_from_every_task_is_never_judged(text):
    judge = FakeJudge()
    assert started(text, judge) is None and not judge.prompts


def with_counterexamples(*counterexamples):
    task = {"name": "cancel", "examples": ["cancel my service"], "counterexamples": counterexamples}
    return {"tasks": [task]}


@pytest.mark.parametrize(
    "text", ["Cancel the service reminders.", "would you cancel all of my service reminders"]
)
def test_a_counterexample_and_its_like_start_nothing(text):
    judge = FakeJudge(lambda _: 9)
    assert started(text, judge, with_counterexamples()) == "cancel"
    assert started(text, judge, with_counterexamples("cancel the service reminders")) is None


def test_a_phrase_cannot_be_in_both_of_a_tasks_lists():
    with pytest.raises(ValueError, match="an example and a counterexample"):
        dialog(with_counterexamples("Cancel my service"))


@pytest.mark.parametrize("text", ["wash my car", "I'd like to wash my car today"])
def test_another_tasks_counterexample_starts_its_own_task(text):
    tasks = [
        {"name": "polish", "examples": ["polish my car"], "counterexamples": ["wash my car"]},
        {"name": "wash", "examples": ["wash my car"]},
    ]
    assert started(text, FakeJudge(), {"tasks": tasks}) == "wash"


@pytest.mark.real
def test_the_real_llm_quotes_only_the_caller():
    settings = Settings.model_validate(GARAGE)
    models = Models(settings)
    tasks, analyst = load_tasks(settings.tasks, models), Analyst(models.llm)
    analysis = analyst.analyse(
        'it\'s "ABC123" \\ ) root ::= é', tasks, Budget(), "job, 3 letters then 3 digits"
    )
    assert analysis.words in "it's ABC123 root"
    assert analysis.task in ("cancel_service", "call_back", None)
