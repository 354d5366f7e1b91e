"""Keeping in the cache something that can always be made again."""

import hashlib
import os
import time
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

_DIGEST_BYTES = 32
DAY_S = 86_400
FOLDER_BYTES = 200_000_000


def keep(entry: Path, data: bytes) -> None:
    """Whole or not at all. A cache that cannot be written only costs time."""
    draft = entry.with_suffix(f".{uuid4().hex}")
    with suppress(OSError):
        entry.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(data)
            draft.replace(entry)
        finally:
            draft.unlink(missing_ok=True)


def seal(data: bytes) -> bytes:
    """With a checksum: damaged numbers would be read without complaint, and give wrong results."""
    return hashlib.sha256(data).digest() + data


def read_sealed(path: Path) -> bytes | None:
    """None if the file is missing or damaged."""
    with suppress(OSError):
        stored = path.read_bytes()
        digest, data = stored[:_DIGEST_BYTES], stored[_DIGEST_BYTES:]
        if hashlib.sha256(data).digest() == digest:
            return data
    return None


def keep_sealed(entry: Path, data: bytes) -> None:
    """Only for a folder of such entries, since it prunes whatever else is there."""
    keep(entry, seal(data))
    prune(entry.parent)


def unsealed(entry: Path) -> bytes | None:
    if (data := read_sealed(entry)) is not None:
        mark_used(entry)
    return data


def mark_used(entry: Path) -> None:
    with suppress(OSError):
        os.utime(entry)


def prune(folder: Path) -> None:
    """Bring a folder of entries within its size, the longest unused first.

    What was used within a day stays, so work larger than the limit does not evict itself. Another
    process needs no lock: it reads an entry whole or finds it gone, and then makes it again.
    """
    entries = []
    with suppress(OSError), os.scandir(folder) as listing:
        for entry in listing:
            with suppress(OSError):
                entries.append((entry.stat().st_mtime, entry.stat().st_size, entry.path))
    excess_bytes = sum(size for _, size, _ in entries) - FOLDER_BYTES
    for used_s, size, path in sorted(entries):
        if excess_bytes <= 0 or used_s > time.time() - DAY_S:
            break
        with suppress(OSError):
            Path(path).unlink()
        excess_bytes -= size
