import asyncio

import numpy as np
import pytest

from tests.server.harness import HOURS, OPENS
from voicerag.server.keypad import Keypad
from voicerag.server.options import Rate
from voicerag.server.phone_call import FAREWELLS, NOT_HEARD, STILL_HERE
from voicerag.transports.connection import Ending
from voicerag.transports.network import FRAME_S


@pytest.fixture
def call(virtual):
    call = virtual("audiosocket")
    call.wait(6)
    return call


def reach_read_back(call):
    call.say("call me back", 4)
    call.say("Ann Lee", 4)
    call.press("2125550123#")
    assert call.said[-1].endswith("Is that right?")


def test_it_greets_answers_and_hangs_up_after_the_goodbye_is_heard(call):
    call.say(HOURS, 5)
    call.say("goodbye", 5)
    assert "automated assistant" in call.said[0] and call.said[1:] == [OPENS, "Goodbye."]
    assert call.ending is Ending.GOODBYE and not call.turns[-1].interrupted


def test_a_new_call_gives_the_turn_model_no_work(engine, virtual):
    asked = []
    engine.models.turn_model.next_tokens = lambda *prompt: asked.append(prompt) or {}
    call = virtual("audiosocket")
    assert not asked
    call.say(HOURS, 1)
    assert asked


def test_audio_never_stops_and_never_runs_far_ahead(virtual):
    call = virtual("audiosocket")
    for _ in range(400):
        call.wait(FRAME_S)
        assert 0 <= len(call.socket.sent) * FRAME_S - call.now_s <= 0.081
    assert np.any(call.socket.sent[10]) and not np.any(call.socket.sent[-1])


@pytest.mark.parametrize("ending", ["played out", "talked over", "key"])
def test_the_last_sound_of_a_reply_is_sent_as_early_as_the_rest(virtual, ending):
    call, leads_s = virtual("audiosocket"), []
    call.wait(0.2)
    call.call.pipeline.player.current.add("Bye.", np.full(100, 0.02, np.float32))
    send = call.socket.send

    async def timed(frame):
        if frame.any():
            leads_s.append(len(call.socket.sent) * FRAME_S - call.now_s)
        await send(frame)

    call.socket.send = timed
    if ending == "key":
        call.press("1")
    elif ending == "talked over":
        call.say(HOURS)
    else:
        call.wait(6)
    assert not call.socket.sent[-1].any()
    assert min(leads_s) > call.connection.lead_s - 1.5 * FRAME_S


def test_a_stall_of_the_server_is_not_made_up_in_a_burst(virtual):
    call = virtual("audiosocket")
    call.wait(0.2)
    before = len(call.socket.sent)
    call.now_s += 3
    call.wait(FRAME_S)
    assert (len(call.socket.sent) - before) * FRAME_S <= 0.141


def test_a_short_gap_in_the_network_does_not_count_as_a_pause(call):
    call.say("When does")
    heard_s = call.call.pipeline.now_s()
    call.wait(0.14)
    assert call.call.pipeline.now_s() == heard_s


def test_a_hand_over_ends_the_call_even_if_the_caller_thanks_over_it(call):
    call.say("I want to speak to a person", 1.4)
    call.say("thank you very much", 6)
    assert [turn.interrupted for turn in call.turns] == [True, False]
    assert call.ending is Ending.HANDOFF


def test_a_question_over_a_hand_over_keeps_the_call(call):
    call.say("I want to speak to a person", 1.4)
    call.say(HOURS, 6)
    assert call.said[-1] == OPENS and call.ending is None


def test_silence_gets_one_prompt_and_then_a_farewell(call):
    call.wait(60)
    assert call.said[1:] == [STILL_HERE, FAREWELLS[Ending.SILENCE]]
    assert call.ending is Ending.SILENCE


def test_the_prompt_repeats_a_question_that_is_waiting(call):
    call.say("call me back", 18)
    assert call.said[-1] == f"{NOT_HEARD} {call.said[-2]}"


