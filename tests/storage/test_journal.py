import io
import json
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from datetime import date, datetime

import numpy as np
import pytest
import soundfile

from voicerag.settings import Settings
from voicerag.settings.journal import JournalSettings
from voicerag.storage.journal import (
    Journal,
    default_journal_path,
    erase_conversation,
    open_journal,
    read_records,
)
from voicerag.turn import Turn

TONE = (0.3 * np.sin(np.arange(8000) / 5)).astype(np.float32)
WRITER = """
import os, resource, signal, sys
from pathlib import Path
from voicerag.storage.journal import Journal, JournalSettings, Turn

def turn(number):
    return Turn(heard="x" * 5000, query="", outcome="refused", reply="", number=number)

def room_on_disk(size):
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, resource.getrlimit(resource.RLIMIT_FSIZE)[1]))

def opened():
    return Journal(Path(sys.argv[1]), JournalSettings())
"""


def turn(heard="Where do I park?", conversation="a", number=1, at=""):
    names = {"conversation": conversation, "number": number, "at": at}
    return Turn(heard=heard, query=heard, outcome="refused", reply="I don't know.", **names)


def run_writer(path, script):
    command = [sys.executable, "-B", "-c", WRITER + script, path]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def bytes_on_disk(path):
    # Read elsewhere: closing the file here would drop this process's locks on it.
    return subprocess.check_output(["cat", *path.parent.iterdir()])


def stored_audio(path):
    with closing(sqlite3.connect(path)) as connection:
        return [flac for (flac,) in connection.execute("SELECT flac FROM audio")]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "journal.sqlite"


def test_storing_again_updates_the_record(path):
    first = turn("'); DROP TABLE turns; -- é\0\ud800")
    played = replace(first, interrupted=True, timings_ms={"voice_to_voice": 512.0})
    with closing(Journal(path, JournalSettings())) as journal:
        journal.store(first)
        journal.store(played)
        assert read_records(path) == [json.loads(json.dumps(played.as_dict()))]


def test_since_goes_by_the_day_where_the_turn_took_place(path):
    times = ["2040-03-02T00:10:00+13:00", "2040-03-01T23:50:00+13:00", "2040-03-03T09:00:00+13:00"]
    with closing(Journal(path, JournalSettings())) as journal:
        for number, at in enumerate(times):
            journal.store(turn(number=number, at=at))
    assert [record["number"] for record in read_records(path)] == [1, 0, 2]
    assert [record["number"] for record in read_records(path, date(2040, 3, 2))] == [0, 2]


@pytest.mark.parametrize("wanted", [False, True])
def test_audio_is_kept_only_when_asked(path, wanted):
    with closing(Journal(path, JournalSettings(audio=wanted))) as journal:
        journal.store_audio(turn(), TONE)
    recordings = [soundfile.read(io.BytesIO(flac))[0] for flac in stored_audio(path)]
    assert len(recordings) == wanted
    assert all(np.allclose(samples, TONE, atol=1e-4) for samples in recordings)


def test_old_turns_expire_while_it_runs_even_if_nobody_speaks(path):
    now_s = datetime(2040, 1, 1).timestamp()
    with closing(Journal(path, JournalSettings(audio=True), lambda: now_s)) as journal:
        journal.store(turn("an old secret"))
        journal.store_audio(turn(), TONE)
        now_s += 29 * 86_400
        journal.store(turn("a recent one", "b"))
        assert len(read_records(path)) == 2
        now_s += 2 * 86_400
        journal.expire()
        assert b"old secret" not in bytes_on_disk(path)
        assert [record["heard"] for record in read_records(path)] == ["a recent one"]
        assert stored_audio(path) == []


def test_an_erased_conversation_leaves_no_bytes_while_the_journal_is_in_use(path):
    with closing(Journal(path, JournalSettings(audio=True))) as journal:
        for number in range(40):
            private = turn("my rash itches " * number, "conversation-a", number)
            journal.store(private)
            journal.store(turn(conversation="b", number=number))
            journal.store(replace(private, interrupted=True))
        journal.store_audio(private, TONE)
        assert b"rash" in bytes_on_disk(path)
        assert erase_conversation(path, "conversation-a") == ("conversation-a", 40)
        for trace in (b"rash", b"fLaC", b"conversation-a"):
            assert trace not in bytes_on_disk(path)
        journal.store(turn(conversation="c"))
    assert len(read_records(path)) == 41
    assert erase_conversation(path, "%") == ("%", 0)


def test_only_listen_and_kiosk_keep_one_by_default_and_it_can_be_switched_off(path):
    kb, off = path.parent, Settings(journal={"enabled": False})
    assert open_journal(None, kb, Settings(), by_default=False) is None
    with closing(open_journal(None, kb, off, by_default=True)) as journal:
        journal.store(turn())
    assert not default_journal_path().exists()
    open_journal(None, kb, Settings(), by_default=True).close()
    open_journal(path, kb, off, by_default=False).close()
    assert default_journal_path().exists()
    assert path.exists()


def test_a_journal_deleted_while_in_use_is_begun_again(path):
    with closing(Journal(path, JournalSettings())) as journal:
        journal.store(turn(number=1))
        path.unlink()
        journal.store(turn(number=2))
    assert [record["number"] for record in read_records(path)] == [2]


def test_two_processes_both_carry_on_in_a_deleted_journals_successor(path):
    with closing(Journal(path, JournalSettings())) as journal:
        journal.store(turn(number=1))
        path.unlink()
        assert run_writer(path, "opened().store(turn(2))\nos._exit(0)").returncode == 0
        journal.store(turn(number=3))
        assert run_writer(path, "opened().store(turn(4))").returncode == 0
    assert [record["number"] for record in read_records(path)] == [2, 3, 4]


def test_a_journal_moved_aside_while_in_use_keeps_its_turns(path):
    with closing(Journal(path, JournalSettings())) as journal:
        journal.store(turn(number=1))
        aside = path.rename(path.with_name("aside.sqlite"))
        journal.store(turn(number=2))
    assert [[r["number"] for r in read_records(file)] for file in (aside, path)] == [[1], [2]]


def test_kill_9_loses_no_stored_turn(path):
    script = "j = opened()\nfor n in range(25): j.store(turn(n))\nos.kill(os.getpid(), 9)"
    assert run_writer(path, script).returncode == -signal.SIGKILL
    assert [record["number"] for record in read_records(path)] == list(range(25))


@pytest.mark.parametrize("room_bytes", [0, 100_000], ids=["from the start", "on the way"])
def test_a_full_disk_is_logged_once_and_writing_resumes(path, room_bytes):
    script = f"""
room_on_disk({room_bytes})
journal = opened()
for number in range(50):
    journal.store(turn(number))
room_on_disk(10**9)
journal.store(turn(99))
"""
    result = run_writer(path, script)
    assert result.returncode == 0, result.stderr
    assert result.stderr.count("not recorded") == result.stderr.count("written again") == 1
    numbers = [record["number"] for record in read_records(path)]
    assert numbers[-1] == 99
    assert 49 not in numbers
