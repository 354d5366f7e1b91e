"""With a recorded microphone. The speech is synthetic."""

import pytest
import soundfile
import soxr
from playwright.sync_api import expect

from tests.page.visitor import record, say_once_listening
from tests.processes import synthesise
from tests.server.harness import COSTS, HOURS, OPENS, WASH, eventually
from voicerag.audio import HEARING_RATE
from voicerag.settings import Settings
from voicerag.shared_models import Models


@pytest.fixture(autouse=True)
def question(page, recording):
    record(recording, HOURS)
    say_once_listening(page, recording)


def begin_a_long_reply(visitor, server):
    server.engine.models.voice.word_s = 20
    visitor.button("Read aloud").click()
    visitor.type(WASH)
    visitor.wait_to_hear()
    expect(visitor.state).to_have_text("Speaking")
    server.engine.models.voice.word_s = 0.02


def test_hands_free_a_question_is_answered_aloud_and_muting_frees_the_microphone(visitor):
    visitor.button("Microphone").click()
    expect(visitor.said.first).to_have_text(HOURS)
    expect(visitor.replies.first).to_have_text(OPENS)
    visitor.wait_to_hear()
    expect(visitor.state).to_have_text("Listening")
    expect(visitor.page.get_by_role("status")).to_be_empty()
    visitor.button("Microphone").click()
    expect(visitor.state).to_have_text("Ready")
    assert not visitor.has_open_microphone()


def test_sound_is_played_as_firefox_and_a_silenced_iphone_need_it(visitor):
    page, session = visitor.page, "navigator.audioSession.type"
    page.add_init_script(
        "Object.defineProperty(navigator, 'audioSession', { value: { type: 'auto' } })"
    )
    page.reload()
    visitor.button("Read aloud").click()
    assert page.evaluate(session) == "playback"
    visitor.button("Microphone").click()
    visitor.wait_to_hear()
    assert page.evaluate(session) == "play-and-record"
    rates = page.evaluate(
        "[new AudioContext(), probe.pieces[0].context, probe.pieces[0].buffer]"
        ".map((each) => each.sampleRate)"
    )
    assert len(set(rates)) == 1
    visitor.button("Microphone").click()
    assert page.evaluate(session) == "playback"


def test_speaking_over_a_reply_drops_its_audio_and_is_answered(visitor, server):
    begin_a_long_reply(visitor, server)
    visitor.button("Microphone").click()
    expect(visitor.replies.nth(1)).to_have_text(OPENS)
    expect(visitor.page.get_by_text("Interrupted").first).to_be_visible()
    assert (server.turns[0].reply, server.turns[0].interrupted) == (COSTS, True)
    assert set(visitor.page.evaluate("probe.queuedAfterClear")) == {0}


def test_stop_is_silent_at_once_without_waiting_for_the_server(visitor, server):
    begin_a_long_reply(visitor, server)
    visitor.wait_until("probe.queued() && (document.getElementById('stop').click(), true)")
    begun = visitor.page.evaluate("probe.pieces.length")
    assert visitor.page.evaluate("probe.queued()") == 0
    expect(visitor.state).to_have_text("Ready")
    assert visitor.page.evaluate("probe.pieces.length") == begun
    eventually(lambda: server.turns and server.turns[0].interrupted)


def hold(visitor, seconds):
    visitor.page.get_by_role("radio", name="Hands-free").press("ArrowRight")
    visitor.button("Hold to talk").focus()
    visitor.page.keyboard.down("Space")
    visitor.wait_until(f"probe.sentS > {seconds}")


def test_a_held_key_keeps_the_turn_open_with_live_captions(visitor, server, recording):
    hold(visitor, soundfile.info(recording).duration + 1)
    expect(visitor.page.locator(".guess")).to_contain_text("When does the garage")
    expect(visitor.said).to_have_count(0)
    visitor.page.keyboard.up("Space")
    sent_s = visitor.page.evaluate("probe.sentS")
    expect(visitor.replies).to_have_text([OPENS])
    expect(visitor.page.locator(".guess")).to_have_count(0)
    assert visitor.page.evaluate("probe.sentS") == sent_s


def test_the_hold_button_works_by_mouse_and_by_a_screen_readers_click(visitor):
    visitor.page.get_by_text("Hold to talk").click()
    talk = visitor.button("Hold to talk")
    talk.hover()
    visitor.page.mouse.down()
    visitor.wait_until("probe.sentS > 1")
    visitor.page.mouse.move(0, 0)
    visitor.page.mouse.up()
    expect(visitor.replies).to_have_text([OPENS])
    for pressed in ("true", "false"):
        talk.evaluate("(button) => button.click()")
        expect(talk).to_have_attribute("aria-pressed", pressed)


@pytest.mark.real
class TestWithRealSpeechModels:
    @pytest.fixture
    def question(self):
        """It comes through the browser's own microphone."""

    @pytest.fixture
    def models(self):
        real = Models(Settings())
        return {name: getattr(real, name) for name in ("recogniser", "voice", "new_detector")}

    def test_the_question_is_understood_and_so_is_the_reply(self, visitor, models, recording):
        synthesise(f"Hello there. {HOURS}", recording, Settings().models)
        hold(visitor, soundfile.info(recording).duration + 0.5)
        visitor.page.keyboard.up("Space")
        expect(visitor.said).to_contain_text(["open"])
        expect(visitor.replies).to_have_text([OPENS])
        visitor.wait_to_hear()
        expect(visitor.state).to_have_text("Ready")
        visitor.wait_until("probe.queued() === 0")
        stream = models["recogniser"].stream(partials=False)
        rate = visitor.page.evaluate("probe.pieces[0].buffer.sampleRate")
        stream.feed(soxr.resample(visitor.heard(), rate, HEARING_RATE))
        assert "opens at" in stream.transcript().text
