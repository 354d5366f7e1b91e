"""The real dialog in the real pipeline: what must be heard before a request is taken."""

import pytest

from tests.dialog.scripted import dialog
from tests.live.stage import REPLY_S, Engine, Stage


@pytest.fixture
def taken():
    return []


@pytest.fixture
def stage(monkeypatch, taken):
    monkeypatch.setattr(Engine, "dialog", lambda engine, caller: dialog(take=taken.append))
    stage = Stage(monkeypatch)
    stage.say("cancel my service")
    stage.wait(REPLY_S + 2)
    stage.say("A B C 1 2 3")
    assert stage.wait(2.2) > 0
    return stage


def test_a_yes_over_the_values_has_them_read_again(stage, taken):
    stage.say("yes that is right")
    stage.wait(REPLY_S + 2)
    assert not taken
    assert "A B C" in stage.voice.said[-1].replace(",", "")
    stage.say("yes")
    stage.wait(2)
    assert [request.values for request in taken] == [{"job": "ABC123"}]


def test_a_read_back_cut_short_by_another_turn_cannot_be_confirmed_later(stage, taken):
    stage.say("hold on")
    stage.wait(REPLY_S + 2)
    stage.say("yes")
    stage.wait(2)
    assert not taken


@pytest.mark.parametrize("pause_s", [0, 0.2])
@pytest.mark.parametrize(("said", "requests"), [("yes", 1), ("no", 0)])
def test_an_answer_just_before_hanging_up_counts(stage, taken, pause_s, said, requests):
    stage.wait(REPLY_S + 1)
    stage.say(said, 0.4)
    stage.wait(pause_s)
    assert not taken
    stage.pipeline.__exit__()
    assert len(taken) == requests
    assert stage.turns[-1].heard == said
