"""The calls that have been replayed. It puts them back in order, and lets a stopped run go on."""

import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from voicerag.archive.call import Call
from voicerag.archive.listing import LEDGER_NAME, Source
from voicerag.errors import VoiceragError
from voicerag.storage.database import open_database
from voicerag.storage.replays import LEDGER, expire_replays, note_ledger

_RESULT_FIELDS = ("records", "duration_s", "is_dated", "has_ambiguous_date", "problem")
_LOCK_WAIT_MS = 60_000
_RENEW_EVERY_S = 3600
_DAY_S = 86_400


class Entry(NamedTuple):
    stamp: str
    job: dict[str, str]
    undated_now: datetime
    audio: str | None
    is_final: bool


class Ledger:
    """In `folder`; without one, in a file that is gone when it is closed.

    A call's results are kept for `retention_days` after the last run that had it in `sources`.
    """

    def __init__(self, folder: Path | None, sources: list[Source], retention_days: int) -> None:
        self.path = folder and folder / LEDGER_NAME
        self._sources, self._kept_s = sources, retention_days * _DAY_S
        expire_replays(time.time())
        if self.path:
            self._database = open_database(self.path, LEDGER)
            self._database.execute(f"PRAGMA busy_timeout = {_LOCK_WAIT_MS}")
            note_ledger(self.path)
        else:
            self._database = sqlite3.connect("")
            self._database.executescript(";".join(chain(LEDGER.statements, *LEDGER.migrations)))
        self._renew()

    def entry(self, source: Source) -> Entry | None:
        with self._transaction() as database:
            row = database.execute(
                "SELECT stamp, job, undated_now, audio, is_final FROM calls WHERE location = ?",
                (_key(source),),
            ).fetchone()
        if row is None:
            return None
        stamp, job, undated_now, audio, is_final = row
        return Entry(stamp, json.loads(job), datetime.fromisoformat(undated_now), audio, is_final)

    def audio_names(self) -> list[str]:
        with self._transaction() as database:
            rows = database.execute("SELECT audio FROM calls WHERE audio NOT NULL")
            return [name for (name,) in rows]

    def add(self, call: Call, job: dict[str, str], undated_now: datetime) -> None:
        key, audio = _key(call.source), call.audio and call.audio.name
        entry = (call.source.stamp, json.dumps(job), undated_now.isoformat(), audio, call.is_final)
        result = json.dumps({name: getattr(call, name) for name in _RESULT_FIELDS})
        with self._transaction() as database:
            row = (key, *entry, time.time() + self._kept_s)
            database.execute("REPLACE INTO calls VALUES (?, ?, ?, ?, ?, ?, ?)", row)
            database.execute("REPLACE INTO results VALUES (?, ?)", (key, result))
        # A run may last longer than the retention period.
        if time.time() > self._renewed_s + _RENEW_EVERY_S:
            self._renew()

    def call(self, source: Source) -> Call:
        with self._transaction() as database:
            (result,) = database.execute(
                "SELECT result FROM results WHERE location = ?", (_key(source),)
            ).fetchone()
        call = Call(source=source, **json.loads(result))
        for record in call.records:
            # This run may have been given another path to the same file.
            record["recording"] = source.name
        return call

    def close(self) -> None:
        self._database.close()

    def _renew(self) -> None:
        self._renewed_s = time.time()
        rows = ((self._renewed_s + self._kept_s, _key(source)) for source in self._sources)
        with self._transaction() as database:
            database.executemany("UPDATE calls SET expires_s = ? WHERE location = ?", rows)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._database:
                yield self._database
        except sqlite3.Error as error:
            raise VoiceragError(
                f"Cannot use {self.path or 'a temporary file'}: {error}. Check the disk's free "
                "space; if the file is damaged, delete it and the run starts again."
            ) from error


def _key(source: Source) -> str:
    # A name from an old disk may not be valid Unicode.
    return source.location.encode(errors="backslashreplace").decode()
