from functools import partial
from types import SimpleNamespace

import pytest

from tests.live.stage import REPLY, REPLY_S, Stage, index_of
from voicerag.audio import HEARING_RATE
from voicerag.live import pipeline as pipeline_module
from voicerag.live.events import ConversationEnded, InputLevel, PartialTranscript, ReplyEnded
from voicerag.live.replies import APOLOGY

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
    assert (stage.engine.committed, stage.turns) == ([QUESTION], [])
    stage.wait(5)
    [turn] = stage.turns
    assert not turn.interrupted and not stage.pipeline.busy
    assert {"end_of_turn", "recognition", "synthesis"} < set(turn.timings_ms)
    assert all(stream.closed for stream in stage.recogniser.streams)


def test_voice_to_voice_runs_from_the_last_speech_and_counts_the_devices(stage):
    stage.pipeline.player.device_latency_s = 0.1
    stage.say(QUESTION)
    stage.reply_worker.held = True
    assert stage.wait(0.6) == 0
    stage.reply_worker.release()
    stage.wait(5)
    assert stage.turns[0].timings_ms["voice_to_voice"] == pytest.approx(720, abs=1)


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
    stage.reply_worker.held = True
    stage.say(QUESTION)
    stage.wait(2)
    stage.say("On Sunday?")
    stage.reply_worker.release()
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


def test_a_barge_in_stops_the_reply_and_is_answered(stage):
    start_reply(stage)
    assert stage.say("What about parking?") < 0.08
    stage.wait(6)
    assert [(turn.heard, turn.interrupted) for turn in stage.turns] == [
        (QUESTION, True),
        ("What about parking?", False),
    ]


def test_stop_leaves_silence(stage):
    start_reply(stage)
    stage.say("stop", 0.3)
    assert stage.wait(3) == 0
    assert [turn.heard for turn in stage.turns] == [QUESTION, "stop"]


@pytest.mark.parametrize("sound", ["", "Mm-hm.", "okay", "open at 9 on Saturday and we"])
def test_the_reply_goes_on_after_a_cough_a_backchannel_or_its_own_echo(stage, sound):
    stage.say(QUESTION)
    sounded_s = stage.wait(1) + stage.say(sound, 0.4) + stage.wait(6)
    assert REPLY_S <= sounded_s < REPLY_S + 0.2
    assert [turn.interrupted for turn in stage.turns] == [False]


@pytest.mark.parametrize(
    ("heard", "duration_s", "turns"), [("tool", 0.3, 1), ("help", 0.3, 2), ("tool", 1, 2)]
)
def test_a_fragment_that_stops_with_the_reply_is_a_garbled_echo(stage, heard, duration_s, turns):
    start_reply(stage)
    stage.say(heard, duration_s)
    stage.wait(2)
    assert len(stage.engine.committed) == turns


@pytest.mark.parametrize("room", [True, False])
@pytest.mark.parametrize(
    ("heard", "duration_s", "goes_on"),
    [("tool", 0.3, True), ("tool", 0.7, True), ("tool", 1, False), ("help", 0.7, False),
     ("stop", 0.7, False), ("Parking?", 0.7, False)],
)  # fmt: skip
def test_the_reply_goes_on_after_a_misheard_murmur(make, room, heard, duration_s, goes_on):
    stage = make(room=room)
    start_reply(stage)
    stage.say(heard, duration_s)
    stage.wait(8)
    assert [turn.interrupted for turn in stage.turns] == ([False] if goes_on else [True, False])


def test_a_brief_word_between_replies_is_a_turn(stage):
    stage.say("tool", 0.3)
    stage.wait(2)
    assert stage.engine.committed == ["tool"]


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


def test_a_rejected_turn_leaves_no_trace(make):
    stage = make(admit=lambda turn: False)
    stage.say("lovely weather")
    assert stage.wait(3) == 0
    assert not stage.engine.committed
    assert not stage.events


def test_the_rephrased_text_is_answered_and_the_original_recorded(make):
    stage = make(rephrase=lambda heard: heard.removeprefix("Hey desk, "))
    start_reply(stage, f"Hey desk, {QUESTION}")
    assert stage.engine.prepared[0][0] == QUESTION
    assert stage.engine.committed == [f"Hey desk, {QUESTION}"]


def test_a_failure_is_logged_once_and_apologised_for_and_life_goes_on(stage, caplog):
    stage.say("explode")
    stage.wait(5)
    start_reply(stage)
    assert stage.voice.said[0] == APOLOGY and caplog.text.count("failed: boom") == 1
    assert stage.engine.committed == [QUESTION]


def test_an_apologys_own_echo_gets_no_apology(stage):
    stage.say("explode")
    stage.wait(1.5)
    stage.say("explode", 0.3)
    stage.wait(10)
    assert stage.voice.said == [APOLOGY]


def test_a_failure_to_record_the_last_turn_does_not_cut_the_next_in_two(stage):
    stage.engine.dialogs[0].finish = lambda turn, **fields: 1 / 0
    start_reply(stage)
    storage = stage.pipeline.workers.storage
    storage.held = True
    stage.wait(3)
    stage.say("Can I park")
    storage.release()
    stage.say("at night?")
    stage.wait(1)
    assert stage.engine.committed[1:] == ["Can I park at night?"]


def test_a_broken_voice_does_not_apologise_for_ever(stage):
    stage.voice.captioned_clauses = lambda spoken: 1 / 0
    stage.say(QUESTION)
    stage.wait(20)
    assert len(stage.errors) == 1 and not stage.pipeline.busy


