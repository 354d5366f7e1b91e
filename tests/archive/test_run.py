"""`voicerag replay` in one process."""

import json
import sqlite3
import sys
import zipfile
from contextlib import closing
from datetime import date

import pytest
from typer.testing import CliRunner

from tests.archive.garage import heard, replay, untimed
from tests.archive.tones import CANCEL, NOW, PIZZA, TODAY, WASH
from tests.browser import HOSTILE, parsed
from voicerag import Assistant, VoiceragError
from voicerag.audio.containers import read_at
from voicerag.cli import build_app
from voicerag.settings import Settings
from voicerag.storage.journal import read_records
from voicerag.storage.requests import open_requests


def requests_of(garage):
    return open_requests(garage.kb, Settings()).records(of_every_folder=True)


def test_bad_files_are_named_and_the_rest_go_on(garage):
    garage.record("a.WAV", WASH)
    cut = garage.record("b.ulaw.wav", PIZZA, WASH)
    cut.write_bytes(cut.read_bytes()[:20_000])
    (garage.calls / "c.mp3").write_text("not audio")
    garage.record("d.raw", WASH)
    garage.record("e.gsm", WASH)
    garage.record("f.sln")
    (garage.calls / "g.ulaw").touch()
    (garage.calls / "index.csv").touch()
    result = garage.replay()
    assert heard(result) == [("a.WAV", WASH), ("b.ulaw.wav", PIZZA), ("e.gsm", WASH)]
    assert all(record["file"] == record["recording"] for record in result.records)
    assert result.exit_code == 1
    for message in (
        "b.ulaw.wav is damaged: it ends before",
        "c.mp3 is damaged or is not audio",
        "d.raw has no header",
        f"No speech was heard in {garage.calls / 'f.sln'}",
        "Passed over as not audio: 1 file (.csv)",
        "g.ulaw holds no audio",
        "Replayed 1 of 7, about",
        "Not replayed in full: 4.",
    ):
        assert message in result.stderr
    assert ("d.raw", WASH) in heard(garage.replay("--raw-format", "s16le:8000"))


def test_a_fault_that_nobody_foresaw_costs_only_its_file(garage, monkeypatch):
    garage.record("a.flac", PIZZA)
    garage.record("b.wav", WASH)

    def fails_for_flac(stream):
        if read_at(stream, 0, 4) == b"fLaC":
            raise TypeError
        return True

    monkeypatch.setattr("voicerag.audio.containers.has_header", fails_for_flac)
    result = garage.replay()
    assert heard(result) == [("b.wav", WASH)]
    assert result.exit_code == 1 and "a.flac was not answered in full: TypeError" in result.stderr


def test_the_only_file_being_unusable_is_the_users_mistake(garage):
    with pytest.raises(VoiceragError, match="only channel 0"):
        garage.replay("--channel", 1, calls=garage.record("a.wav", WASH))


def test_the_run_ends_with_what_was_answered_and_what_was_not(garage, tmp_path):
    garage.record("2024-03-05.wav", WASH, PIZZA)
    garage.record(f"{HOSTILE.replace('/', '')}.wav", PIZZA)
    garage.record("2024-03-06.wav", WASH, WASH)
    (garage.calls / "<b>.wav").touch()
    result = replay(garage.calls, "--kb", garage.kb, "--html", tmp_path / "page.html")
    assert "A wash costs $9." in result.stdout and "Answered" not in result.stdout
    assert "3 calls, 14 s in all." in result.stderr
    assert "Answered 3 of 5 questions (60.0%), and every question in 1 of 3 calls." in result.stderr
    assert f"     2  {PIZZA}" in result.stderr
    page = parsed(tmp_path / "page.html")
    assert [figure.text for figure in page.select(".figures b")] == ["3", "60.0%", "1", "0"]
    times, question, _, day, recording = page.select(".scroll td")
    assert [cell.text.strip() for cell in (times, question, day)] == ["2", PIZZA, "2024-03-05"]
    assert recording.text.strip().endswith("2024-03-05.wav")
    assert "<b>.wav is damaged" in page.select_one("li").text and not page.select("script, img")


def test_today_is_the_day_of_the_call(garage):
    garage.record("2024-03-02.wav", TODAY)
    garage.record("20240305-180000.wav", NOW)
    garage.record("a.m4a", NOW, creation_time="2024-03-05T16:00:00Z")
    garage.record("b 03-04-2024.wav", WASH)
    result = garage.replay()
    assert [(record["called_at"], record["reply"]) for record in result.records] == [
        ("2024-03-02", "On Saturday we are closed."),
        ("2024-03-05T18:00:00", "We are closed now. We open tomorrow at 9 a.m."),
        ("2024-03-05T10:00:00", "We are open now, until 5 p.m."),
        (None, "A wash costs $9."),
    ]
    assert "ambiguous in 1 name" in result.stderr and "--date-order" in result.stderr
    assert garage.replay("--date-order", "dmy").records[-1]["called_at"] == "2024-04-03"
    assert "Sunday" in garage.replay("--day", "2024-03-03").records[0]["reply"]


