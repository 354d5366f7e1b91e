import os
import signal
import sqlite3
import time
from contextlib import closing
from datetime import datetime

import pytest
import soundfile

from tests.archive.garage import heard, untimed
from tests.archive.tones import PIZZA, TODAY, WASH, Stream
from tests.promises.conftest import STORED
from voicerag.archive import program
from voicerag.archive.listing import LEDGER_NAME
from voicerag.errors import VoiceragError
from voicerag.settings.models import ModelSettings
from voicerag.storage.journal import Journal, JournalSettings, erase_conversation


@pytest.fixture
def played(monkeypatch):
    """What the recogniser has been asked for."""
    sentences, transcript = [], Stream.transcript

    def noting(stream, *given):
        sentences.append((heard := transcript(stream, *given)).text)
        return heard

    monkeypatch.setattr(Stream, "transcript", noting)
    return sentences


def test_a_stopped_run_goes_on_to_the_same_records(garage, monkeypatch, played):
    garage.record("a/call.wav", WASH)
    garage.record("b/call.wav", PIZZA, WASH)
    garage.record("c/call.wav", TODAY)
    monkeypatch.setattr("voicerag.archive.plan.wall_clock", lambda _: datetime(2024, 3, 2, 23))
    whole = garage.replay("--out", garage.out.with_name("whole"))
    transcript = Stream.transcript

    def pressing_ctrl_c(stream, *given):
        if (sentence := transcript(stream, *given)).text == PIZZA:
            os.kill(os.getpid(), signal.SIGINT)
        return sentence

    with monkeypatch.context() as patch:
        patch.setattr(Stream, "transcript", pressing_ctrl_c)
        stopped = garage.replay("--out", garage.out)
    assert stopped.exit_code == 130 and "Run it again to go on" in stopped.stderr
    assert {path.name for path in garage.out.iterdir()} == {LEDGER_NAME, "call.replies.wav"}

    played.clear()
    monkeypatch.setattr("voicerag.archive.plan.wall_clock", lambda _: datetime(2024, 3, 4, 9))
    resumed = garage.replay("--out", garage.out)
    assert played == [PIZZA, WASH, TODAY] and "Resuming: 1 of 3" in resumed.stderr
    assert untimed(resumed.records) == untimed(whole.records)
    assert "Saturday" in resumed.records[-1]["reply"] and "3 calls" in resumed.stderr
    for name in ("call.replies.wav", "call-2.replies.wav", "call-3.replies.wav"):
        assert (garage.out / name).read_bytes() == (garage.out.parent / "whole" / name).read_bytes()


@pytest.mark.parametrize(
    ("change", "reason", "again"),
    [
        (lambda g: g.record("b.wav", WASH, WASH), "the file has changed", [WASH, WASH]),
        (lambda g: (g.out / "b.replies.wav").unlink(), "the reply audio is missing", [PIZZA]),
        (lambda g: (g.kb / "a.md").write_text("Tyres cost $50."), "the documents", [WASH, PIZZA]),
        (lambda g: g.add_settings("[turns]\nwait_ms = 900"), "the settings", [WASH, PIZZA]),
        (lambda g: g.add_settings("[models]\nthreads = 7"), "Resuming: 2 of 2", []),
    ],
)
def test_what_has_changed_is_replayed_again(garage, played, change, reason, again):
    garage.record("a.wav", WASH)
    garage.record("b.wav", PIZZA)
    garage.replay("--out", garage.out)
    change(garage)
    played.clear()
    result = garage.replay("--out", garage.out)
    assert played == again and reason in result.stderr
    assert len(list(garage.out.glob("*.wav"))) == 2


def test_other_options_are_a_change(garage):
    garage.record("a.wav", TODAY)
    garage.replay("--out", garage.out, "--no-audio", "--day", "2024-03-02")
    result = garage.replay("--out", garage.out, "--no-audio", "--day", "2024-03-03")
    assert "Sunday" in result.records[0]["reply"] and "the options" in result.stderr
    assert [path.name for path in garage.out.iterdir()] == [LEDGER_NAME]


def test_a_new_recording_does_not_take_the_name_of_earlier_audio(garage):
    garage.record("b/call.wav", WASH)
    garage.replay("--out", garage.calls)
    garage.record("a/call.wav", PIZZA, PIZZA)
    result = garage.replay("--out", garage.calls)
    assert heard(result) == [("call.wav", PIZZA), ("call.wav", PIZZA), ("call.wav", WASH)]
    first, second = (soundfile.info(garage.calls / f"call{n}.replies.wav") for n in ("", "-2"))
    assert first.duration < second.duration


