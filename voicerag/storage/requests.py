"""Callers' requests, kept apart from the journal and whether or not it is on."""

import ast
import json
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from voicerag.errors import VoiceragError
from voicerag.settings import Settings
from voicerag.settings.requests import RequestSettings
from voicerag.storage.database import Schema, data_folder, open_database, scrub
from voicerag.storage.ownership import (
    OWNED_BY,
    OWNER_COLUMNS,
    Owner,
    adopt,
    follow_folders,
    owners,
)

_SCHEMA = Schema(
    name="request store",
    tag=b"vrgR",
    statements=(
        """CREATE TABLE requests (
            id TEXT PRIMARY KEY, folder TEXT NOT NULL, record TEXT NOT NULL,
            deliver INTEGER NOT NULL, attempts INTEGER NOT NULL DEFAULT 0,
            due_s REAL NOT NULL DEFAULT 0, delivered INTEGER NOT NULL DEFAULT 0, error TEXT)""",
    ),
    migrations=(
        (
            "ALTER TABLE requests ADD COLUMN folder_id TEXT",
            "ALTER TABLE requests ADD COLUMN recipient TEXT",
        ),
        (
            "UPDATE requests SET record ="
            " json_insert(record, '$.confirmed', json('true'), '$.amends', NULL)",
            "ALTER TABLE requests ADD COLUMN link TEXT",
            "ALTER TABLE requests ADD COLUMN retry_at_s REAL NOT NULL DEFAULT 0",
        ),
    ),
    durable=True,
)
# The column `deliver` is 0 for a trial, 1 for a request to send, and this for one that is to be
# sent once there is somewhere to send it.
_HELD = 2
_PENDING = "deliver = 1 AND NOT delivered"
LASTING_FAILURE_TRIES = 5
_LONGEST_WAIT_S = 3600


@dataclass(frozen=True, kw_only=True)
class Request:
    version: int = 1
    id: str
    at: str
    task: str
    values: dict[str, str]
    conversation: str
    confirmed: bool = True
    """False for what a caller left part-way."""
    amends: str | None = None
    """The id of an earlier request that this one corrects or withdraws."""


def requests_path(settings: RequestSettings, kb: Path) -> Path:
    return kb / Path(settings.file).expanduser() if settings.file else data_folder() / "requests.db"


def open_requests(kb: Path, settings: Settings) -> "RequestStore":
    return RequestStore(requests_path(settings.requests, kb), kb, settings)


