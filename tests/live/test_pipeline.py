from functools import partial
from types import SimpleNamespace

import pytest

from tests.live.stage import REPLY_S, Stage, index_of
from voicerag.audio import HEARING_RATE
from voicerag.live.replies import APOLOGY
from voicerag.transports.file import Collector

QUESTION = "When do you open?"


@pytest.fixture
def make(monkeypatch):
    return partial(Stage, monkeypatch)


@pytest.fixture
def stage(make):
    return make()


def start_reply(stage, question=QUESTION):
    stage.say(question)
    assert stage.wait(1.2) > 0


def test_a_turn_is_stored_before_it_is_spoken_and_reported_once_after(stage):
    start_reply(stage)
    assert (stage.engine.committed, stage.observer.turns) == ([QUESTION], [])
    stage.wait(5)
    [turn] = stage.observer.turns
    assert not turn.interrupted and not stage.pipeline.busy
    assert {"end_of_turn", "recognition", "synthesis"} < set(turn.timings_ms)
    assert all(stream.closed for stream in stage.recogniser.streams)


def test_voice_to_voice_runs_from_the_last_speech_and_counts_the_devices(stage):
    stage.pipeline.device_latency_s = 0.1
    stage.say(QUESTION)
    stage.thinker.held = True
    assert stage.wait(0.6) == 0
    stage.thinker.release()
    stage.wait(5)
    assert stage.observer.turns[0].timings_ms["voice_to_voice"] == pytest.approx(720, abs=1)


def test_the_reply_is_prepared_at_the_first_hint_of_a_pause_without_side_effects(stage):
    stage.say(QUESTION)
    assert stage.wait(0.14) == 0
    assert [heard for heard, _ in stage.engine.prepared] == [QUESTION]
    assert stage.engine.committed == []
    stage.say("On Sunday?")
    assert stage.engine.prepared[0][1].cancelled()
    stage.wait(6)
    assert stage.engine.committed == [f"{QUESTION} On Sunday?"]


def test_speech_before_a_slow_reply_starts_joins_the_turn(stage):
    stage.thinker.held = True
    stage.say(QUESTION)
    stage.wait(2)
    stage.say("On Sunday?")
    stage.thinker.release()
    stage.wait(6)
    assert stage.engine.committed == [f"{QUESTION} On Sunday?"]
    assert len(stage.engine.prepared) == 1


@pytest.mark.parametrize("start", ["I need a refill and, um", "It is five five", "here is my code"])
def test_something_half_said_is_waited_for(stage, start):
    stage.say(start)
    stage.wait(1.3)
    stage.say("the rest")
    stage.wait(6)
    assert stage.engine.committed == [f"{start} the rest"]


def test_a_bare_yes_is_heard_with_the_audio_before_it(stage):
    stage.wait(1)
    stage.say("yes", 0.1)
    stage.wait(1)
    assert stage.engine.committed == ["yes"]
    levels = [float(block[0]) for block in stage.recogniser.streams[0].blocks]
    assert levels[0] == 0 and sum(level > 0 for level in levels) == 5


@pytest.mark.parametrize("sound", ["", "Um."])
def test_a_sound_without_words_makes_no_turn(stage, sound):
    stage.say(sound)
    assert stage.wait(3) == 0
    assert not stage.engine.prepared and not stage.pipeline.busy


def test_an_interruption_stops_the_reply_and_is_answered(stage):
    start_reply(stage)
    assert stage.say("What about parking?") < 0.08
    stage.wait(6)
    assert [(turn.heard, turn.interrupted) for turn in stage.observer.turns] == [
        (QUESTION, True),
        ("What about parking?", False),
    ]


def test_stop_leaves_silence(stage):
    start_reply(stage)
    stage.say("stop", 0.3)
    assert stage.wait(3) == 0
    assert [turn.heard for turn in stage.observer.turns] == [QUESTION, "stop"]


@pytest.mark.parametrize("sound", ["", "Mm-hm.", "okay", "open at 9 on Saturday and we"])
def test_the_reply_goes_on_after_a_cough_a_backchannel_or_its_own_echo(stage, sound):
    stage.say(QUESTION)
    sounded_s = stage.wait(1) + stage.say(sound, 0.4) + stage.wait(6)
    assert REPLY_S <= sounded_s < REPLY_S + 0.2
    assert [turn.interrupted for turn in stage.observer.turns] == [False]


@pytest.mark.parametrize(
    ("heard", "duration_s", "turns"), [("tool", 0.3, 1), ("help", 0.3, 2), ("tool", 1, 2)]
)
def test_a_fragment_that_stops_with_the_reply_is_a_garbled_echo(stage, heard, duration_s, turns):
    start_reply(stage)
    stage.say(heard, duration_s)
    stage.wait(2)
    assert len(stage.engine.committed) == turns


