"""A private, versioned SQLite file."""

import errno
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from voicerag.errors import VoiceragError

_OWNER_ONLY = 0o600
_LOCK_WAIT_S = 2.0


@dataclass(frozen=True, kw_only=True)
class Schema:
    """`tag` is four ASCII letters that mark the file as this kind of database.

    Every commit survives a killed process. With `durable` it also survives a power cut, at the
    price of waiting for the disk.
    """

    name: str
    tag: bytes
    statements: tuple[str, ...]
    version: int = 1
    durable: bool = False

    @property
    def application_id(self) -> int:
        return int.from_bytes(self.tag)


class DiskFull(VoiceragError):
    """The file could not be opened for want of space; a later try may work."""


def data_folder() -> Path:
    return platformdirs.user_data_path("voicerag", appauthor=False)


def open_database(path: Path, schema: Schema, *, create: bool = True) -> sqlite3.Connection:
    """Open or make the file. Any thread may use the connection, one at a time."""
    try:
        if not path.exists():
            if not create:
                raise VoiceragError(f"There is no {schema.name} at {path}. Check the path.")
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(_OWNER_ONLY)
        if not path.is_file():
            raise VoiceragError(f"{path} is not a file. Name a file for the {schema.name}.")
        is_new = create and path.stat().st_size == 0
        if not is_new:
            _peek(path, schema)
        _make_private(path.resolve())
        return _connect(path, schema, is_new=is_new)
    except (OSError, sqlite3.Error) as error:
        raise _explained(error, path, schema) from error


def purge(connection: sqlite3.Connection) -> bool:
    """Clear deleted rows out of the write-ahead log too. False if a reader was in the way."""
    busy, _, _ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    return not busy


def _peek(path: Path, schema: Schema) -> None:
    # An ordinary connection, even a read-only one, may write beside someone else's database.
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True)) as peek:
        # Halfway through a checkpoint the file is shorter than its header says; this allows it.
        peek.execute("PRAGMA writable_schema = ON")
        _refuse_unless_ours(peek, path, schema)


def _refuse_unless_ours(connection: sqlite3.Connection, path: Path, schema: Schema) -> None:
    if connection.execute("PRAGMA application_id").fetchone()[0] != schema.application_id:
        raise _foreign(path, schema)
    version = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > schema.version:
        raise VoiceragError(
            f"{path} is a {schema.name} of version {version}, and this voicerag reads version "
            f"{schema.version}. Upgrade voicerag, or name another file."
        )


def _make_private(path: Path) -> None:
    # SQLite gives the sidecar files it makes later the permissions of the database.
    for file in (path, Path(f"{path}-wal"), Path(f"{path}-shm")):
        if file.exists() and file.stat().st_mode & 0o077:
            file.chmod(_OWNER_ONLY)


def _connect(path: Path, schema: Schema, *, is_new: bool) -> sqlite3.Connection:
    connection = sqlite3.connect(path.resolve(), timeout=_LOCK_WAIT_S, check_same_thread=False)
    try:
        if is_new:
            _create(connection, schema)
        _refuse_unless_ours(connection, path, schema)
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute(f"PRAGMA synchronous = {'FULL' if schema.durable else 'NORMAL'}")
        connection.execute("PRAGMA secure_delete = ON")
    except BaseException:
        connection.close()
        raise
    return connection


def _create(connection: sqlite3.Connection, schema: Schema) -> None:
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        if connection.execute("PRAGMA application_id").fetchone()[0]:
            return  # Another process was quicker.
        for statement in schema.statements:
            connection.execute(statement)
        connection.execute(f"PRAGMA application_id = {schema.application_id}")
        connection.execute(f"PRAGMA user_version = {schema.version}")


def _foreign(path: Path, schema: Schema) -> VoiceragError:
    return VoiceragError(
        f"{path} is not a voicerag {schema.name}; it was left as it is. Name another file."
    )


def _explained(error: Exception, path: Path, schema: Schema) -> VoiceragError:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    cause = f"Cannot open the {schema.name} {path}: {getattr(error, 'strerror', error)}."
    if code == sqlite3.SQLITE_NOTADB:
        return _foreign(path, schema)
    if code == sqlite3.SQLITE_CORRUPT:
        return VoiceragError(f"{cause} Move it aside, and a new one will be made.")
    no_space = getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
    if no_space or code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        return DiskFull(f"{cause} Free some space on that disk.")
    return VoiceragError(f"{cause} Check that you may write there, or name another file.")
