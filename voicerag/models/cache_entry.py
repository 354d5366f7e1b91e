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
    """Whole or not at all. A cache that cannot be written only costs time.

    It gets a checksum, since damaged numbers would be read without complaint.
    """
    draft = entry.with_suffix(f".{uuid4().hex}")
    with suppress(OSError):
        entry.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(hashlib.sha256(data).digest() + data)
            draft.replace(entry)
        finally:
            draft.unlink(missing_ok=True)


def read_kept(entry: Path, *, is_a_use: bool = True) -> bytes | None:
    """None if the file is missing or damaged. A use puts off its pruning."""
    data = None
    with suppress(OSError):
        stored = entry.read_bytes()
        if hashlib.sha256(stored[_DIGEST_BYTES:]).digest() == stored[:_DIGEST_BYTES]:
            data = stored[_DIGEST_BYTES:]
            if is_a_use:
                os.utime(entry)
    return data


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
