"""The recordings to replay, on this machine or on any store that fsspec can open."""

import os
import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from stat import S_ISREG
from typing import Any

from voicerag.archive.job import digest
from voicerag.audio.files import BadRecording, unreadable
from voicerag.audio.formats import is_recording, suffix_of
from voicerag.errors import VoiceragError
from voicerag.transports.recording import OUTPUT_ENDING

CHUNK_BYTES = 1_000_000
LEDGER_NAME = ".replay.sqlite"
_URL = re.compile(r"[a-z][\w+.-]+(?:://|::)", re.IGNORECASE)
_PASSWORD = re.compile(r"(?<=://)[^/:@]*:[^/]*@")
_QUERY = re.compile(r"(https?://[^?]*)\?.*?(?=::|$)")
# Reading a file changes these, though it leaves the file as it was.
_ACCESS_TIMES = ("atime", "time", "last_access_time", "accessTime")
# Some stores, such as FTP and ZIP, have one connection that threads cannot share.
_store_lock = threading.Lock()


@dataclass(frozen=True, slots=True)
class Source:
    """A recording. `name` is as the user would write it; `location` is the same from anywhere."""

    name: str
    location: str
    size: int
    stamp: str
    """Changes when the file does."""
    path: str
    store: Any = None

    @property
    def file_path(self) -> str:
        """From the top of its disk or store, for its suffix and for a date among its folders."""
        return _without_secrets(self.path) if self.store else str(Path(self.path).absolute())

    def chunks(self) -> Iterator[bytes]:
        try:
            if not self.store and not S_ISREG(Path(self.path).stat().st_mode):
                raise BadRecording(f"{self.name} is not a file. Save the recording as one.")
            with _store_lock:
                file = (self.store.open if self.store else open)(self.path, "rb")
            with closing(file):
                while True:
                    with _store_lock:
                        chunk = file.read(CHUNK_BYTES)
                    if not chunk:
                        return
                    yield chunk
        except BadRecording:
            raise
        except Exception as error:  # Each store has errors of its own.
            raise unreadable(self.name, error) from error


@dataclass
class Listing:
    sources: list[Source] = field(default_factory=list)
    passed_over: Counter[str] = field(default_factory=Counter)
    """How many files of each suffix were taken not to be audio."""
    unlisted: list[str] = field(default_factory=list)
    """A message for each folder that could not be opened."""
    is_one_file: bool = False


def list_recordings(given: list[str], out: Path | None = None) -> Listing:
    """Files as given, and the recordings under folders in order of name; each only once."""
    listing = Listing()
    found: dict[str, Source] = {}
    for each in given:
        is_url = _URL.match(each) and not os.path.lexists(each)
        sources = _on_store(each, listing) if is_url else _on_disk(Path(each), out, listing)
        if not sources:
            raise VoiceragError(
                f"{_without_secrets(each) if is_url else each} holds no recordings. Put audio "
                f"files in it, such as WAV, MP3 or M4A. {' '.join(listing.unlisted)}".strip()
            )
        for source in sources:
            found.setdefault(source.location, source)
    listing.sources = list(found.values())
    listing.is_one_file = len(given) == 1 and Path(given[0]) == Path(listing.sources[0].name)
    return listing


def _on_disk(path: Path, out: Path | None, listing: Listing) -> list[Source]:
    if not os.path.exists(path):  # noqa: PTH110 - Path.exists may raise.
        raise _missing(str(path))
    if not path.is_dir():
        return [_local(path)]
    paths, seen, out = [], set(), out and out.resolve()

    def note(error: OSError) -> None:
        listing.unlisted.append(str(unreadable(error.filename, error)))

    for top, folders, names in os.walk(path, onerror=note, followlinks=True):
        if (real := Path(top).resolve()) in seen:  # A link back up the tree.
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not _is_hidden(name))
        # An earlier run's replies are no calls.
        is_output = real == out or (LEDGER_NAME in names and Path(top) != path)
        inputs = (name for name in names if not (is_output and name.endswith(OUTPUT_ENDING)))
        paths += [Path(top, name) for name in inputs if _is_wanted([name], listing)]
    return list(map(_local, sorted(paths)))


def _local(path: Path) -> Source:
    name, location = str(path), os.path.realpath(path)
    try:
        status = path.stat()
    except OSError:  # It is reported when its turn comes.
        return Source(name, location, 0, "", name)
    return Source(name, location, status.st_size, f"{status.st_size} {status.st_mtime_ns}", name)


def _on_store(url: str, listing: Listing) -> list[Source]:
    from fsspec.core import url_to_fs

    shown = _without_secrets(url)
    try:
        store, root = url_to_fs(url)
        top = store.info(root)
        is_folder = top["type"] == "directory"
        details = store.find(root, detail=True) if is_folder else {root: top}
    except FileNotFoundError:
        raise _missing(shown) from None
    except Exception as error:  # Each store has errors of its own. A missing driver names its fix.
        reason = re.sub(r"\S+://\S+", lambda found: _without_secrets(found[0]), str(error))
        raise VoiceragError(
            f"{shown} cannot be opened: {reason.rstrip('.')}. Check the address and your access."
        ) from error
    # A web server gives a folder as a page of links, which need not name all that it holds.
    if top.get("mimetype") == "text/html" and not is_recording(shown):
        raise VoiceragError(
            f"{shown} is a web page, and a web server's folder cannot be listed. Give the address "
            "of each recording, or download the folder first."
        )
    head, chain, holder = shown.partition("::")
    sources = []
    for path in sorted(details, key=PurePosixPath):
        below = path.strip("/").removeprefix(root.strip("/")).strip("/")
        if is_folder and not _is_wanted(below.split("/"), listing):
            continue
        slash = "/" if below and not head.endswith("/") else ""
        name = f"{head}{slash}{below}{chain}{holder}"
        facts = {key: value for key, value in details[path].items() if key not in _ACCESS_TIMES}
        # A query may be all that tells two recordings apart.
        location = f"{name}#{digest(url)}" if _QUERY.search(url) else name
        sources.append(Source(name, location, facts.get("size") or 0, digest(facts), path, store))
    return sources


def _is_wanted(parts: list[str], listing: Listing) -> bool:
    if any(map(_is_hidden, parts)):
        return False
    if not (is_audio := is_recording(parts[-1])):
        listing.passed_over[suffix_of(parts[-1])] += 1
    return is_audio


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"


def _without_secrets(url: str) -> str:
    return _QUERY.sub(r"\1", _PASSWORD.sub("", url))


def _missing(name: str) -> VoiceragError:
    return VoiceragError(f"{name} does not exist. Name a recording or a folder of them.")