def test_goodbye_and_a_reset_begin_new_conversations(stage):
    for text in (QUESTION, "goodbye", QUESTION):
        stage.say(text)
        stage.wait(5)
    stage.say(QUESTION)
    stage.wait(0.2)
    stage.pipeline.reset_conversation()
    stage.wait(5)
    assert [turn.conversation for turn in stage.turns] == ["0", "0", "1", "2"]
    assert stage.events[4] == ConversationEnded() and len(stage.events) == 9


def test_an_announcement_waits_for_the_reply(stage):
    stage.say(QUESTION)
    sounded_s = stage.wait(1)
    stage.pipeline.say("We are closing.")
    assert sounded_s + stage.wait(8) == pytest.approx(2 * REPLY_S)


def test_closing_reports_the_turn_being_spoken(stage):
    start_reply(stage)
    stage.pipeline.__exit__()
    assert [turn.interrupted for turn in stage.turns] == [True]


def test_the_journal_is_offered_the_utterance(stage):
    stored = []
    stage.engine.journal = SimpleNamespace(store_audio=lambda _, audio: stored.append(audio))
    start_reply(stage)
    assert (stored[0] > 0).sum() == HEARING_RATE


@pytest.mark.parametrize("captions", [False, True])
def test_partials_and_levels_are_shown_only_for_captions(make, captions):
    stage = make(captions=captions)
    start_reply(stage)
    shown = [event.text for event in stage.events_of(PartialTranscript)]
    assert shown == ([QUESTION, ""] if captions else [])
    assert bool(stage.events_of(InputLevel)) is captions


def test_each_event_can_be_taken_once(stage):
    stage.say("goodbye")
    stage.wait(5)
    assert list(stage.pipeline.take_events()) == stage.events != []
    assert not list(stage.pipeline.take_events())


def test_a_whole_reply_is_reported_as_played_once_though_a_pause_rewound_it(stage):
    start_reply(stage)
    stage.say("Mm-hm.", 0.4)
    stage.wait(6)
    [ended] = stage.events_of(ReplyEnded)
    assert (ended.played_text, ended.played_s) == (REPLY, REPLY_S)


def test_an_interrupted_reply_reports_only_what_was_played(stage):
    stage.say(QUESTION)
    sounded_s = stage.wait(1.9) + stage.say("stop", 0.3) + stage.wait(2)
    interrupted, silent = stage.events_of(ReplyEnded)
    assert interrupted.played_s == pytest.approx(sounded_s, abs=0.011)
    assert interrupted.played_text == "We open at nine on Saturday"
    assert (silent.played_text, silent.played_s) == ("", 0)


def test_a_failure_in_discarded_work_is_logged_without_an_apology(stage, caplog):
    stage.say("explode")
    stage.wait(0.2)
    stage.say("and more")
    assert caplog.text.count("failed: boom") == 1
    assert not stage.errors and not stage.voice.said


def test_a_turn_that_cannot_commit_is_not_spoken(stage):
    stage.engine.dialogs[0].commit = lambda prepared: 1 / 0
    stage.say(QUESTION)
    assert stage.wait(8) == pytest.approx(REPLY_S)
    assert stage.voice.said[-1] == APOLOGY and len(stage.errors) == 1
    assert not stage.turns and not stage.pipeline.busy


def test_a_record_that_cannot_be_updated_on_closing_is_reported(stage):
    stage.engine.dialogs[0].finish = lambda turn, **fields: 1 / 0
    start_reply(stage)
    stage.pipeline.__exit__()
    assert len(stage.errors) == 1


def test_a_full_inbox_drops_audio_with_a_warning_and_keeps_commands(stage, monkeypatch, caplog):
    monkeypatch.setattr(pipeline_module, "MAX_BACKLOG_BLOCKS", 10)
    with monkeypatch.context() as stalled:
        stalled.setattr(stage.pipeline, "_drain", lambda: None)
        stage.pipeline.say("Before.")
        stage.wait(1)
        stage.pipeline.say("After.")
    assert stage.pipeline.dropped_blocks == 91
    assert caplog.text.count("audio blocks dropped") == 7
    stage.pipeline._drain()
    assert stage.voice.said == ["Before.", "After."]


def test_speech_is_made_ahead_only_in_idle_time_and_again_after_a_reload(stage):
    start_reply(stage)
    assert stage.voice.warmed == []
    stage.wait(5)
    assert stage.voice.warmed == ["Hello.", APOLOGY, "We are upstairs."]
    assert stage.pipeline.warmer.done
    stage.engine.index = index_of("We have moved.")
    stage.wait(1)
    assert stage.voice.warmed[-1] == "We have moved."
    stage.engine.stock_replies = lambda: ["Welcome."]
    stage.engine.settings = stage.engine.settings.model_copy()
    stage.wait(1)
    assert "Welcome." in stage.voice.warmed


def test_making_speech_ahead_stops_when_the_cache_is_full(stage):
    stage.voice.room = 1
    stage.wait(3)
    assert stage.voice.warmed == ["Hello."]


def test_faults_that_follow_each_other_are_counted(stage, caplog):
    for _ in range(4):
        stage.say("explode", 0.3)
        stage.wait(1)
    stage.pipeline.__exit__()
    assert len(stage.errors) == 1
    assert caplog.messages[-1] == "Further failures: 3 in all."
