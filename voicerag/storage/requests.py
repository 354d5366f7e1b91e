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
from voicerag.storage.database import Schema, data_folder, open_database, purge
from voicerag.storage.folder_identity import folder_id
from voicerag.storage.ownership import Owner, recipient_of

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
        ),
    ),
    durable=True,
)
_OWNED_BY = "(folder, folder_id, recipient) IS (?, ?, ?)"
_PENDING = "deliver AND NOT delivered"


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
    return RequestStore(requests_path(settings.requests, kb), kb, recipient_of(settings))


class RequestStore:
    """One knowledge folder's requests. The file is made when the first one is stored."""

    def __init__(self, path: Path, kb: Path, recipient: str = "") -> None:
        self.path, self._owner = path, Owner(kb.resolve(), folder_id(kb.resolve()), recipient)
        self._lock = threading.Lock()

    def add(self, request: Request, *, deliver: bool) -> None:
        """Returns once the request is on the disk; raises VoiceragError if it is not."""
        with self._transaction() as database:
            database.execute(
                "INSERT INTO requests (id, record, deliver, folder, folder_id, recipient)"
                " VALUES (?, ?, ?, ?, ?, ?)",
                (request.id, json.dumps(asdict(request)), deliver, *_columns(self._owner)),
            )

    def records(self, *, of_every_folder: bool = False) -> list[dict[str, Any]]:
        """Each request with how its delivery stands, oldest first."""
        if not self.path.exists():
            return []
        with self._transaction() as database:
            rows = database.execute(
                "SELECT record, CASE WHEN delivered THEN 'delivered' WHEN deliver THEN 'pending'"
                " ELSE 'stored' END, attempts, error, folder FROM requests"
                f" WHERE ? OR {_OWNED_BY} ORDER BY rowid",
                (of_every_folder, *_columns(self._owner)),
            ).fetchall()
        records = [
            {**json.loads(record), "delivery": delivery, "attempts": attempts, "error": error}
            | {"folder": ast.literal_eval(folder), "amended_by": []}
            for record, delivery, attempts, error, folder in rows
        ]
        by_id = {record["id"]: record for record in records}
        for record in records:
            if amended := by_id.get(record["amends"]):
                amended["amended_by"].append(record["id"])
        return records

    def stranded(self) -> dict[Path, int]:
        """How many pending requests wait for each folder that is no longer where it was."""
        counts: dict[Path, int] = {}
        if self.path.exists():
            with self._transaction() as database:
                for owner, count in _owners(database, _PENDING).items():
                    if owner != self._owner and not owner.is_in_place:
                        counts[owner.path] = counts.get(owner.path, 0) + count
        return counts

    def adopt(self, old_path: Path) -> int:
        """Take over the requests of a folder that is gone from `old_path`; how many there were."""
        if not self.path.exists():
            return 0
        with self._transaction() as database:
            owners = [
                owner
                for owner in _owners(database)
                if owner.path in (old_path, old_path.resolve()) and owner != self._owner
            ]
            gone = [owner for owner in owners if not owner.is_in_place]
            if owners and not gone:
                raise VoiceragError(
                    f"{old_path} is still there, and its requests are its own. "
                    "If this folder replaces it, delete or rename the old one first."
                )
            return sum(_hand_over(database, owner, self._owner) for owner in gone)

    def erase(self, request_id: str) -> bool:
        if not self.path.exists():
            return False
        with self._transaction() as database:
            erased = database.execute("DELETE FROM requests WHERE id = ?", (request_id,)).rowcount
            database.commit()
            purge(database)
        return bool(erased)

    def claim(self, now_s: float, until_s: float) -> Request | None:
        """A request that is due. No other process gets it before `until_s`."""
        if not self.path.exists():
            return None
        with self._transaction() as database:
            rows = database.execute(
                "UPDATE requests SET due_s = ?, attempts = attempts + 1 WHERE id = ("
                f" SELECT id FROM requests WHERE {_OWNED_BY} AND {_PENDING}"
                # A correction must not arrive before what it corrects.
                " AND coalesce(json_extract(record, '$.amends'), '') NOT IN"
                f" (SELECT id FROM requests WHERE {_PENDING})"
                " AND due_s <= ? ORDER BY due_s, rowid LIMIT 1) RETURNING record",
                (until_s, *_columns(self._owner), now_s),
            ).fetchall()
        return Request(**json.loads(rows[0][0])) if rows else None

    def settle(self, request: Request, error: str | None, now_s: float) -> None:
        with self._transaction() as database:
            database.execute(
                "UPDATE requests SET delivered = ?, error = ?, due_s = ? WHERE id = ?",
                (error is None, error, now_s, request.id),
            )

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        # Requests are rare, and a connection kept open would go on writing to a deleted file.
        with self._lock:
            database = open_database(self.path, _SCHEMA)
            try:
                with database:
                    database.execute("BEGIN IMMEDIATE")
                    self._follow_folders(database)
                    yield database
            except sqlite3.Error as error:
                raise VoiceragError(
                    f"Cannot use the request store {self.path}: {error}. Check the disk."
                ) from error
            finally:
                database.close()

    def _follow_folders(self, database: sqlite3.Connection) -> None:
        """Bring the rows up to date with where their folders are."""
        if found := folder_id(self._owner.path):
            self._owner = self._owner._replace(folder_id=found)
        for owner in _owners(database).keys() - {self._owner}:
            if self._owner.continues(owner):
                _hand_over(database, owner, self._owner)
            elif owner.folder_id is None and (found := folder_id(owner.path)):
                _hand_over(database, owner, owner._replace(folder_id=found))


def _columns(owner: Owner) -> tuple[str | None, ...]:
    # As a literal, a path that is not valid Unicode can be stored too.
    return ascii(str(owner.path)), owner.folder_id, owner.recipient


def _owners(database: sqlite3.Connection, condition: str = "TRUE") -> dict[Owner, int]:
    rows = database.execute(
        "SELECT folder, folder_id, recipient, count(*) FROM requests"
        f" WHERE {condition} GROUP BY 1, 2, 3"
    )
    return {Owner(Path(ast.literal_eval(path)), *rest): count for path, *rest, count in rows}


def _hand_over(database: sqlite3.Connection, old: Owner, new: Owner) -> int:
    return database.execute(
        f"UPDATE requests SET (folder, folder_id, recipient) = (?, ?, ?) WHERE {_OWNED_BY}",
        (*_columns(new), *_columns(old)),
    ).rowcount
