import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from voicerag.errors import VoiceragError
from voicerag.storage.database import Schema, open_database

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
    with closing(open_database(path, NOTES, create=False)) as connection:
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
    open_database(tmp_path / "notes.db", replace(NOTES, version=2)).close()
    assert_refused_untouched(tmp_path / "notes.db", "version 2.*Upgrade")


def test_paths_that_cannot_hold_a_database_are_explained(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(VoiceragError, match="is not a file"):
        open_database(tmp_path, NOTES)
    with pytest.raises(VoiceragError, match="name another file"):
        open_database(tmp_path / "file" / "notes.db", NOTES)
    with pytest.raises(VoiceragError, match="There is no notebook"):
        open_database(tmp_path / "missing.db", NOTES, create=False)