def test_a_caller_who_asks_for_a_minute_gets_it_and_then_the_question_again(call):
    call.say("call me back", 4)
    call.say("hang on", 100)
    assert call.said[-1] == "Take your time."
    call.wait(12)
    assert call.said[-1] == f"{NOT_HEARD} Your name?" and call.ending is None
    call.wait(40)
    assert call.ending is Ending.SILENCE and "not taken your request" in call.said[-1]


def test_the_keypad_fills_a_task(call):
    reach_read_back(call)
    call.wait(12)
    call.say("yes")
    call.wait(8)
    assert call.turns[-1].task.request and "0123" in call.turns[-1].task.values["number"]


def test_a_read_back_cut_off_by_a_key_is_not_confirmed(call):
    reach_read_back(call)
    call.press("*", 1)
    call.say("yes", 14)
    assert call.turns[-1].task.state == "confirming"


def test_zero_asks_for_a_person(call):
    call.press("0", 8)
    assert call.ending is Ending.HANDOFF


@pytest.mark.parametrize(
    ("keys", "after_s", "entry"),
    [("12#", 0, "12"), ("12", 1, ""), ("12", 3, "12"), ("9*12#", 0, "12"), ("#", 9, ""),
     ("1A٢2#", 0, "12"), ("1" * 32, 0, "1" * 32)],
)  # fmt: skip
def test_keypad_entries(keys, after_s, entry):
    keypad = Keypad()
    for key in keys:
        keypad.press(key, 0)
    assert keypad.take_entry(after_s) == entry


def test_a_call_past_its_length_hears_its_answer_and_then_why_it_ends(virtual):
    call = virtual("audiosocket", call_s=7)
    call.wait(6)
    call.say(HOURS, 15)
    assert call.said[1:] == [OPENS, FAREWELLS[Ending.TOO_LONG]]
    assert call.ending is Ending.TOO_LONG and not call.turns[0].interrupted


def test_a_caller_who_never_stops_talking_cannot_hold_up_a_shutdown(call):
    call.service.lines.is_closing = True
    call.call.pipeline.hold_turn()
    call.call.pipeline.say("word " * 1000)
    call.wait(31)
    assert call.ending is Ending.SHUTDOWN


def test_audio_faster_than_speech_ends_the_call(virtual):
    call = virtual("audiosocket", audio_s=Rate(1.25, 2))
    call.wait(5, level=0)
    assert call.ending is None
    call.run(call.call.take(np.zeros(3 * 8000, np.float32)))
    assert call.ending is Ending.FLOOD


def test_a_peer_that_reads_nothing_is_dropped(virtual):
    call = virtual("audiosocket", stall_s=0.01)
    call.socket.send = lambda frame: asyncio.Event().wait()
    call.run(call.call._keep_time())
    assert call.ending is Ending.STALLED


def test_a_peer_that_does_not_read_the_busy_message_is_let_go(virtual):
    call = virtual("twilio", stall_s=0.01)
    call.connection.send_audio = lambda frame: asyncio.Event().wait()
    call.connection.close = lambda ending: asyncio.sleep(0)
    call.run(call.call.turn_away(Ending.BUSY))
    assert call.service.endings == {"id": Ending.BUSY}


def test_a_second_signal_ends_the_call_in_the_middle_of_a_reply(call):
    call.say(HOURS, 1)
    call.service.is_hurried = True
    call.wait(FRAME_S)
    assert call.ending is Ending.SHUTDOWN and call.call.pipeline.replying


def test_work_that_hangs_makes_the_server_unhealthy(call):
    pipeline = call.call.pipeline
    call.service.pipelines.add(pipeline)
    assert not call.service.is_hung
    pipeline.workers.reply.working_since_s = pipeline.now_s() - 61
    assert call.service.is_hung


def test_a_recording_that_loops_is_hung_up_on_though_it_talks_over_the_goodbye(call):
    for text in ["The garage opens soon for you.", "A wash costs less online now."] * 5:
        call.say(text, 2)
    assert call.ending is Ending.GOODBYE
    assert len(call.turns) == 6 and "a recording" in call.said[-1]
