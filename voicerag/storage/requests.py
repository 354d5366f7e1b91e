"""Callers' requests, kept apart from the journal and whether or not it is on."""

import ast
import json
import sqlite3
import threading
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from voicerag.errors import VoiceragError
from voicerag.settings import Settings
from voicerag.settings.requests import RequestSettings
from voicerag.storage.database import Schema, data_folder, scrub, using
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
            "ALTER TABLE requests ADD COLUMN reached TEXT NOT NULL DEFAULT ''",
            "ALTER TABLE requests ADD COLUMN done_s REAL",
            "ALTER TABLE requests ADD COLUMN thread TEXT",
            "UPDATE requests SET thread = id, deliver = iif(deliver, 1, 3)",
            "ALTER TABLE requests ADD COLUMN phone AS (json_extract(record, '$.values.phone'))",
            "ALTER TABLE requests ADD COLUMN details AS (json_extract(record, '$.task') ||"
            " nullif(lower(json_remove(json_extract(record, '$.values'), '$.earlier')), '{}'))",
            *(f"CREATE INDEX by_{key} ON requests ({key})" for key in ("phone", "details")),
            "CREATE INDEX by_thread ON requests (folder, folder_id, recipient, thread, done_s)",
        ),
    ),
    durable=True,
)
# The column `deliver` is 0 for a trial, 1 for a request to send, and this for one that is to be
# sent once there is somewhere to send it. It is 3 for what an earlier version did not send: that
# stored trials and real callers' requests alike.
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


def select_records(
    database: sqlite3.Connection, condition: str, *values: object
) -> list[dict[str, Any]]:
    """Each request with how it stands, oldest first."""
    rows = database.execute(
        f"SELECT record, CASE WHEN delivered THEN 'delivered' WHEN {_PENDING} THEN 'pending' ELSE"
        f" 'stored' END, attempts, error, folder, done_s NOT NULL, NOT deliver FROM requests"
        f" WHERE {condition} ORDER BY rowid",
        values,
    )
    records: list[dict[str, Any]] = [
        {**json.loads(record), "delivery": delivery, "attempts": attempts, "error": error}
        | {"failing": bool(error) and attempts >= LASTING_FAILURE_TRIES}
        | {"folder": ast.literal_eval(folder), "amended_by": []}
        | {"done": bool(is_done), "trial": bool(is_trial)}
        for record, delivery, attempts, error, folder, is_done, is_trial in rows
    ]
    by_id = {record["id"]: record for record in records}
    for record in records:
        if amended := by_id.get(record["amends"]):
            amended["amended_by"].append(record["id"])
    return records


