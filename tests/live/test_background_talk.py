import pytest

from tests.live.stage import Stage
from voicerag.live.events import ReplyStarted

QUESTION = "When do you open on Saturday?"


class Lobby(Stage):
    """A scripted text's level follows from its place in the list, so these two are 19 dB apart."""

    def __init__(self, monkeypatch):
        super().__init__(monkeypatch)
        self.recogniser.texts = ["faint", *[""] * 19, "softer", *[""] * 59, QUESTION]

    def talk(self, text, duration_s):
        level = (self.recogniser.texts.index(text) + 10) / 100
        return self._run(self.recogniser.speech("", duration_s) * 0 + level)


@pytest.fixture
def lobby(monkeypatch):
    return Lobby(monkeypatch)


@pytest.mark.parametrize(("before_s", "after_s"), [(2, 1.3), (0, 2.2)])
def test_the_turn_ends_when_the_caller_stops_and_the_reply_plays_on(lobby, before_s, after_s):
    lobby.talk("faint", before_s)
    lobby.talk(QUESTION, 2)
    lobby.talk("faint", after_s)
    assert len(lobby.events_of(ReplyStarted)) == 1
    lobby.talk("faint", 8)
    [turn] = lobby.turns
    assert QUESTION in turn.heard and not turn.interrupted


def test_a_caller_who_trails_off_is_heard_out(lobby):
    lobby.talk(QUESTION, 2)
    lobby.talk("faint", 1.6)
    assert not lobby.engine.committed
    lobby.wait(2)
    assert lobby.engine.committed == [f"{QUESTION} faint"]


def test_a_faint_caller_after_a_loud_one_is_heard(lobby):
    lobby.talk(QUESTION, 2)
    lobby.wait(4)
    lobby.talk("faint", 4)
    lobby.wait(2)
    assert lobby.engine.committed == [QUESTION, "faint"]


def test_a_softer_caller_is_heard_over_the_background(lobby):
    for text, duration_s in (
        ("faint", 2),
        (QUESTION, 2),
        ("faint", 5),
        ("softer", 1),
        ("faint", 3),
    ):
        lobby.talk(text, duration_s)
    assert len(lobby.engine.committed) == 2 and "softer" in lobby.engine.committed[1]


def test_background_that_has_stopped_is_forgotten(lobby):
    lobby.talk("faint", 2)
    lobby.talk(QUESTION, 2)
    lobby.wait(8)
    lobby.talk("faint", 1)
    lobby.wait(2)
    assert lobby.engine.committed[1:] == ["faint"]
