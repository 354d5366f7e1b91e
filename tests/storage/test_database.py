import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from voicerag.errors import VoiceragError
from voicerag.storage.database import Schema, open_database, using

NOTES = Schema(name="notebook", tag=b"test", statements=("CREATE TABLE notes (text)",))


def snapshot(folder):
    return {file.name: (file.read_bytes(), file.stat().st_mode) for file in folder.iterdir()}


def assert_refused_untouched(path, message):
    before = snapshot(path.parent)
    with pytest.raises(VoiceragError, match=message):
        open_database(path, NOTES)
    assert snapshot(path.parent) == before


@pytest.mark.parametrize("name", ["notes.db", "what? #1 100%.db"])
def test_rows_are_there_when_it_is_opened_again(tmp_path, name):
    path = tmp_path / "new" / name
    with closing(open_database(path, NOTES)) as connection, connection:
        connection.execute("INSERT INTO notes VALUES ('kept')")
    with using(path, NOTES) as connection:
        assert connection.execute("SELECT * FROM notes").fetchall() == [("kept",)]


@pytest.mark.parametrize("made_before", [False, True])
def test_only_the_owner_can_read_it_and_its_sidecars(tmp_path, made_before):
    path = tmp_path / "notes.db"
    if made_before:
        path.touch(0o644)
    with closing(open_database(path, NOTES)) as connection, connection:
        connection.execute("INSERT INTO notes VALUES ('private')")
        assert [file.stat().st_mode & 0o777 for file in tmp_path.iterdir()] == [0o600] * 3


@pytest.mark.parametrize("mode", ["DELETE", "WAL"])
def test_a_foreign_database_is_refused_untouched(tmp_path, mode):
    with closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.executescript(f"PRAGMA journal_mode = {mode}; CREATE TABLE notes (theirs)")
    assert_refused_untouched(tmp_path / "other.db", "not a voicerag notebook")


@pytest.mark.parametrize("text", ["x", "Dear all,\n" * 200])
def test_a_file_that_is_no_database_is_refused_untouched(tmp_path, text):
    (tmp_path / "letter.txt").write_text(text)
    assert_refused_untouched(tmp_path / "letter.txt", "not a voicerag notebook")


def test_a_newer_version_is_refused_untouched(tmp_path):
    open_database(tmp_path / "notes.db", replace(NOTES, migrations=((),))).close()
    assert_refused_untouched(tmp_path / "notes.db", "version 2.*Upgrade")


def test_paths_that_cannot_hold_a_database_are_explained(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(VoiceragError, match="is not a file"):
        open_database(tmp_path, NOTES)
    with pytest.raises(VoiceragError, match="name another file"):
        open_database(tmp_path / "file" / "notes.db", NOTES)


KILLED_PAST_A_SIZE = """
import resource, signal, sys
from pathlib import Path
from voicerag.storage.database import Schema, open_database
tables = ("CREATE TABLE notes (text)", "CREATE TABLE more (text)")
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[2]),) * 2)
open_database(Path(sys.argv[1]), Schema(name="notebook", tag=b"test", statements=tables))
"""


def kill_while_creating(path, size):
    command = [sys.executable, "-B", "-c", KILLED_PAST_A_SIZE, path, str(size)]
    assert subprocess.run(command).returncode == -signal.SIGXFSZ


@pytest.mark.parametrize("size", [0, 1000, 4096, 8192, 10_000])
def test_a_kill_at_any_point_of_creation_leaves_it_usable(tmp_path, size):
    kill_while_creating(tmp_path / "notes.db", size)
    with closing(open_database(tmp_path / "notes.db", NOTES)) as connection:
        assert connection.execute("SELECT * FROM notes").fetchall() == []


def test_a_reader_finds_nothing_where_creation_was_cut_short_or_never_began(tmp_path):
    kill_while_creating(tmp_path / "notes.db", 4096)
    for name in ("notes.db", "missing.db"):
        with using(tmp_path / name, NOTES) as connection:
            assert connection.execute("SELECT * FROM notes").fetchall() == []
    assert not (tmp_path / "missing.db").exists()


def test_opening_waits_for_another_process_that_is_setting_it_up(tmp_path, monkeypatch):
    open_database(tmp_path / "notes.db", NOTES).close()
    with closing(sqlite3.connect(tmp_path / "notes.db")) as other:
        other.executescript("PRAGMA journal_mode = DELETE; BEGIN IMMEDIATE")
        monkeypatch.setattr("time.sleep", lambda _: other.rollback())
        with closing(open_database(tmp_path / "notes.db", NOTES)) as connection:
            assert connection.execute("PRAGMA journal_mode").fetchone() == ("wal",)


def test_sidecars_may_vanish_as_another_process_closes_it(tmp_path, monkeypatch):
    other, stat = open_database(tmp_path / "notes.db", NOTES), Path.stat
    other.execute("SELECT * FROM notes").fetchall()
    (tmp_path / "notes.db-wal").chmod(0o644)

    def stat_then_close(path, **options):
        status = stat(path, **options)
        if path.name.endswith("-wal"):
            other.close()
        return status

    monkeypatch.setattr(Path, "stat", stat_then_close)
    with closing(open_database(tmp_path / "notes.db", NOTES)) as connection:
        assert connection.execute("SELECT * FROM notes").fetchall() == []


def test_a_migration_happens_wholly_or_not_at_all_and_once(tmp_path):
    path, step = tmp_path / "notes.db", "ALTER TABLE notes ADD COLUMN author"
    with closing(open_database(path, NOTES)) as connection, connection:
        connection.execute("INSERT INTO notes VALUES ('kept')")
    with pytest.raises(VoiceragError):
        open_database(path, replace(NOTES, migrations=((step, "DROP TABLE missing"),)))
    for _ in range(2):
        with closing(open_database(path, replace(NOTES, migrations=((step,),)))) as connection:
            assert connection.execute("SELECT * FROM notes").fetchall() == [("kept", None)]
