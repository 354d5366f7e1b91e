"""Whether a cached model still holds the bytes that were stored.

This is known before a runtime opens it, since damaged weights may abort the process, or load and
give rubbish. Reading them all takes seconds, so the result stands until a file is written to.
"""

import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from voicerag.errors import VoiceragError
from voicerag.models.cache_entry import keep, read_kept
from voicerag.models.manifest import Manifest, checksum, whole_manifest

# By file name: size, time of modification, time of change.
States = dict[str, list[int]]

RECORD = "checked-v1"
# A failing disk changes bytes without writing to the file.
_RECHECK_AFTER_S = 30 * 24 * 3600


def damaged_files(folder: Path, manifest: Manifest, *, thorough: bool = False) -> list[str]:
    """Files that are as they were at the last check are read again only if `thorough`."""
    states = _states(folder, manifest)
    recorded = json.loads(read_kept(folder / RECORD, is_a_use=False) or "{}").get("states")
    if not thorough and recorded == states and _is_current(folder, states):
        return []
    expected = manifest.checksums.items()
    damaged = [name for name, sha256 in expected if _checksum_if_readable(folder / name) != sha256]
    _record(folder, None if damaged else states)
    return damaged


def is_sound(folder: Path, *, thorough: bool = False) -> bool:
    manifest = whole_manifest(folder)
    return manifest is not None and not damaged_files(folder, manifest, thorough=thorough)


def note_checked(folder: Path, manifest: Manifest) -> None:
    """For a model whose checksums were taken a moment ago."""
    _record(folder, _states(folder, manifest))


@contextmanager
def loading(path: Path) -> Iterator[None]:
    """Names the model that a runtime refuses; one given by its path has no checksum to go by."""
    try:
        yield
    except (VoiceragError, ImportError, MemoryError):
        raise
    except Exception as error:  # Each runtime has errors of its own for a damaged file.
        cause = str(error).strip().partition("\n")[0][:200]
        raise VoiceragError(
            f"Cannot load the model {path}, which may be damaged ({cause}). Run `voicerag models "
            "--verify --fetch`, or replace it if you gave its path under [models]."
        ) from error


def _states(folder: Path, manifest: Manifest) -> States:
    """A copy or a restore can keep the time of modification, but not the time of change."""
    stats = {name: (folder / name).stat() for name in manifest.sizes}
    return {name: [s.st_size, s.st_mtime_ns, s.st_ctime_ns] for name, s in stats.items()}


def _is_current(folder: Path, states: States) -> bool:
    checked_ns = (folder / RECORD).stat().st_mtime_ns
    # A write within the same tick of the disk's clock would have left the same times.
    if any(changed_ns == checked_ns for *_, changed_ns in states.values()):
        return False
    # A record that cannot be renewed must not expire, or every start would be slow.
    return time.time() - checked_ns / 1e9 < _RECHECK_AFTER_S or not os.access(folder, os.W_OK)


def _record(folder: Path, states: States | None) -> None:
    keep(folder / RECORD, json.dumps({"states": states}).encode())


def _checksum_if_readable(path: Path) -> str | None:
    try:
        return checksum(path)
    except PermissionError as error:
        raise VoiceragError(f"Cannot read {path}. Make it readable by this user.") from error
    except OSError:
        return None