def test_blips_hold_the_reply_only_so_often(stage):
    start_reply(stage)
    held = []
    for _ in range(4):
        stage.say("", 0.06)
        held.append(stage.wait(0.1) < 0.05)
        stage.wait(0.5)
    assert held == [True, True, True, False]


def test_a_persistent_echo_stops_pausing_the_reply(stage):
    stage.say(QUESTION)
    stage.wait(0.6)
    for _ in range(2):
        assert stage.say("we open", 0.3) < 0.2
        stage.wait(0.6)
    assert stage.say("on Saturday", 0.3) == pytest.approx(0.3)


@pytest.mark.parametrize(("after_s", "turns"), [(1.2, 1), (3.3, 2)])
def test_okay_answers_a_question_only_once_it_has_been_asked(stage, after_s, turns):
    stage.say("book it")
    stage.wait(after_s)
    stage.say("okay", 0.3)
    stage.wait(8)
    assert len(stage.engine.committed) == turns


def test_half_duplex_is_deaf_while_it_speaks(make):
    stage = make(turns={"half_duplex": True})
    start_reply(stage)
    assert stage.say("What about parking?") == pytest.approx(1)
    stage.wait(3)
    start_reply(stage, "Where are you?")
    assert stage.engine.committed == [QUESTION, "Where are you?"]


def test_endless_talk_is_capped_and_does_not_silence_the_reply(stage):
    assert stage.say("and now the news", 35) == pytest.approx(REPLY_S)
    assert len(stage.engine.committed) == 1
    assert stage.pipeline.idle_s > 1


def test_a_rejected_turn_leaves_no_trace(make):
    stage = make(admit=lambda turn: False)
    stage.say("lovely weather")
    assert stage.wait(3) == 0
    assert not stage.engine.committed
    assert stage.pipeline.idle_s == pytest.approx(4)


def test_the_rephrased_text_is_answered_and_the_original_recorded(make):
    stage = make(rephrase=lambda heard: heard.removeprefix("Hey desk, "))
    start_reply(stage, f"Hey desk, {QUESTION}")
    assert stage.engine.prepared[0][0] == QUESTION
    assert stage.engine.committed == [f"Hey desk, {QUESTION}"]


def test_a_failure_is_logged_and_apologised_for_and_life_goes_on(stage, caplog):
    stage.say("explode")
    stage.wait(5)
    start_reply(stage)
    assert stage.voice.said[0] == APOLOGY and "boom" in caplog.text
    assert stage.engine.committed == [QUESTION]


def test_a_broken_voice_does_not_apologise_for_ever(stage):
    stage.voice.clauses = lambda spoken: 1 / 0
    stage.say(QUESTION)
    stage.wait(20)
    assert len(stage.observer.errors) == 1 and not stage.pipeline.busy


def test_goodbye_and_forget_begin_new_conversations(stage):
    ended = []
    stage.observer.conversation_ended = lambda: ended.append(len(stage.observer.turns))
    for text in (QUESTION, "goodbye", QUESTION):
        stage.say(text)
        stage.wait(5)
    stage.say(QUESTION)
    stage.wait(0.2)
    stage.pipeline.reset_conversation()
    stage.wait(5)
    assert [turn.conversation for turn in stage.observer.turns] == ["0", "0", "1", "2"]
    assert ended == [2]


def test_an_announcement_waits_for_the_reply(stage):
    stage.say(QUESTION)
    sounded_s = stage.wait(1)
    stage.pipeline.say("We are closing.")
    assert sounded_s + stage.wait(8) == pytest.approx(2 * REPLY_S)


def test_closing_reports_the_turn_being_spoken(stage):
    start_reply(stage)
    stage.pipeline.__exit__()
    assert [turn.interrupted for turn in stage.observer.turns] == [True]


def test_the_journal_is_offered_the_utterance(stage):
    stored = []
    stage.engine.journal = SimpleNamespace(store_audio=lambda _, audio: stored.append(audio))
    start_reply(stage)
    assert (stored[0] > 0).sum() == HEARING_RATE


def test_partials_are_made_only_for_an_observer_that_shows_them(make):
    class Showing(Collector):
        def partial(self, text):
            shown.append(text)

    shown = []
    for observer, wanted in ((Collector(), False), (Showing(), True)):
        stage = make(observer=observer)
        start_reply(stage)
        assert stage.recogniser.streams[0].partials is wanted
    assert shown == [QUESTION, ""]


def test_speech_is_made_ahead_only_in_idle_time_and_again_after_a_reload(stage):
    start_reply(stage)
    assert stage.voice.warmed == []
    stage.wait(5)
    assert stage.voice.warmed == ["Hello.", APOLOGY, "We are upstairs."]
    assert not stage.pipeline.warming
    stage.engine.index = index_of("We have moved.")
    stage.wait(1)
    assert stage.voice.warmed[-1] == "We have moved."


def test_making_speech_ahead_stops_when_the_cache_is_full(stage):
    stage.voice.room = 1
    stage.wait(3)
    assert stage.voice.warmed == ["Hello."]
