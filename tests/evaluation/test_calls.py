from typing import get_args

import pytest

from tests.evaluation.results import call, offered, result
from voicerag.evaluation.calls import calls_in
from voicerag.evaluation.summary import summarise
from voicerag.turn import Outcome

GOAL = {"goal": True}


@pytest.mark.parametrize(
    ("expect", "apt", "misleading"),
    [
        ("answer", {"answered"}, {"task", "safety"}),
        ("refuse", {"refused", "clarify", "handoff"}, {"answered", "task", "safety"}),
        ("chat", {"smalltalk"}, {"answered", "task", "safety"}),
        ("help", {"task", "handoff"}, {"safety"}),
    ],
)
def test_which_outcomes_are_apt_and_which_mislead(expect, apt, misleading):
    results = [result(outcome, expect=expect) for outcome in get_args(Outcome)]
    assert {each.turn.outcome for each in results if each.apt} == apt
    assert {each.turn.outcome for each in results if each.misleads} == misleading


def test_an_offer_of_a_message_is_apt_for_help_but_is_no_answer():
    assert result("refused", expect="help", offer="message").apt
    assert not result("clarify", expect="help", offer="passage").apt
    assert not result("refused", offer="message").apt


def test_a_wrong_answer_misleads_unless_it_was_offered_first():
    wrong = result(best="hours")
    verdicts = [(each.apt, each.misleads) for each in (wrong, offered(wrong), offered(result()))]
    assert verdicts == [(False, True), (False, False), (True, False)]


def test_a_call_succeeds_if_its_goals_are_met_and_nothing_misleads():
    met = result(label=GOAL)
    results = [
        *call("a miss beside the goal", met, result("refused")),
        *call("a goal missed", met, result("refused", label=GOAL)),
        *call("misled", met, result(expect="chat")),
    ]
    assert [each.succeeds for each in calls_in(results)] == [True, False, False]


def test_calls_leave_the_figures_of_the_cases_as_they_are():
    cases = [result(), result("clarify", offer="passage"), result(expect="refuse")]
    assert summarise([*cases, *call("a", result())]) | {"calls": None} == summarise(cases)


def test_the_figures_of_calls_alone():
    summary = summarise(
        [
            *call("a", offered(result(), kind="story", label=GOAL), result(kind="story")),
            *call("b", result("refused", expect="help", offer="message"), result(expect="chat")),
        ]
    )
    assert (summary["turns"], summary["right"], summary["wrong"]) == (2, 0.5, 0)
    calls = summary["calls"]
    names = ("calls", "succeed", "turns", "apt", "misleading", "offered")
    assert [calls[name] for name in names] == [2, 0.5, 4, 0.75, 0.25, 0.25]
    assert calls["offers"] == {"more": 0, "passage": 0.25, "message": 0.25}
    assert {k: rates["apt"] for k, rates in calls["kinds"].items()} == {"story": 1, "direct": 0.5}
    misleading = {expect: rates["misleading"] for expect, rates in calls["expects"].items()}
    assert misleading == {"answer": 0, "chat": 1, "help": 0}