def test_a_request_is_stored_or_delivered_only_when_asked_for(garage):
    command = [sys.executable, "-S", "-c", "open('sent', 'a').write(input())"]
    garage.add_settings(f"[requests]\ncommand = {json.dumps(command)}")
    garage.record("a.wav", *CANCEL)
    task = garage.replay().records[-1]["task"]
    assert (task["state"], task["request"], requests_of(garage)) == ("done", None, [])
    record = garage.replay("--keep-requests").records[-1]
    [stored] = requests_of(garage)
    assert (stored["id"], stored["delivery"]) == (record["task"]["request"], "stored")
    assert stored["conversation"] == record["conversation"] and not (garage.kb / "sent").exists()
    # It is resumed, and then played afresh.
    for out in (garage.out, garage.out, garage.out / "again"):
        record = garage.replay("--deliver", "--out", out).records[-1]
    assert json.loads((garage.kb / "sent").read_text())["id"] == record["task"]["request"]


def test_a_message_that_the_recording_or_the_typing_cuts_short_is_kept(garage):
    garage.add_settings("[messages]")
    garage.record("a.wav", PIZZA, "yes")
    garage.replay("--keep-requests")
    typed = f"{PIZZA}\nyes\n\n{PIZZA}\nyes\nAnn Lee\n"
    CliRunner().invoke(build_app(), ["ask", "--kb", str(garage.kb)], typed, catch_exceptions=False)
    left = [(request["confirmed"], *request["values"].values()) for request in requests_of(garage)]
    assert left == [(False, PIZZA), (False, PIZZA), (False, PIZZA, "Ann Lee")]


def test_a_request_waits_for_a_destination(garage):
    garage.record("a.wav", *CANCEL)
    garage.replay("--deliver")
    (garage.calls / "a.wav").unlink()
    garage.record("b.wav", WASH)
    command = json.dumps([sys.executable, "-S", "-c", ""])
    garage.add_settings(f"[requests]\ncommand = {command}")
    garage.replay("--deliver")
    assert [request["delivery"] for request in requests_of(garage)] == ["delivered"]


def test_the_journal_gets_each_turn_once_with_its_audio(garage, tmp_path):
    garage.add_settings("[journal]\naudio = true")
    garage.record("a.wav", WASH, PIZZA)
    for _ in range(2):
        printed = garage.replay("--journal", tmp_path / "journal").records
    stored = read_records(tmp_path / "journal")
    assert [record | {"file": record["recording"]} for record in stored] == printed
    with closing(sqlite3.connect(tmp_path / "journal")) as journal:
        assert journal.execute(
            "SELECT count(*) FROM audio JOIN turns USING (conversation, number)"
        ).fetchone() == (2,)


def test_recordings_may_be_on_another_store(garage, tmp_path):
    with zipfile.ZipFile(tmp_path / "calls.zip", "w") as archive:
        archive.write(garage.record("a.ulaw", TODAY), "march/2024-03-02.ulaw")
        archive.write(garage.record("a.m4a", WASH), "march/b.m4a")
        archive.writestr("march/notes.txt", "")
    url = f"zip://march::{tmp_path}/calls.zip"
    first, again = (garage.replay("--out", garage.out, calls=url) for _ in range(2))
    assert [(record["recording"], record["reply"]) for record in first.records] == [
        (f"zip://march/2024-03-02.ulaw::{tmp_path}/calls.zip", "On Saturday we are closed."),
        (f"zip://march/b.m4a::{tmp_path}/calls.zip", "A wash costs $9."),
    ]
    assert again.records == first.records and (garage.out / "b.replies.wav").exists()


def test_the_python_api_gives_the_same_turns_and_keeps_no_request_unasked(garage):
    call = garage.record("2024-03-02.wav", TODAY, *CANCEL)
    assistant = Assistant(garage.kb)
    turns = [json.loads(json.dumps(turn.as_dict())) for turn in assistant.replay(call)]
    printed = garage.replay().records
    ids = {"file": str(call), "conversation": printed[0]["conversation"]}
    assert untimed([turn | ids for turn in turns]) == untimed(printed)
    assert not requests_of(garage)
    first, *_, last = assistant.replay(call, day=date(2024, 3, 3), keep_requests=True)
    assert "Sunday" in first.reply
    assert [request["id"] for request in requests_of(garage)] == [last.task.request]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--day", "03/04/2024"], "Write it as 2025-03-31"),
        (["--workers", 2, "--scheduler", "tcp://127.0.0.1:1"], "only one"),
        (["--workers", 2, "--realtime"], "--realtime times one process"),
        (["--html", "."], "it is a folder"),
        (["--out", __file__], "cannot be written"),
    ],
)
def test_mistakes_are_refused_before_anything_is_played(garage, arguments, message):
    garage.record("a.wav", WASH)
    with pytest.raises(VoiceragError, match=message):
        garage.replay(*arguments)


def test_without_dask_the_extra_is_named(garage, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert heard(garage.replay(calls=garage.record("a.wav", WASH))) == [("a.wav", WASH)]
    with pytest.raises(VoiceragError, match="scripts/install cluster"):
        garage.replay("--workers", 2)
