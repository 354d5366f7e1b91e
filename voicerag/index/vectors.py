"""Embeddings kept on disk by the content they were made from."""

import hashlib
import logging
import sqlite3
import time
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from pathlib import Path

import numpy as np

from voicerag.inference.interfaces import Embedder, Vectors
from voicerag.models.cache_entry import DAY_S

# About 200 MB.
MOST_VECTORS = 100_000
_FILE_NAME = "vectors-v1.sqlite"
_BATCH_TEXTS = 64
_BATCHES_WORTH_A_BAR = 6
_log = logging.getLogger(__name__)


def cached_vectors(
    texts: Sequence[str],
    embedder: Embedder,
    cache: Path | None,
    title: str = "Indexing the documents",
) -> Vectors:
    """One row a text; `title` names a long run's progress bar. A bad cache only costs time."""
    if cache is not None:
        try:
            cache.mkdir(parents=True, exist_ok=True)
            return _through(str(cache / _FILE_NAME), texts, embedder, title)
        except (sqlite3.Error, OSError, ValueError) as error:
            _log.warning("Cannot use %s (%s); it is safe to delete.", cache / _FILE_NAME, error)
    return _through(":memory:", texts, embedder, title)


def _through(database: str, texts: Sequence[str], embedder: Embedder, title: str) -> Vectors:
    keys = [hashlib.sha256(f"{embedder.identity}\0{text}".encode()).digest()[:16] for text in texts]
    with closing(sqlite3.connect(database, timeout=30)) as store:
        store.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
        # First, so that another process that is pruning spares them.
        _mark_used(store, keys)

        def stored(key: bytes) -> bytes:
            row = store.execute("SELECT vector FROM vectors WHERE key = ?", (key,)).fetchone()
            return row[0] if row else b""

        missing = [
            pair for pair in dict(zip(keys, texts, strict=True)).items() if not stored(pair[0])
        ]
        for batch in _batches(missing, title):
            made = embedder.embed([text for _, text in batch])
            rows = [(key, row.tobytes()) for (key, _), row in zip(batch, made, strict=True)]
            with store:
                store.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
        vectors = np.empty((len(keys), len(stored(keys[0])) // 4), dtype=np.float32)
        for row, key in zip(vectors, keys, strict=True):
            row[:] = np.frombuffer(stored(key), dtype=np.float32)
        if missing:
            _prune(store)
        return vectors


def _today() -> int:
    return int(time.time() // DAY_S)


def _mark_used(store: sqlite3.Connection, keys: list[bytes]) -> None:
    """In a table of its own, so that an earlier voicerag can still share the file."""
    today = _today()
    with suppress(sqlite3.OperationalError), store:  # A read-only cache still serves.
        store.execute("CREATE TABLE IF NOT EXISTS uses (key BLOB PRIMARY KEY, day) WITHOUT ROWID")
        store.executemany(
            "INSERT INTO uses VALUES (?, ?) "
            "ON CONFLICT (key) DO UPDATE SET day = excluded.day WHERE day != excluded.day",
            ((key, today) for key in keys),
        )


def _prune(store: sqlite3.Connection) -> None:
    """The longest unused go first, but none used since yesterday. SQLite reuses their space."""
    excess = store.execute("SELECT count(*) FROM vectors").fetchone()[0] - MOST_VECTORS
    if excess <= 0:
        return
    with store:
        store.execute(
            "DELETE FROM vectors WHERE key IN (SELECT key FROM vectors LEFT JOIN uses USING (key) "
            "WHERE ifnull(day, 0) < ? ORDER BY day LIMIT ?)",
            (_today() - 1, excess),
        )
        store.execute(
            "DELETE FROM uses WHERE day < ? AND key NOT IN (SELECT key FROM vectors)",
            (_today() - 1,),
        )


def _batches(items: list[tuple[bytes, str]], title: str) -> Iterable[list[tuple[bytes, str]]]:
    batches = [items[start : start + _BATCH_TEXTS] for start in range(0, len(items), _BATCH_TEXTS)]
    if len(batches) < _BATCHES_WORTH_A_BAR:
        return batches
    from rich.console import Console
    from rich.progress import track

    return track(batches, title, console=Console(stderr=True))
