"""`listen` and `kiosk` on real models and real sound devices, with a synthetic caller.

A busy machine drops audio, and then a person would say it again; so does the caller here.
"""

import signal
from contextlib import closing

import pytest

from tests.processes import Notifications, Running, synthesise
from tests.pulse import RATE, Pulse
from voicerag.settings.models import ModelSettings
from voicerag.storage.journal import default_journal_path, read_records

pytestmark = pytest.mark.real

DOCUMENTS = {
    "parking.md": "# Parking\n\nYou can park your car behind the museum.\n",
    "garden.md": "# The garden\n\nIn the garden you can see roses, tulips, apple trees, a stone "
    "fountain, a glass house, two wooden bridges, a herb bed, and a pond full of golden fish.\n",
}
SETTINGS = """
greeting = "Welcome."
reply.mode = "read"
devices.buffer_ms = 100
"""
PARKING = "Where can I park my car?"
GARDEN = "What can I see in the garden?"
TRIES = 8


class Caller:
    def __init__(self, pulse, tape, assistant):
        self.pulse, self.tape, self.assistant = pulse, tape, assistant

    def say(self, text):
        self.pulse.play(synthesise(text, self.pulse.folder / "said.wav", ModelSettings()))

    def hears_speech(self, since):
        return self.tape.last_sound() >= since

    def wait_for(self, condition, what, quiet_s=40):
        """False if the speaker has been quiet for that long and it has not happened."""
        start, quiet = self.tape.now(), round(quiet_s * RATE)

        def is_settled():
            quiet_since = self.tape.now() - quiet
            return condition() or (quiet_since > start and not self.hears_speech(quiet_since))

        self.assistant.wait_for(is_settled, what)
        return bool(condition())

    def pause(self, quiet_s=1):
        self.wait_for(lambda: False, "a pause", quiet_s)

    def exchange(self, text):
        before = len(self.assistant.records())
        self.say(text)
        self.wait_for(lambda: self.assistant.records()[before:], f"a reply to {text}")
        return self.assistant.records()[before:]

    def ask(self, text, **expected):
        for _ in range(TRIES):
            for record in self.exchange(text):
                if expected.items() <= record.items():
                    return record
            self.pause()
        pytest.fail(f"No {expected} for {text}: {self.assistant.records()}\n{self.assistant.log()}")

    def interrupt(self):
        """Whether the long reply was cut short by the next question, and that was answered."""
        self.pause()
        before, start = len(self.assistant.records()), self.tape.now()
        self.say(GARDEN)
        self.wait_for(lambda: self.hears_speech(start), "the reply to begin")
        self.say(PARKING)
        self.wait_for(lambda: self.assistant.records()[before + 1 :], "both replies")
        turns = [
            (turn["source"], turn["interrupted"]) for turn in self.assistant.records()[before:]
        ]
        return turns == [("garden", True), ("parking", False)]

    def hears_one_whole_reply(self):
        self.pause()
        before, start = len(self.assistant.records()), self.tape.now()
        self.exchange(PARKING)
        self.pause()
        # A turn made of the echo would be ahead of this one.
        self.ask("Thank you very much.", outcome="smalltalk")
        assert self.hears_speech(start)
        turns = [
            (turn["source"], turn["interrupted"]) for turn in self.assistant.records()[before:]
        ]
        return turns == [("parking", False), (None, False)]


@pytest.fixture
def kb(tmp_path):
    folder = tmp_path / "kb"
    folder.mkdir()
    for name, text in DOCUMENTS.items():
        (folder / name).write_text(text)
    (folder / "voicerag.toml").write_text(SETTINGS)
    return folder


@pytest.fixture
def pulse():
    with Pulse() as server:
        yield server


def test_listen_converses_is_interrupted_ignores_its_echo_and_ends_on_ctrl_c(pulse, kb, tmp_path):
    pulse.start()
    arguments = ["listen", "--kb", kb, "--input", "PULSE", "--output", "0"]
    with Running(tmp_path, pulse.environment, *arguments) as listen, pulse.recording() as tape:
        listen.wait_for(lambda: "Listening on" in listen.log(), "the devices to open")
        caller = Caller(pulse, tape, listen)
        answer = caller.ask(PARKING, source="parking")
        assert "behind the museum" in answer["reply"]
        assert answer["timings_ms"]["voice_to_voice"] is not None
        assert caller.hears_speech(0)

        assert any(caller.interrupt() for _ in range(TRIES)), listen.records()

        pulse.loop_speaker_into_microphone(gain=10 ** (-10 / 20))
        start = tape.now()
        assert any(caller.hears_one_whole_reply() for _ in range(TRIES)), listen.records()
        played = tape.speaker(start)
        assert tape.room(start)[: len(played)] @ played > 0.2 * (played @ played), "no echo"

        assert listen.stop(signal.SIGINT) == 0
        assert "Traceback" not in listen.log()
        assert read_records(default_journal_path()) == listen.records()


def test_kiosk_waits_for_the_server_outlives_it_and_stops_on_sigterm(pulse, kb, tmp_path):
    journal = tmp_path / "turns.sqlite"
    with (kb / "voicerag.toml").open("a") as settings:
        settings.write('[kiosk]\nwake_phrase = "hello museum"\nidle_s = 3600\n')
    with closing(Notifications()) as systemd:
        environment = {**pulse.environment, "NOTIFY_SOCKET": systemd.address}
        with Running(tmp_path, environment, "kiosk", "--kb", kb, "--journal", journal) as kiosk:

            def latest_is(start):
                kiosk.wait_for(lambda: "".join(systemd.received()[-1:]).startswith(start), start)

            latest_is("STATUS=Waiting")
            assert {"READY=1", "WATCHDOG=1"}.isdisjoint(systemd.received())
            pulse.start()
            with pulse.recording() as tape:
                caller = Caller(pulse, tape, kiosk)
                kiosk.wait_for(lambda: caller.hears_speech(0), "the greeting")
                caller.pause()
                latest_is("WATCHDOG=1")
                caller.say(GARDEN)
                caller.pause(3)
                assert kiosk.records() == []
                first = caller.ask(f"Hello museum, {PARKING}", source="parking")

            pulse.kill()
            latest_is("STATUS=Waiting")
            (kb / "shop.md").write_text("# The shop\n\nThe shop sells postcards.\n")
            pulse.start()
            latest_is("WATCHDOG=1")
            with pulse.recording() as tape:
                caller = Caller(pulse, tape, kiosk)
                second = caller.ask("What does the shop sell?", source="shop")
                assert second["conversation"] == first["conversation"]

            assert kiosk.stop(signal.SIGTERM) == 0
            assert systemd.received().count("READY=1") == 1
            assert systemd.received()[-1] == "STOPPING=1"
            assert "Traceback" not in kiosk.log()
            assert read_records(journal) == kiosk.records()
