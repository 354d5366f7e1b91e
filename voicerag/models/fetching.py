"""Downloading and converting models, two at once so that the network and the CPU both work."""

import shutil
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from multiprocessing.pool import ThreadPool
from pathlib import Path

from voicerag.errors import VoiceragError
from voicerag.models import conversion
from voicerag.models.catalogue import Entry
from voicerag.models.download import download
from voicerag.models.integrity import is_sound
from voicerag.models.manifest import describe, files_under
from voicerag.models.progress import showing
from voicerag.models.staging import (
    empty_draft,
    free_mb,
    locked,
    publish,
    require_room,
    staging_folder,
    storing,
)

_AT_ONCE = 2
# A conversion holds much of its model in memory.
_ONE_CONVERSION = threading.Lock()


def fetch(folders: Mapping[Entry, Path]) -> None:
    """Fill each entry's folder, unless it is sound. One that fails does not stop the others."""
    if folders:
        _Fetch(folders).run()


class _Fetch:
    def __init__(self, folders: Mapping[Entry, Path]) -> None:
        self._folders = folders
        # Largest first: it takes longest, and its download then shares the disk with the least.
        self._entries = sorted(folders, key=lambda entry: -(entry.download_mb or 0))
        self._downloaded: set[Entry] = set()
        self._preparing = ""

    def run(self) -> None:
        at_once = self._as_many_as_fit()
        with showing(self._status):
            if len(self._entries) == 1:
                self._install(*self._entries)
                return
            # Unlike an executor's threads, these do not hold the process up after Ctrl-C.
            with ThreadPool(at_once) as pool:
                pool.map(self._install, self._entries, chunksize=1)

    def _as_many_as_fit(self) -> int:
        names = ", ".join(entry.name for entry in self._entries)
        models_folder = self._folders[self._entries[0]].parent
        with storing(names, models_folder):
            peak_mb = kept_mb = 0.0
            for entry in self._entries:
                kept_mb += (entry.stored_mb or 0) - self._held_mb(entry)
                peak_mb = max(peak_mb, kept_mb + (entry.download_mb or 0))
            require_room(f"Fetching {names}", peak_mb, models_folder)
            together_mb = sum(entry.download_mb or 0 for entry in self._entries[:_AT_ONCE])
            return _AT_ONCE if free_mb(models_folder) >= kept_mb + together_mb else 1

    def _install(self, entry: Entry) -> None:
        folder = self._folders[entry]
        with locked(entry.name, folder):
            if not is_sound(folder):
                self._build(entry, folder)
        self._downloaded.add(entry)

    def _build(self, entry: Entry, folder: Path) -> None:
        # What an interrupted run downloaded stays in `source`, and is carried on from.
        draft, source = empty_draft(folder), staging_folder(folder) / "source"
        size = f" ({entry.download_mb:,} MB)" if entry.download_mb else ""
        sys.stderr.write(f"Downloading {entry.name}{size}\n")
        download(entry, source)
        self._downloaded.add(entry)
        with _ONE_CONVERSION:
            self._preparing = f", preparing {entry.name}"
            try:
                _convert(entry, source, draft)
            finally:
                self._preparing = ""
        publish(draft, describe(draft), folder)

    def _status(self) -> str:
        done_mb = sum(
            (entry.download_mb or 0) if entry in self._downloaded else self._held_mb(entry)
            for entry in self._entries
        )
        sizes_mb = [entry.download_mb or 0 for entry in self._entries]
        total = f" of {sum(sizes_mb):,}" if all(sizes_mb) else ""
        return f"{done_mb:,.0f}{total} MB{self._preparing}"

    def _held_mb(self, entry: Entry) -> float:
        with suppress(OSError):  # Another thread may be renaming what it has downloaded.
            files = files_under(staging_folder(self._folders[entry]) / "source")
            return sum(path.stat().st_size for path in files) / 1e6
        return 0


def _convert(entry: Entry, source: Path, draft: Path) -> None:
    try:
        conversion.convert(entry, source, draft)
    except (OSError, ImportError, MemoryError):
        raise
    except Exception as error:  # Whatever a parser makes of a damaged file, it must not stay.
        shutil.rmtree(source.parent)
        raise VoiceragError(
            f"The download of {entry.name} was damaged or is not such a model ({error!r}). "
            "It has been removed; run `voicerag models --fetch` to try again."
        ) from error
