"""The stored turn records: written while serving, read and erased for review."""

import io
import json
import logging
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import date, datetime
from pathlib import Path
from typing import Any

from voicerag.audio import HEARING_RATE, Samples
from voicerag.errors import VoiceragError
from voicerag.settings import Settings
from voicerag.settings.journal import JournalSettings
from voicerag.storage import journal_folders as folders
from voicerag.storage.database import DiskFull, data_folder, open_database, purge, scrub, using
from voicerag.storage.journal_schema import SCHEMA
from voicerag.storage.ownership import Owner
from voicerag.storage.replays import erase_replayed, expire_replays
from voicerag.turn import Turn

log = logging.getLogger(__name__)

SHORT_ID_CHARACTERS = 8
_EXPIRE_EVERY_S = 3600
_NO_FOLDER = Owner(Path(), "none", None)


class Journal:
    """One folder's turns, in a file that others may share. Switched off, it only expires them.

    Once it is open, no failure of the disk is raised: answering matters more than recording.
    """

    def __init__(
        self,
        path: Path,
        settings: JournalSettings,
        clock: Callable[[], float] = time.time,
        *,
        owner: Owner = _NO_FOLDER,
        is_on: bool = True,
    ) -> None:
        self.path, self.owner, self.is_on = path, owner, is_on
        self._settings = settings
        self._clock = clock
        self._folder = 0
        self._lock = threading.Lock()
        self._connection: sqlite3.Connection | None = None
        self._inode: int | None = None
        self._closed = False
        self.is_failing = False
        self._expired_at_s = -float("inf")
        try:
            if is_on:
                self._connected()
        except DiskFull as error:
            self._note_failure(error)
        self.expire()

    def store(self, turn: Turn) -> None:
        """Insert the turn, or update it if it was stored before."""
        moment = self._moment_of(turn)
        row = (turn.conversation, turn.number, moment.timestamp(), moment.date().isoformat())
        self.expire()
        upsert = "INSERT INTO turns VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET record = ?5"
        self._write(upsert, *row, json.dumps(turn.as_dict()))

    def note_request(self, conversation: str) -> None:
        """For a request that no turn's record shows, as when the caller hangs up on a message."""
        self._write("UPDATE summaries SET left_request = 1 WHERE conversation = ?", conversation)

    def store_audio(self, turn: Turn, samples: Samples) -> None:
        """Keep what the caller said, given at HEARING_RATE, if the settings ask for it."""
        if not (self.is_on and self._settings.audio):
            return
        import soundfile

        flac = io.BytesIO()
        soundfile.write(flac, samples, HEARING_RATE, format="FLAC")
        row = (turn.conversation, turn.number, self._moment_of(turn).timestamp(), flac.getvalue())
        self._write("REPLACE INTO audio VALUES (?, ?, ?, ?)", *row)

    def expire(self) -> None:
        """Erase what is past the retention period. Cheap to call often: it acts once an hour."""
        now_s = self._clock()
        if abs(now_s - self._expired_at_s) < _EXPIRE_EVERY_S:
            return
        self._expired_at_s = now_s
        expire_replays(now_s)
        with self._lock, self._forgiving():
            if self._closed or not self.path.exists():
                return
            connection = self._connected()
            expired = folders.expired(connection, self.owner, self._settings.retention_days, now_s)
            if sum(_delete(connection, *each) for each in expired):
                purge(connection)

    def check(self) -> None:
        """Bring `is_failing` up to date, without waiting for a turn."""
        self._write(SCHEMA.idle_write)

    @contextmanager
    def reading(self) -> Iterator[tuple[sqlite3.Connection, str]]:
        """A connection that keeps no writer waiting, and the SQL condition for our own turns."""
        with using(self.path, SCHEMA) as connection:
            connection.execute("PRAGMA temp_store = MEMORY")
            connection.execute("BEGIN")
            yield connection, folders.seen_in(connection, folders.View(self.owner))

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._disconnect()

    def _connected(self) -> sqlite3.Connection:
        """To the file that is at the path now, which another process may have made."""
        if self._was_removed():
            self._disconnect()
        if self._connection is None:
            connection = open_database(self.path, SCHEMA)
            try:
                self._folder = folders.enrol(connection, self.owner, self._settings.retention_days)
            except sqlite3.Error as error:
                connection.close()
                raise DiskFull(f"Cannot write to it: {error}.") from error
            self._connection, self._inode = connection, self.path.stat().st_ino
        return self._connection

    def _was_removed(self) -> bool:
        try:
            return self.path.stat().st_ino != self._inode
        except FileNotFoundError:
            return True

    def _disconnect(self) -> None:
        if self._connection:
            with suppress(OSError, sqlite3.Error):
                if self._was_removed():
                    # SQLite would leave the latest turns out of a file that was moved aside.
                    purge(self._connection)
            self._connection.close()
        self._connection = None

    def _moment_of(self, turn: Turn) -> datetime:
        return datetime.fromisoformat(turn.at) if turn.at else datetime.fromtimestamp(self._clock())

    def _write(self, statement: str, *row: object) -> None:
        """A `row` begins with its conversation, which becomes this folder's."""
        with self._lock, self._forgiving():
            if self._closed or not self.is_on:
                return
            with self._connected() as connection:
                if row:
                    owned = (row[0], self._folder)
                    connection.execute("REPLACE INTO conversations VALUES (?, ?)", owned)
                connection.execute(statement, row)
            if self.is_failing:
                log.warning("The journal %s is being written again.", self.path)
            self.is_failing = False

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error, VoiceragError) as error:
            self._note_failure(error)

    def _note_failure(self, error: Exception) -> None:
        if not self.is_failing:
            effect = "Turns are answered but not recorded" if self.is_on else "Old turns remain"
            log.warning("%s in %s: %s", effect, self.path, error)
        self.is_failing = True