class RequestStore:
    """One knowledge folder's requests. The file is made when the first one is stored."""

    def __init__(self, path: Path, kb: Path, settings: Settings | None = None) -> None:
        self.path, self._owner = path, Owner.of(kb, settings or Settings())
        self._settings = settings.requests if settings else None
        self._lock = threading.Lock()

    def add(self, request: Request, *, deliver: bool) -> None:
        """Returns once the request is on the disk; raises VoiceragError if it is not.

        Without `deliver` it is a trial. An id that is already there is not stored twice.
        """
        is_held = deliver and self._settings and not self._settings.has_destination
        record = json.dumps(asdict(request))
        with self._transaction() as database:
            database.execute(
                f"INSERT INTO requests (id, record, deliver, {OWNER_COLUMNS})"
                " VALUES (?, ?, ?, ?, ?, ?, ?)"
                " ON CONFLICT (id) DO UPDATE SET deliver = excluded.deliver WHERE NOT deliver",
                (request.id, record, _HELD if is_held else deliver, *self._owner.row),
            )

    def records(self, *, of_every_folder: bool = False) -> list[dict[str, Any]]:
        """Each request with how its delivery stands, oldest first."""
        if not self.path.exists():
            return []
        with self._transaction() as database:
            rows = database.execute(
                f"SELECT record, CASE WHEN delivered THEN 'delivered' WHEN {_PENDING} THEN"
                " 'pending' ELSE 'stored' END, attempts, error, folder FROM requests"
                f" WHERE ? OR {OWNED_BY} ORDER BY rowid",
                (of_every_folder, *self._owner.key),
            ).fetchall()
        records: list[dict[str, Any]] = [
            {**json.loads(record), "delivery": delivery, "attempts": attempts, "error": error}
            | {"failing": bool(error) and attempts >= LASTING_FAILURE_TRIES}
            | {"folder": ast.literal_eval(folder), "amended_by": []}
            for record, delivery, attempts, error, folder in rows
        ]
        by_id = {record["id"]: record for record in records}
        for record in records:
            if amended := by_id.get(record["amends"]):
                amended["amended_by"].append(record["id"])
        return records

    def stranded(self) -> dict[Path, int]:
        """How many undelivered requests wait for each folder that this one may have replaced."""
        counts: dict[Path, int] = {}
        if self.path.exists():
            with self._transaction() as database:
                for other, count in owners(database, "requests", "NOT delivered").items():
                    if self._owner.may_adopt(other):
                        counts[other.path] = counts.get(other.path, 0) + count
        return counts

    def adopt(self, old_path: Path) -> int:
        """Take over the requests of the folder that was at `old_path`; how many there were."""
        if not self.path.exists():
            return 0
        with self._transaction() as database:
            return adopt(database, "requests", self._owner, old_path)

    def queue(self, request_id: str) -> bool:
        """Have a request sent that was only stored. False if this folder has no such request."""
        if not self.path.exists():
            return False
        with self._transaction() as database:
            statement = f"UPDATE requests SET deliver = 1 WHERE id = ? AND {OWNED_BY}"
            return bool(database.execute(statement, (request_id, *self._owner.key)).rowcount)

    def erase(self, request_id: str, *, of_every_folder: bool = False) -> bool:
        if not self.path.exists():
            return False
        with self._transaction() as database:
            erased = database.execute(
                f"DELETE FROM requests WHERE id = ? AND (? OR {OWNED_BY})",
                (request_id, of_every_folder, *self._owner.key),
            ).rowcount
            database.commit()
            # Also when nothing matches: that finishes an erasure which a reader held up.
            scrub(database, self.path)
        return bool(erased)

    def claim(self, now_s: float, until_s: float, *, backs_off: bool = False) -> Request | None:
        """A request that is due. No other process gets it before `until_s`."""
        if not self.path.exists():
            return None
        with self._transaction() as database:
            rows = database.execute(
                "UPDATE requests SET due_s = ?, attempts = attempts + 1 WHERE id = ("
                f" SELECT id FROM requests WHERE {OWNED_BY} AND {_PENDING}"
                # A correction must not arrive before what it corrects.
                " AND coalesce(json_extract(record, '$.amends'), '') NOT IN"
                f" (SELECT id FROM requests WHERE {_PENDING})"
                " AND max(due_s, retry_at_s * ?) <= ? ORDER BY due_s, rowid LIMIT 1)"
                " RETURNING record",
                (until_s, *self._owner.key, backs_off, now_s),
            ).fetchall()
        return Request(**json.loads(rows[0][0])) if rows else None

    def settle(self, request: Request, error: str | None, now_s: float, retry_s: float) -> int:
        """Note how a try went, and return how many there have been. Each doubles the wait."""
        with self._transaction() as database:
            rows = database.execute(
                "UPDATE requests SET delivered = ?, error = ?, due_s = ?,"
                " retry_at_s = ? + min(? * (1 << min(attempts - 1, 32)), ?)"
                " WHERE id = ? RETURNING attempts",
                (error is None, error, now_s, now_s, retry_s, _LONGEST_WAIT_S, request.id),
            ).fetchall()
        return int(rows[0][0]) if rows else 0

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        # Requests are rare, and a connection kept open would go on writing to a deleted file.
        with self._lock:
            database = open_database(self.path, _SCHEMA)
            try:
                with database:
                    database.execute("BEGIN IMMEDIATE")
                    follow_folders(database, "requests", self._owner)
                    if self._settings and self._settings.has_destination:
                        database.execute(
                            f"UPDATE requests SET deliver = 1 WHERE deliver = ? AND {OWNED_BY}",
                            (_HELD, *self._owner.key),
                        )
                    yield database
            except sqlite3.Error as error:
                raise VoiceragError(
                    f"Cannot use the request store {self.path}: {error}. Check the disk."
                ) from error
            finally:
                database.close()
