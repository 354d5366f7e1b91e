from types import SimpleNamespace

import pytest
from pydantic import ValidationError

from tests.live.stage import Stage
from voicerag.kiosk.session import DISCLOSURE, Kiosk
from voicerag.live.events import ConversationEnded, ReplyEnded
from voicerag.settings import Settings
from voicerag.settings.devices import KioskSettings
from voicerag.turn import TaskRecord, Turn


class Lobby:
    """Plays the pipeline's part."""

    def __init__(self, greeting="", **kiosk):
        self.now_s, self.busy, self.announced, self.forgotten = 0.0, False, [], 0
        settings = Settings(greeting=greeting, kiosk=KioskSettings(**kiosk))
        self.dialog = SimpleNamespace(grace_s=0)
        self.kiosk = Kiosk(settings, lambda: self.now_s)

    def say(self, text):
        self.announced.append(text)

    def reset_conversation(self):
        self.forgotten += 1

    def wait(self, seconds=1, audio_flows=True):
        self.now_s += seconds
        self.kiosk.tick(self, audio_flows=audio_flows)

    def turn(self, outcome, heard="Something.", after_s=5, **fields):
        self.wait(after_s)
        turn = Turn(heard=heard, query=heard, outcome=outcome, reply="Well.", **fields)
        if admitted := self.kiosk.hooks.admit(turn):
            self.kiosk.hooks.on_event(ReplyEnded(turn, turn.reply, 1.0))
        self.wait(0)
        return admitted


@pytest.mark.parametrize("greeting", ["", "Welcome to Acme.", "Acme's automated helper here."])
def test_it_greets_once_audio_flows_and_always_says_it_is_automated(greeting):
    lobby = Lobby(greeting)
    lobby.wait(audio_flows=False)
    assert lobby.announced == []
    for audio_flows in (True, False, True):
        lobby.wait(audio_flows=audio_flows)
    [said] = lobby.announced
    assert greeting in said
    assert said.count("automated") == 1


def test_a_visitor_who_missed_the_greeting_is_told_once_at_a_pause():
    lobby = Lobby()
    lobby.turn("answered")
    lobby.kiosk.hooks.on_event(ConversationEnded())
    lobby.turn("task")
    assert len(lobby.announced) == 1
    lobby.turn("answered")
    lobby.turn("answered")
    assert lobby.announced[1:] == [DISCLOSURE]


def test_nothing_is_announced_between_an_offer_and_its_answer():
    lobby = Lobby()
    lobby.turn("answered")
    lobby.kiosk.hooks.on_event(ConversationEnded())
    lobby.turn("refused", offer="message")
    lobby.turn("answered", task=TaskRecord("message", "collecting", {}))
    assert len(lobby.announced) == 1
    lobby.turn("task", task=TaskRecord("message", "done", {}))
    assert lobby.announced[1:] == [DISCLOSURE]


def test_it_forgets_once_after_the_idle_time():
    lobby = Lobby(idle_s=20)
    lobby.turn("answered")
    lobby.wait(19)
    assert lobby.forgotten == 0
    lobby.wait(2)
    lobby.wait(100)
    assert lobby.forgotten == 1


def test_a_visitor_who_asks_for_a_minute_is_not_forgotten_meanwhile():
    lobby = Lobby(idle_s=20)
    lobby.dialog.grace_s = 90
    lobby.turn("smalltalk")
    lobby.wait(109)
    assert lobby.forgotten == 0
    lobby.wait(2)
    assert lobby.forgotten == 1


def test_small_talk_nearby_cannot_keep_a_conversation():
    lobby = Lobby(idle_s=20)
    lobby.turn("answered")
    for _ in range(4):
        lobby.turn("smalltalk", after_s=15)
    assert lobby.forgotten == 1


def test_a_visitor_is_heard_out_but_a_television_cannot_keep_a_conversation():
    lobby = Lobby(idle_s=20)
    lobby.turn("answered")
    lobby.busy = True
    lobby.wait(45)
    assert lobby.forgotten == 0
    lobby.wait(15)
    assert lobby.forgotten == 1


def test_the_wake_phrase_opens_one_conversation():
    lobby = Lobby(wake_phrase="hello desk")
    assert not lobby.turn("answered")
    assert lobby.turn("answered", "Hello desk, where do I park?")
    assert lobby.turn("answered")
    lobby.kiosk.hooks.on_event(ConversationEnded())
    assert not lobby.turn("smalltalk")
    assert lobby.turn("smalltalk", "Hello desk.")
    assert not lobby.turn("answered", after_s=60)


def test_the_wake_phrase_is_no_part_of_the_question():
    kiosk = Lobby(wake_phrase="hello desk").kiosk
    assert kiosk.hooks.rephrase("Hello desk, where do I park?") == "where do I park?"
    assert kiosk.hooks.rephrase("Hello, desk!") == "Hello."
    assert kiosk.hooks.rephrase("Where?") == "Where?"


def test_a_wake_phrase_too_short_to_tell_apart_is_refused():
    with pytest.raises(ValidationError, match="four letters"):
        KioskSettings(wake_phrase="?!")


def test_chatter_is_refused_twice_and_then_ignored_for_as_long_as_it_lasts():
    lobby = Lobby()
    assert [lobby.turn("refused") for _ in range(100)] == [True] * 2 + [False] * 98
    assert lobby.forgotten == 1
    assert lobby.turn("refused", after_s=46)


def test_a_visitor_is_served_through_the_chatter():
    lobby = Lobby()
    for _ in range(20):
        lobby.turn("refused", "Did you see the match?", similarity=0.05)
    assert [lobby.turn("refused", "Is there a lift?", similarity=0.6) for _ in "12"] == [
        True,
        False,
    ]
    assert lobby.turn("smalltalk")
    assert not lobby.turn("refused")
    assert lobby.turn("handoff")
    assert not lobby.turn("refused")
    assert lobby.turn("answered")
    assert lobby.turn("refused")


def test_safety_replies_pass_the_wake_phrase_and_the_muting():
    assert Lobby(wake_phrase="hello desk").turn("safety")
    lobby = Lobby(max_refusals=1)
    assert [lobby.turn(kind) for kind in ("refused", "refused", "safety")] == [True, False, True]


def test_a_sleeping_kiosk_lets_its_pipeline_answer_only_after_the_wake_phrase(monkeypatch):
    hooks = Lobby(wake_phrase="hello desk").kiosk.hooks
    stage = Stage(monkeypatch, admit=hooks.admit, rephrase=hooks.rephrase)
    stage.say("Where do I park?")
    assert stage.wait(3) == 0 and not stage.engine.committed
    stage.say("Hello desk, where do I park?")
    assert stage.wait(3) > 0