def test_the_replies_of_an_earlier_run_are_no_calls(garage):
    garage.record("a.wav", WASH)
    garage.replay("--out", garage.calls / "first")
    assert heard(garage.replay("--out", garage.out)) == [("a.wav", WASH)]


def test_a_damaged_file_is_named_again_and_an_unread_one_tried_again(garage, played):
    cut = garage.record("a.wav", WASH)
    cut.write_bytes(cut.read_bytes()[:-9000])
    (link := garage.calls / "b.wav").symlink_to(garage.kb.parent / "elsewhere.wav")
    assert "b.wav cannot be read" in garage.replay("--out", garage.out).stderr
    garage.record("c.wav", PIZZA).rename(link.resolve())
    played.clear()
    result = garage.replay("--out", garage.out)
    assert (played, result.exit_code) == ([PIZZA], 1) and "a.wav is damaged" in result.stderr


def test_a_newer_or_foreign_ledger_is_left_alone(garage):
    garage.record("a.wav", WASH)
    garage.replay("--out", garage.out)
    with closing(sqlite3.connect(garage.out / LEDGER_NAME)) as ledger:
        ledger.execute("PRAGMA user_version = 99")
    with pytest.raises(VoiceragError, match="version 99"):
        garage.replay("--out", garage.out)
    (garage.out / LEDGER_NAME).write_text("mine")
    with pytest.raises(VoiceragError, match="left as it is"):
        garage.replay("--out", garage.out)


@pytest.mark.parametrize("part", ["code_digest", "library_versions", "model_stamps"])
def test_an_upgrade_is_a_change(garage, played, monkeypatch, part):
    garage.record("a.wav", WASH)
    garage.replay("--out", garage.out, "--no-audio")
    monkeypatch.setattr(f"voicerag.archive.run.{part}", lambda *_: "newer")
    played.clear()
    result = garage.replay("--out", garage.out, "--no-audio")
    assert played == [WASH] and "voicerag or its models have changed" in result.stderr


def test_the_program_is_known_by_its_weights_libraries_and_models_too(tmp_path, monkeypatch):
    monkeypatch.setattr(program, "_PACKAGE", tmp_path)
    weights, seen = tmp_path / "own.gguf", []
    for content in (b"old", b"newer"):
        weights.write_bytes(content)
        stamps = program.model_stamps(ModelSettings(llm=str(weights)))
        seen.append((program.code_digest.__wrapped__(), stamps))
    assert all(old != new for old, new in zip(*seen, strict=True))
    assert any(line.startswith("holidays ") for line in program.library_versions())


def test_a_ledger_of_the_first_format_opens_and_its_calls_are_replayed_again(garage, played):
    call = garage.record("call.wav", PIZZA)
    garage.out.mkdir()
    with closing(sqlite3.connect(garage.out / LEDGER_NAME)) as ledger:
        stored = (STORED / "replay-1.sql").read_text()
        ledger.executescript(stored.replace("KB/", f"{call.parent.resolve()}/"))
    result = garage.replay("--out", garage.out, "--no-audio")
    assert played == [PIZZA] and "voicerag or its models have changed" in result.stderr


def test_callers_words_expire_though_the_run_is_never_repeated(garage, played, tmp_path):
    garage.add_settings("[journal]\nretention_days = 2")
    garage.record("a.wav", PIZZA)
    garage.replay("--out", garage.out, "--no-audio")
    for days, is_kept in ((1, True), (3, False)):
        now_s = time.time() + days * 86_400
        Journal(tmp_path / "journal", JournalSettings(), lambda now_s=now_s: now_s).close()
        on_disk = b"".join(path.read_bytes() for path in garage.out.iterdir())
        assert (PIZZA.encode() in on_disk) == is_kept
    assert heard(garage.replay("--out", garage.out, "--no-audio")) == [("a.wav", PIZZA)]


def test_erasing_a_conversation_reaches_the_ledger(garage, tmp_path):
    garage.record("a.wav", PIZZA)
    garage.record("b.wav", WASH)
    result = garage.replay("--out", garage.out, "--no-audio", "--journal", tmp_path / "journal")
    erase_conversation(tmp_path / "journal", result.records[0]["conversation"])
    on_disk = (garage.out / LEDGER_NAME).read_bytes()
    assert PIZZA.encode() not in on_disk and WASH.encode() in on_disk
