import math

import pytest

from tests.dialog.scripted import GARAGE, record, talk
from tests.fakes import FakeJudge, FakeLanguageModel
from voicerag.budget import Budget
from voicerag.routing import intent
from voicerag.routing.analysis import Analyst
from voicerag.settings import Settings
from voicerag.shared_models import Models
from voicerag.tasks.catalogue import load_tasks


@pytest.mark.parametrize(
    "text", ["Hi, I'd like to cancel my service tomorrow, please", "can I cancel Friday's service?"]
)
def test_an_example_in_polite_words_needs_no_checker(text):
    assert talk(text)[0].task.name == "cancel_service"


@pytest.mark.parametrize(
    "text",
    [
        "how do I cancel my service?",
        "can I cancel my service online?",
        "don't cancel my service",
        "cancel my insurance",
        "postpone my service",
        "my service was cancelled",
    ],
)
def test_a_look_alike_starts_nothing_whatever_the_checker_says(text):
    assert talk(text, checker=FakeJudge(lambda _: 9))[0].task is None


@pytest.mark.parametrize(
    ("output", "starts", "disagreed"),
    [
        (record("scrap my service", "cancel_service"), True, False),
        (record("scrap", None, in_scope=False), False, False),
        (record("scrap my service", "call_back"), False, True),
        (record("my", "cancel_service"), False, True),
    ],
)
def test_in_doubt_the_llm_advises_and_code_decides(output, starts, disagreed, monkeypatch):
    monkeypatch.setattr(intent, "SURE_LOG_ODDS", math.inf)
    (turn,) = talk(
        "scrap my service", checker=FakeJudge(lambda _: 9), llm=FakeLanguageModel(output)
    )
    assert (turn.task is not None, turn.analysis.disagreed) == (starts, disagreed)


@pytest.mark.parametrize(
    "text",
    [
        "Could I have a call back?",
        "Would the mechanic be able to call me back?",
        "Is the mechanic able to call me back?",
        "Do you think someone could call me back?",
        "I have a question about my van, so please call me back",
    ],
)
def test_a_request_in_the_shape_of_a_question(text):
    assert talk(text, checker=FakeJudge(lambda _: 9))[0].task.name == "call_back"


@pytest.mark.parametrize("text", ["Can I call back?", "Is it possible to call back?"])
def test_offering_to_call_is_not_asking_to_be_called(text):
    assert talk(text, checker=FakeJudge(lambda _: 9))[0].task is None


def test_an_examples_negation_is_part_of_it():
    settings = {"tasks": [{"name": "cancel", "examples": ["I won't be able to come"]}]}
    assert talk("I want to come", settings=settings)[0].task is None
    assert talk("I will not be able to come today", settings=settings)[0].task.name == "cancel"


@pytest.mark.parametrize(("log_odds", "starts"), [(9, True), (-9, False)])
def test_the_checker_settles_a_request_in_other_words(log_odds, starts):
    (turn,) = talk("scrap my service", checker=FakeJudge(lambda _: log_odds))
    assert (turn.task is not None) == starts


def test_checking_stops_once_the_request_is_hopeless():
    checker = FakeJudge(lambda _: -20)
    talk("scrap my service", checker=checker)
    assert len(checker.prompts) == 1


def with_counterexamples(*counterexamples, examples=("cancel my service",)):
    task = {"name": "cancel", "examples": examples, "counterexamples": counterexamples}
    return {"settings": {"tasks": [task]}, "checker": FakeJudge(lambda _: 9)}


def test_a_counterexample_starts_nothing():
    text = "Please cancel the service reminders."
    options = with_counterexamples(text, examples=["cancel the service reminders for me"])
    assert talk(text.lower(), **options)[0].task is None
    assert talk(text, **with_counterexamples(examples=["cancel the reminders"]))[0].task


def test_enough_counterexamples_let_the_examples_overrule_a_rule():
    examples = ["my service has to go, it was cancelled at work", "cancel my service"]
    text = "my service was cancelled at work"
    others = [f"order part number {number}" for number in range(20)]
    assert talk(text, **with_counterexamples(*others, examples=examples))[0].task
    assert talk(text, **with_counterexamples(*others[1:], examples=examples))[0].task is None


@pytest.mark.parametrize(
    "text",
    ["I don't want to cancel my service any more", "Please tell me how to cancel my service"],
)
def test_no_list_overrules_a_refusal_or_an_open_question(text):
    others = [f"order part number {number}" for number in range(20)]
    assert talk(text, **with_counterexamples(*others))[0].task is None


def test_a_phrase_cannot_be_in_both_of_a_tasks_lists():
    with pytest.raises(ValueError, match="an example and a counterexample"):
        talk("hello", **with_counterexamples("Cancel my service"))


@pytest.mark.parametrize("text", ["wash my car", "I'd like to wash my car today"])
def test_another_tasks_counterexample_starts_its_own_task(text):
    tasks = [
        {"name": "polish", "examples": ["polish my car"], "counterexamples": ["wash my car"]},
        {"name": "wash", "examples": ["wash my car"]},
    ]
    assert talk(text, settings={"tasks": tasks})[0].task.name == "wash"


def test_asking_for_a_number_is_not_asking_for_a_call():
    (turn,) = talk("give me the number to call back", checker=FakeJudge(lambda _: 9))
    assert turn.task is None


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