def default_journal_path() -> Path:
    return data_folder() / "journal.sqlite"


def open_journal(
    path: Path | None, kb: Path, settings: Settings, *, by_default: bool
) -> Journal | None:
    """The journal at `path` if one is named, else the usual one if it is wanted or switched off."""
    own = settings.journal
    if path is None and own.enabled and not by_default:
        return None
    is_on = path is not None or own.enabled
    return Journal(path or default_journal_path(), own, owner=Owner.of(kb, settings), is_on=is_on)


def read_records(
    path: Path, since: date | None = None, view: folders.View | None = None
) -> list[dict[str, Any]]:
    """The records as `--json` prints them, oldest first, from the start of the day `since`.

    Without a `view` they are every folder's.
    """
    with using(path, SCHEMA) as connection:
        rows = connection.execute(
            f"SELECT record FROM turns WHERE day >= ? AND {folders.seen_in(connection, view)}"
            " ORDER BY unix_s, rowid",
            ((since or date.min).isoformat(),),
        )
        return [json.loads(record) for (record,) in rows]


def latest_records(journal: Journal | None, count: int) -> list[dict[str, Any]]:
    """The newest records of the journal's own folder, oldest first. Empty if it is off."""
    if not (journal and journal.is_on):
        return []
    with journal.reading() as (connection, own):
        rows = connection.execute(
            f"SELECT record FROM turns INDEXED BY turns_by_time WHERE {own}"
            " ORDER BY unix_s DESC, rowid DESC LIMIT ?",
            (count,),
        )
        return [json.loads(record) for (record,) in rows][::-1]


def erase_conversation(path: Path, named: str, view: folders.View | None = None) -> tuple[str, int]:
    """Overwrite a conversation that is named by its id or the start of it; the id and its turns."""
    with using(path, SCHEMA) as connection:
        seen = folders.seen_in(connection, view)
        rows = connection.execute(
            f"SELECT DISTINCT conversation FROM turns WHERE instr(conversation, ?) = 1 AND {seen}",
            (named,),
        )
        matches = sorted(each for (each,) in rows if len(named) >= SHORT_ID_CHARACTERS)
        if len(matches) > 1 and named not in matches:
            raise VoiceragError(f"{named} could be {' or '.join(matches)}. Give the whole id.")
        conversation = matches[0] if matches else named
        erased = _delete(connection, f"conversation = ? AND {seen}", conversation)
        # Also when nothing matches: that finishes an erasure which another reader held up.
        scrub(connection, path)
    if erased:
        erase_replayed(conversation)
    return conversation, erased


def _delete(connection: sqlite3.Connection, condition: str, value: object) -> int:
    with connection:
        connection.execute(f"DELETE FROM audio WHERE {condition}", (value,))
        deleted = connection.execute(f"DELETE FROM turns WHERE {condition}", (value,)).rowcount
        if deleted:
            connection.execute(
                "DELETE FROM conversations WHERE conversation NOT IN"
                " (SELECT conversation FROM turns UNION SELECT conversation FROM audio)"
            )
        return deleted