class RequestStore:
    """One knowledge folder's requests. Until one is stored or it is checked, there is no file."""

    def __init__(self, path: Path, kb: Path, settings: Settings | None = None) -> None:
        self.path, self.settings = path, settings or Settings()
        self.owner = Owner.of(kb, self.settings)
        self.is_failing = False
        """Whether the last try at writing failed."""
        self._has_destination = settings.requests.has_destination if settings else None
        self._lock = threading.Lock()

    def add(self, request: Request, *, deliver: bool) -> None:
        """Returns once the request is on the disk; raises VoiceragError if it is not.

        Without `deliver` it is a trial. An id that is already there is not stored twice.
        """
        state = _HELD if deliver and self._has_destination is False else deliver
        self._write(
            f"INSERT INTO requests (id, record, deliver, {OWNER_COLUMNS}, thread) VALUES"
            " (?, ?, ?, ?, ?, ?, ?, coalesce((SELECT thread FROM requests WHERE id = ?), ?1))"
            " ON CONFLICT (id) DO UPDATE SET deliver = excluded.deliver WHERE NOT deliver",
            (request.id, json.dumps(asdict(request)), state, *self.owner.row, request.amends),
        )

    def check(self) -> None:
        """Bring `is_failing` up to date, without waiting for a caller to find out."""
        with suppress(VoiceragError):
            self._write(_SCHEMA.idle_write, ())

    def records(self, *, of_every_folder: bool = False) -> list[dict[str, Any]]:
        with self.transaction() as database:
            return select_records(database, f"? OR {OWNED_BY}", of_every_folder, *self.owner.key)

    def counts(self) -> dict[str, int]:
        """Of what is not done: the threads, callers' unsent requests, and those that failed."""
        with self.transaction() as database:
            to_do, unsent, failing = database.execute(
                "SELECT count(DISTINCT thread), count(*) FILTER (WHERE deliver AND NOT delivered),"
                f" count(error) FROM requests WHERE {OWNED_BY} AND done_s IS NULL",
                self.owner.key,
            ).fetchone()
        return {"to_do": to_do, "unsent": unsent, "failing": failing}

    def mark_done(self, ids: Sequence[str], *, is_done: bool, of_every_folder: bool = False) -> int:
        """How many of them there were."""
        done_s = time.time() if is_done else None
        with self.transaction() as database:
            return database.executemany(
                f"UPDATE requests SET done_s = ? WHERE id = ? AND (? OR {OWNED_BY})",
                [(done_s, each, of_every_folder, *self.owner.key) for each in ids],
            ).rowcount

    def stranded(self) -> Counter[Path]:
        """How many undelivered requests wait for each folder that this one may have replaced."""
        counts: Counter[Path] = Counter()
        with self.transaction() as database:
            waiting = owners(database, "requests", "NOT delivered AND done_s IS NULL")
        for other in filter(self.owner.may_adopt, waiting):
            counts[other.path] += waiting[other]
        return counts

    def adopt(self, old_path: Path) -> int:
        """Take over the requests of the folder that was at `old_path`; how many there were."""
        with self.transaction() as database:
            return adopt(database, "requests", self.owner, old_path)

    def queue(self, request_id: str) -> bool:
        """Have a request sent that was only stored. False if this folder has no such request."""
        with self.transaction() as database:
            statement = f"UPDATE requests SET deliver = 1 WHERE id = ? AND {OWNED_BY}"
            return bool(database.execute(statement, (request_id, *self.owner.key)).rowcount)

    def erase(self, request_id: str, *, of_every_folder: bool = False) -> bool:
        with self.transaction() as database:
            erased = database.execute(
                f"DELETE FROM requests WHERE id = ? AND (? OR {OWNED_BY})",
                (request_id, of_every_folder, *self.owner.key),
            ).rowcount
            database.commit()
            # Also when nothing matches: that finishes an erasure which a reader held up.
            scrub(database, self.path)
        return bool(erased)

    def claim(self, now_s: float, until_s: float, *, backs_off: bool = False) -> Request | None:
        """A request that is due. No other process gets it before `until_s`."""
        with self.transaction() as database:
            rows = database.execute(
                "UPDATE requests SET due_s = ?, attempts = attempts + 1 WHERE id = ("
                f" SELECT id FROM requests WHERE {OWNED_BY} AND {_PENDING}"
                # A correction must not arrive before what it corrects.
                " AND coalesce(json_extract(record, '$.amends'), '') NOT IN"
                f" (SELECT id FROM requests WHERE {_PENDING})"
                " AND max(due_s, retry_at_s * ?) <= ? ORDER BY due_s, rowid LIMIT 1)"
                " RETURNING record",
                (until_s, *self.owner.key, backs_off, now_s),
            ).fetchall()
        return Request(**json.loads(rows[0][0])) if rows else None

    def reached(self, request: Request, newly: str = "") -> str:
        """Marks for the destinations that have it, so that a retry goes only to the others."""
        with self.transaction() as database:
            statement = "UPDATE requests SET reached = reached || ? WHERE id = ? RETURNING reached"
            return "".join(marks for (marks,) in database.execute(statement, (newly, request.id)))

    def settle(self, request: Request, error: str | None, now_s: float, retry_s: float) -> int:
        """Note how a try went, and return how many there have been. Each doubles the wait."""
        with self.transaction() as database:
            rows = database.execute(
                "UPDATE requests SET delivered = ?, error = ?, due_s = ?,"
                " retry_at_s = ? + min(? * (1 << min(attempts - 1, 32)), ?)"
                " WHERE id = ? RETURNING attempts",
                (error is None, error, now_s, now_s, retry_s, _LONGEST_WAIT_S, request.id),
            ).fetchall()
        return int(rows[0][0]) if rows else 0

    @contextmanager
    def transaction(self, *, create: bool = False) -> Iterator[sqlite3.Connection]:
        # Requests are rare, and a connection kept open would go on writing to a deleted file.
        with self._lock, using(self.path, _SCHEMA, create=create) as database, database:
            database.execute("BEGIN IMMEDIATE")
            follow_folders(database, "requests", self.owner)
            if self._has_destination:
                database.execute(
                    "UPDATE requests SET deliver = 1"
                    f" WHERE deliver = ? AND {OWNED_BY} AND done_s IS NULL",
                    (_HELD, *self.owner.key),
                )
            yield database

    def _write(self, statement: str, values: tuple[object, ...]) -> None:
        try:
            with self.transaction(create=True) as database:
                database.execute(statement, values)
        except VoiceragError:
            self.is_failing = True
            raise
        self.is_failing = False
