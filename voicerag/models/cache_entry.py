"""Keeping in the cache something that can always be made again."""

from contextlib import suppress
from pathlib import Path
from uuid import uuid4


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
