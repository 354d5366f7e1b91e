"""A private, versioned SQLite file."""

import errno
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path, PurePath

import platformdirs

from voicerag.errors import VoiceragError
from voicerag.storage.privacy import OWNER_ONLY, make_private

_LOCK_WAIT_S = 2.0
_LOCK_POLL_S = 0.01


@dataclass(frozen=True, kw_only=True)
class Schema:
    """`tag` is four ASCII letters that mark the file as this kind of database.

    `statements` make version 1, and each of `migrations` makes the next version of the one before.

    Every commit survives a killed process. With `durable` it also survives a power cut, at the
    price of waiting for the disk.
    """

    name: str
    tag: bytes
    statements: tuple[str, ...]
    migrations: tuple[tuple[str, ...], ...] = ()
    durable: bool = False

    @property
    def version(self) -> int:
        return 1 + len(self.migrations)

    @property
    def idle_write(self) -> str:
        """A statement that changes nothing, but fails if the file cannot be written."""
        return f"PRAGMA user_version = {self.version}"

    @property
    def application_id(self) -> int:
        return int.from_bytes(self.tag)


class DiskFull(VoiceragError):
    """The file could not be opened for want of space; a later try may work."""


def data_folder() -> Path:
    return platformdirs.user_data_path("voicerag", appauthor=False)


def open_database(path: Path, schema: Schema) -> sqlite3.Connection:
    """Open or make the file. Any thread may use the connection, one at a time."""
    try:
        if not path.exists():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(OWNER_ONLY)
        if not path.is_file():
            raise VoiceragError(f"{path} is not a file. Name a file for the {schema.name}.")
        if path.stat().st_size:
            _peek(path, schema)
        _make_private(path.resolve())
        return _connect(path, schema)
    except (OSError, sqlite3.Error) as error:
        raise _explained(error, path, schema) from error


@contextmanager
def using(path: Path, schema: Schema, *, create: bool = False) -> Iterator[sqlite3.Connection]:
    """A connection for one job. A file that is not there, and is not to be made, reads as empty."""
    try:
        is_real = create or path.exists()
    except OSError as error:
        raise _explained(error, path, schema) from error
    if is_real:
        connection = open_database(path, schema)
    else:
        connection = sqlite3.connect(":memory:")
        connection.executescript(";".join(chain(schema.statements, *schema.migrations)))
    with closing(connection):
        try:
            yield connection
        except sqlite3.Error as error:
            raise VoiceragError(
                f"Cannot use the {schema.name} {path}: {error}. Check the disk's free space and "
                "try again; if the file is damaged, move it aside and a new one will be made."
            ) from error


def purge(connection: sqlite3.Connection) -> bool:
    """Clear deleted rows out of the write-ahead log too. False if a reader was in the way."""
    busy, _, _ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    return not busy


def scrub(connection: sqlite3.Connection, path: Path) -> None:
    """Rewrite the file, so that nothing is left of the rows that were deleted."""
    # Splitting a page can leave stale copies of rows where secure_delete does not look.
    connection.execute("VACUUM")
    if not purge(connection):
        raise VoiceragError(
            f"Another program is reading {path}, so erased text may remain in the file. "
            "Close it and erase again."
        )


def _uri(path: PurePath) -> str:
    """SQLite refuses a host in a URI, so a Windows share's host goes in the path."""
    uri = path.as_uri()
    return uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)


def _peek(path: Path, schema: Schema) -> None:
    # An ordinary connection, even a read-only one, may write beside someone else's database.
    with closing(sqlite3.connect(f"{_uri(path.resolve())}?immutable=1", uri=True)) as peek:
        # Halfway through a checkpoint the file is shorter than its header says; this allows it.
        peek.execute("PRAGMA writable_schema = ON")
        try:
            _refuse_unless_ours(peek, path, schema)
        except VoiceragError:
            # Another process may just have emptied it, undoing a creation that was cut short.
            if path.stat().st_size:
                raise


def _refuse_unless_ours(connection: sqlite3.Connection, path: Path, schema: Schema) -> None:
    if connection.execute("PRAGMA application_id").fetchone()[0] != schema.application_id:
        raise _foreign(path, schema)
    version = _version(connection)
    if version > schema.version:
        raise VoiceragError(
            f"{path} is a {schema.name} of version {version}, and this voicerag reads version "
            f"{schema.version}. Upgrade voicerag, or name another file."
        )


def _make_private(path: Path) -> None:
    for file in (path, Path(f"{path}-wal"), Path(f"{path}-shm")):
        with suppress(FileNotFoundError):  # They come and go as other processes open and close.
            make_private(file)


def _connect(path: Path, schema: Schema) -> sqlite3.Connection:
    connection = sqlite3.connect(path.resolve(), timeout=_LOCK_WAIT_S, check_same_thread=False)
    try:
        connection.execute("PRAGMA secure_delete = ON")
        # This first read rolls back whatever a killed process left half written.
        if _version(connection) < schema.version:
            _upgrade(connection, path, schema)
        _refuse_unless_ours(connection, path, schema)
        _use_write_ahead_log(connection)
        connection.execute(f"PRAGMA synchronous = {'FULL' if schema.durable else 'NORMAL'}")
        # A read makes the sidecar files. On Windows they get the folder's access, not the file's.
        _version(connection)
        _make_private(path.resolve())
    except BaseException:
        connection.close()
        raise
    return connection


def _version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def _upgrade(connection: sqlite3.Connection, path: Path, schema: Schema) -> None:
    """Create or migrate in one transaction. Another process may be quicker, so look once locked."""
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        if path.stat().st_size == 0:
            # A process that still has a deleted file of this name open must not share our index.
            Path(f"{path.resolve()}-shm").unlink(missing_ok=True)
            connection.execute(f"PRAGMA application_id = {schema.application_id}")
        _refuse_unless_ours(connection, path, schema)
        for step in (schema.statements, *schema.migrations)[_version(connection) :]:
            for statement in step:
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {schema.version}")


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    # For this one statement SQLite does not wait for another writer, but fails at once.
    for tries_left in reversed(range(round(_LOCK_WAIT_S / _LOCK_POLL_S))):
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or not tries_left:
                raise
        time.sleep(_LOCK_POLL_S)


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
    if code == sqlite3.SQLITE_BUSY:
        return VoiceragError(f"{cause} Close the program that is using it, and try again.")
    no_space = getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
    if no_space or code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        return DiskFull(f"{cause} Free some space on that disk.")
    return VoiceragError(f"{cause} Check that you may write there, or name another file.")
