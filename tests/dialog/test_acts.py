"""What each act is answered with, on a scripted classifier."""

from dataclasses import replace
from datetime import datetime

import pytest

from tests.dialog.scripted import GARAGE, FakeQuestions, dialog, talk
from tests.fakes import FakeJudge, fake_models
from voicerag.budget import Budget
from voicerag.dialog import lines
from voicerag.dialog.questions import Memory
from voicerag.dialog.router import Router
from voicerag.dialog.state import State
from voicerag.query.followups import Context
from voicerag.settings import Settings
from voicerag.turn import Citation
from voicerag.understanding.phrase_cache import PhraseCache

OPEN = "when do you open"
ACTS = {
    "what a pity": {"disappointment": 1},
    "so that's a yes?": {"verdict": 1},
    "book the open bay": {"order": 1},
    "what do I owe": {"own_account": 1},
    "hola": {"language": 1},
    "it was the wrong job": {"take_back": 0.9, "question": 0.1},
    "drop the whole thing": {"never_mind": 1},
}
NEEDING_A_PERSON = ["book the open bay", "what do I owe", "I want to complain", "leave a message"]


def last(*texts, **options):
    return talk(*texts, **{"acts": ACTS} | options)[-1]


@pytest.mark.parametrize("text", ["thanks", "okay", "what a pity", "hello", "hang on", "yes"])
def test_small_talk_is_not_answered_in_the_same_words_twice_running(text):
    _, *turns = talk(OPEN, text, text, text, acts=ACTS)
    assert {turn.outcome for turn in turns} == {"smalltalk"}
    assert turns[0].reply != turns[1].reply != turns[2].reply


@pytest.mark.parametrize("text", ["thanks", "hang on", "no", "never mind", "operator"])
def test_the_subject_of_the_call_outlasts_a_turn_that_asks_nothing(text):
    settings = Settings.model_validate(GARAGE)
    models = fake_models(settings, judge=FakeJudge(lambda _: -5))
    router = Router(settings, models, PhraseCache(models.embedder))
    memory = Memory(
        context=Context().then("What is a wash?"), rest=(Citation("wash", "Wax is extra."),)
    )
    _, after = router.route(text, State(memory=memory), None, datetime.now(), Budget())
    assert after.memory == memory


def test_a_caller_who_fetched_a_pen_hears_the_answer_again():
    assert last(OPEN, "hang on", "say that again").reply == "A fact."


def test_no_to_anything_else_ends_the_call():
    assert last(OPEN, "okay", "no thanks").reply == lines.GOODBYE
    assert last(OPEN, "no thanks").reply != lines.GOODBYE


def test_a_doubtful_goodbye_does_not_hang_up():
    acts = {"right then": {"goodbye": 0.5, "thanks": 0.45}}
    assert last(OPEN, "right then", acts=acts).reply == lines.ANYTHING_ELSE


def test_a_verdict_is_the_evidence_as_it_stands():
    turn = last(OPEN, "what a pity", "so that's a yes?")
    assert (turn.outcome, turn.reply, turn.source) == ("answered", "The fact.", "facts")
    assert turn.method == "extracted"


def test_a_verdict_after_a_refusal_does_not_reach_back_to_an_earlier_answer():
    turn = last(OPEN, "pizza", "so that's a yes?")
    assert (turn.outcome, turn.source) == ("refused", None)


@pytest.mark.parametrize("text", [*NEEDING_A_PERSON, "operator", "hola"])
def test_what_needs_a_person_is_given_the_way_to_one(text):
    turn = last(text)
    assert turn.outcome == "handoff" and turn.reply.endswith("Ring the bell for a person.")
    assert last(text, settings={}).outcome == "refused"


def test_an_undeclared_order_hears_what_can_be_done():
    assert "cancel a service or to call back" in last("book the open bay").reply


def test_a_caller_in_another_language_is_told_of_ours():
    assert "English" in last("hola").reply


