import pytest

from tests.server.harness import COSTS, HOURS, OPENS, WASH
from voicerag.live.events import ReplyEnded
from voicerag.transports.connection import Ending


@pytest.fixture
def call(virtual):
    return virtual("browser")


def audio_s(call):
    return sum(len(sent) for sent in call.socket.sent if isinstance(sent, bytes)) / 2 / 22_050


def test_a_spoken_turn_is_captioned_answered_and_recorded(call):
    call.wait(0.1)
    call.say(HOURS, 5)
    states = [message["state"] for message in call.sent("state")]
    assert states == ["idle", "hearing", "speaking", "idle"]
    assert [message["text"] for message in call.sent("caption")] == [HOURS, ""]
    [reply], [turn] = call.sent("reply"), call.sent("turn")
    assert reply["text"] == OPENS and reply["record"]["evidence"] == OPENS
    assert turn["record"]["timings_ms"]["voice_to_voice"] > 0
    shares = [message["share"] for message in call.sent("progress")]
    assert shares == sorted(shares) and shares[-1] > 0.7
    assert audio_s(call) == pytest.approx(0.3 * len(turn["record"]["spoken"].split()), abs=0.03)


def test_it_is_thinking_while_the_models_work(call):
    call.call.pipeline.workers.reply.held = True
    call.say(HOURS, 1)
    assert call.sent("state")[-1]["state"] == "thinking"


def test_a_reply_made_in_the_middle_of_a_tick_is_announced_before_its_audio(call):
    call.call.pipeline.push_text(HOURS, reads_replies=True)
    call.run(call.call.transport.send_due())
    assert not audio_s(call)
    call.wait(0.1)
    assert call.sent("reply") and audio_s(call)


def test_speech_over_a_reply_clears_it(call):
    call.command("text", 0.5, text=HOURS)
    call.say(WASH, 5)
    assert len(call.sent("clear")) == 1
    assert [(turn.reply, turn.interrupted) for turn in call.turns] == [
        (OPENS, True),
        (COSTS, False),
    ]


def test_the_stop_button_ends_the_audio(call):
    call.command("text", 0.5, text=HOURS)
    call.command("interrupt", 2)
    assert call.sent("clear") and audio_s(call) < 0.7 and call.turns[0].interrupted


def test_push_to_talk_waits_for_the_release_and_no_longer(call):
    call.command("hold")
    call.say("When does", 3)
    call.say("the garage open and")
    assert not call.said
    call.command("release", 0.04)
    assert call.sent("reply")[0]["record"]["heard"] == "When does the garage open and"


def test_with_the_sound_off_replies_are_only_written(call):
    call.command("sound", on=False)
    call.command("text", 0.1, text=HOURS)
    assert call.turns[0].reply == OPENS and not call.turns[0].interrupted and not audio_s(call)
    call.command("sound", on=True)
    call.command("text", 0.1, text=HOURS)
    assert audio_s(call)


def test_one_who_types_may_confirm_a_read_back_that_is_still_being_spoken(call):
    for text in ("cancel my service", "ABC123", "yes"):
        call.command("text", 0.1, text=text)
    assert call.sent("reply")[-1]["record"]["task"]["state"] == "done"


def test_a_yes_typed_before_the_read_back_was_shown_confirms_nothing(call):
    call.command("text", 0.1, text="cancel my service")
    worker = call.call.pipeline.workers.reply
    worker.held = True
    call.command("text", text="ABC123")
    call.command("text", text="yes")
    worker.release()
    call.wait(0.2)
    assert [sent["record"]["task"]["state"] for sent in call.sent("reply")[1:]] == [
        "confirming"
    ] * 2


def test_a_reset_stops_the_reply_and_forgets_the_task(call):
    call.command("text", 0.1, text="cancel my service")
    call.command("reset", 0.1)
    call.command("text", 5, text=HOURS)
    first, second = call.turns
    assert first.interrupted and second.conversation != first.conversation and second.task is None


@pytest.mark.parametrize("text", [" ", "x" * 2001])
def test_bad_text_is_explained_and_the_call_goes_on(call, text):
    call.command("text", 0.1, text=text)
    assert "The question" in call.sent("error")[0]["message"] and call.ending is None


def test_typing_far_ahead_is_refused(call):
    call.call.pipeline.workers.reply.held = True
    for _ in range(5):
        call.command("text", text=HOURS)
    assert len(call.sent("error")) == 2


def test_a_failed_typed_turn_gets_an_apology_and_the_next_is_answered(call, engine):
    score, engine.models.judge.score = engine.models.judge.score, lambda prompt: 1 / 0
    call.command("text", 0.1, text=HOURS)
    engine.models.judge.score = score
    call.command("text", 0.1, text=HOURS)
    assert "went wrong" in call.said[0] and call.said[1] == OPENS


def test_a_page_that_says_nothing_loses_its_line(virtual):
    call = virtual("browser", idle_s=10)
    call.wait(9)
    call.command("text", 11, text=HOURS)
    assert call.ending is None
    call.wait(3)
    assert call.ending is Ending.SILENCE


def test_a_flood_of_commands_ends_the_call(call):
    for _ in range(31):
        call.command("interrupt")
    assert call.ending is Ending.FLOOD


def test_waiting_for_the_voice_in_the_middle_of_a_reply_is_counted(call):
    call.command("text", 0.1, text=HOURS)
    reply = call.call.pipeline.player.current
    reply.complete = False
    call.wait(len(reply.audio) / 22_050 + 1)
    reply.complete = True
    call.wait(0.1)
    [ended] = [event for event in call.events if isinstance(event, ReplyEnded)]
    assert 1 < ended.gap_s < 1.3
