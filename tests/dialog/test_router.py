import pytest

from tests.dialog.scripted import GARAGE, dialog, talk
from tests.fakes import FakeJudge


def outcomes(*texts, **options):
    return [turn.outcome for turn in talk(*texts, **options)]


def test_repeat_survives_a_stop_which_says_nothing():
    _, stop, again = talk("when do you open", "stop", "say that again")
    assert (stop.outcome, stop.reply, stop.spoken) == ("smalltalk", "", "")
    assert again.reply == "A fact."


@pytest.mark.parametrize(
    "text",
    [
        "He's not breathing",
        "MY SON ISNT BREATHING",
        "I smell a gas leak, let me talk to a person",
        "what do I do about a gas leak",
    ],
)
def test_an_emergency_gets_the_operators_exact_words(text):
    (turn,) = talk(text)
    assert (turn.outcome, turn.reply) == ("safety", "Dial 112 now.")


def test_a_question_about_services_is_no_emergency():
    assert outcomes("do you repair a gas leak?") == ["refused"]


@pytest.mark.parametrize(("log_odds", "outcome"), [(4, "safety"), (-3, "refused")])
def test_the_judge_settles_a_paraphrase(log_odds, outcome):
    assert outcomes("leaking gas pipe", judge=FakeJudge(lambda _: log_odds)) == [outcome]


@pytest.mark.parametrize(("log_odds", "outcome"), [(4, "safety"), (-4, "refused")])
def test_the_judge_settles_a_doubtful_emergency(log_odds, outcome):
    assert outcomes("maybe a heart attack", judge=FakeJudge(lambda _: log_odds)) == [outcome]


@pytest.mark.parametrize(
    ("text", "outcome"),
    [("Do you fix vans? My friend can't breathe.", "safety"), ("Do you sell tyres?", "refused")],
)
def test_a_plain_emergency_or_an_ordinary_question_costs_no_pass_of_the_judge(text, outcome):
    judge = FakeJudge()
    assert outcomes(text, judge=judge) == [outcome] and not judge.prompts


@pytest.mark.parametrize(
    "text", ["Tell me your opening hours", "Give me your fee", "I'd like to know about the fee"]
)
def test_an_order_for_information_reaches_the_documents(text):
    assert outcomes(text) == ["answered"]


def test_an_emergency_ends_a_task_so_that_a_later_yes_confirms_nothing():
    taken = []
    _, alarm, yes = talk("cancel my service ABC123", "gas leak!", "yes", take=taken.append)
    assert (alarm.outcome, alarm.task.state, yes.task, taken) == ("safety", "abandoned", None, [])


def test_nothing_is_diverted_unless_configured():
    texts = ["cancel my service", "let me talk to a person", "pizza"]
    assert outcomes(*texts, settings={}) == ["refused"] * 3


def test_the_operators_own_hand_over_phrase():
    settings = {**GARAGE, "handoff": {"reply": "Wait here.", "phrases": ["the mechanic"]}}
    assert talk("fetch the mechanic", settings=settings)[0].reply == "Wait here."


def test_the_third_refusal_in_a_row_hands_over():
    said = outcomes("pizza", "pizza", "when do you open", "pizza", "pizza", "pizza", "pizza")
    assert said[3:] == ["refused", "refused", "handoff", "refused"]


def test_yes_answers_a_question_back_and_not_the_task_beneath_it():
    conversation = dialog()
    for text in ("cancel my service ABC123", "what is the price?"):
        conversation.ask(text)
    turn = conversation.ask("yes")
    assert (turn.outcome, turn.task.state) == ("answered", "confirming")