@pytest.mark.parametrize(
    ("text", "chances", "outcome"),
    [
        ("is the bay open to book", {"order": 0.9}, "answered"),
        ("is the bay maybe open to book", {"order": 0.9}, "handoff"),
        ("is the bay maybe open to book", {"order": 0.4}, "answered"),
        ("can I book a pizza", {"order": 0.9}, "handoff"),
        ("can I book a pizza", {"order": 0.4}, "refused"),
        ("it is open, then", {"remark": 0.3, "thanks": 0.3}, "answered"),
        ("it is pizza, then", {"remark": 0.3, "thanks": 0.3}, "smalltalk"),
        ("it is open, then", {"remark": 0.5, "thanks": 0.4}, "smalltalk"),
    ],
)
def test_the_documents_settle_a_doubt(text, chances, outcome):
    assert last(text, acts={text: chances}).outcome == outcome


@pytest.mark.parametrize(("chance", "outcome"), [(1.0, "refused"), (0.8, "task")])
def test_a_plain_question_about_a_task_does_not_start_it(chance, outcome):
    text = "can I cancel my service online?"
    judge = FakeJudge(lambda prompt: 9 if "cancel a service" in prompt else -5)
    assert last(text, acts={text: {"question": chance}}, judge=judge).outcome == outcome


def test_a_listed_example_starts_its_task_whatever_the_act():
    assert last("cancel my service", acts={"cancel my service": {"remark": 1}}).outcome == "task"


@pytest.mark.parametrize("text", ["give me a second", "pardon", "who are you"])
def test_a_word_about_the_call_is_no_name(text):
    turn = last("call me back", text)
    assert (turn.outcome, turn.task.state, turn.task.values) == ("smalltalk", "collecting", {})


def test_a_task_can_be_given_up_in_free_words():
    assert last("cancel my service", "drop the whole thing").task.state == "abandoned"


@pytest.mark.parametrize("text", ["goodbye", "operator", "call me back"])
def test_a_dropped_task_is_told_to_the_caller(text):
    assert "not taken your request to cancel a service" in last("cancel my service", text).reply


@pytest.mark.parametrize(
    ("text", "outcome", "ending"),
    [
        ("Yes, and I want a person.", "handoff", "Ring the bell for a person."),
        ("Yes, and call me back.", "task", "Your name?"),
        ("Yes, and when do you open?", "answered", "A fact."),
        ("Yes, and there's a gas leak.", "safety", "Dial 112 now."),
    ],
)
def test_a_yes_confirms_the_request_before_the_rest_of_the_turn_is_heard(text, outcome, ending):
    taken = []
    turn = last("cancel my service ABC123", text, take=taken.append)
    assert [request.values for request in taken] == [{"job": "ABC123"}]
    assert (turn.outcome, turn.task.state) == (outcome, "done")
    assert ending in turn.reply


@pytest.mark.parametrize("text", ["Yes, and make it ABC124.", "Yes, and the van's too."])
def test_a_yes_with_a_change_confirms_nothing(text):
    assert last("cancel my service ABC123", text).task.state == "confirming"


def test_a_yes_to_a_read_back_that_was_cut_off_confirms_nothing():
    conversation = dialog()
    conversation.ask("cancel my service ABC123")
    prepared = conversation.prepare("Yes, and I want a person.", Budget(), played="That is")
    assert prepared.turn.task.state == "abandoned"


def test_only_a_confirmed_request_can_be_taken_back():
    assert last(OPEN, "it was the wrong job").reason is None
    turn = last("cancel my service ABC123", "yes", "thanks", "it was the wrong job")
    assert turn.outcome != "smalltalk" and turn.reply != "I don't know."


@pytest.mark.parametrize(
    ("text", "outcome"), [("what is my fee", "answered"), ("maybe my fee is due", "handoff")]
)
def test_a_question_about_ones_own_account_hears_only_a_sure_rule(text, outcome, monkeypatch):
    answer = FakeQuestions.answer

    def surely(*arguments):
        turn, memory = answer(*arguments)
        return replace(turn, confidence=turn.confidence or 0.9), memory

    monkeypatch.setattr(FakeQuestions, "answer", surely)
    assert last(text, acts={text: {"own_account": 1}}).outcome == outcome
