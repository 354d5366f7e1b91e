"""Values that are costly to work out, kept in the cache whatever their shape."""

import hashlib
import io
import pickle
import sys
from contextlib import suppress
from dataclasses import is_dataclass
from enum import Enum
from functools import cache
from pathlib import Path
from typing import Any

from voicerag.models.cache_entry import keep, read_kept

_PLAIN_TYPES = {"builtins.range", "collections.Counter", "decimal.Decimal", "fractions.Fraction"}
_PLAIN_TYPES |= {f"datetime.{name}" for name in ("date", "time", "timedelta")} | {"re._compile"}


def entry_for(folder: Path, made_by: tuple[str, ...], made_from: bytes) -> Path:
    """What was made holds only as long as its source, and the code at the globs in `made_by`."""
    return folder / hashlib.sha256(_code_digest(made_by) + made_from).hexdigest()


def remember(entry: Path, value: object) -> None:
    keep(entry, pickle.dumps(value))


def recall(entry: Path) -> Any:
    """None if the entry is missing, damaged, or anything but data."""
    with suppress(pickle.UnpicklingError, EOFError):
        return _DataUnpickler(io.BytesIO(read_kept(entry) or b"")).load()
    return None


class _DataUnpickler(pickle.Unpickler):
    """A cache may be shared, so an entry can name our records and no function to run."""

    def find_class(self, module: str, name: str) -> Any:
        if f"{module}.{name}" in _PLAIN_TYPES:
            return super().find_class(module, name)
        found = getattr(sys.modules.get(module), name, None)
        is_ours = isinstance(found, type) and found.__module__.startswith("voicerag.")
        if found and is_ours and (is_dataclass(found) or issubclass(found, Enum | tuple)):
            return found
        raise pickle.UnpicklingError(f"{module}.{name} is not data")


@cache
def _code_digest(parts: tuple[str, ...]) -> bytes:
    package = Path(__file__).parents[1]
    sources = [path for part in parts for path in sorted(package.glob(part))]
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).digest()
