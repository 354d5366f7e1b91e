"""Keeping in the cache something that can always be made again."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

_DIGEST_BYTES = 32


def code_digest(sources: Iterable[Path]) -> str:
    """For an entry's key: what was made holds only as long as the code that made it."""
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()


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


def keep_sealed(entry: Path, data: bytes) -> None:
    """With a checksum: damaged numbers would be read without complaint, and give wrong results."""
    keep(entry, hashlib.sha256(data).digest() + data)


def unsealed(entry: Path) -> bytes | None:
    """None if the entry is missing or damaged."""
    with suppress(OSError):
        stored = entry.read_bytes()
        digest, data = stored[:_DIGEST_BYTES], stored[_DIGEST_BYTES:]
        if hashlib.sha256(data).digest() == digest:
            return data
    return None
