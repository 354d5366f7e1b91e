"""Embeddings kept on disk by the content they were made from."""

import hashlib
import logging
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from voicerag.inference.interfaces import Embedder, Vectors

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
    keys = {t: hashlib.sha256(f"{embedder.identity}\0{t}".encode()).digest()[:16] for t in texts}
    found: dict[str, Vectors] = {}
    with closing(sqlite3.connect(database, timeout=30)) as store:
        store.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
        with store:
            store.execute("BEGIN")  # Or each look-up takes the file's lock anew.
            for text, key in keys.items():
                for (vector,) in store.execute("SELECT vector FROM vectors WHERE key = ?", (key,)):
                    found[text] = np.frombuffer(vector, np.float32)
        missing = [text for text in keys if text not in found]
        for batch in _batches(missing, title):
            found.update(zip(batch, embedder.embed(batch), strict=True))
            rows = [(keys[text], found[text].tobytes()) for text in batch]
            with store:
                store.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
        if missing:
            _make_room(store, len(missing), set(keys.values()))
    return np.array([found[text] for text in texts], np.float32)


def _make_room(store: sqlite3.Connection, added: int, in_use: set[bytes]) -> None:
    """The oldest go, but no more than were added, so a few phrases cannot evict a whole site."""
    excess = min(added, store.execute("SELECT count(*) FROM vectors").fetchone()[0] - MOST_VECTORS)
    if excess > 0:
        oldest_first = store.execute("SELECT key FROM vectors ORDER BY rowid").fetchall()
        unused = [row for row in oldest_first if row[0] not in in_use]
        with store:
            store.executemany("DELETE FROM vectors WHERE key = ?", unused[:excess])


def _batches(texts: list[str], title: str) -> Iterable[list[str]]:
    batches = [texts[start : start + _BATCH_TEXTS] for start in range(0, len(texts), _BATCH_TEXTS)]
    if len(batches) < _BATCHES_WORTH_A_BAR:
        return batches
    from rich.console import Console
    from rich.progress import track

    return track(batches, title, console=Console(stderr=True))
