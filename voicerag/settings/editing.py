"""Changing `voicerag.toml` for the operator, with their comments and order kept."""

import hashlib
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import tomlkit
from filelock import FileLock
from platformdirs import user_cache_path
from tomlkit.items import Table

from voicerag.errors import VoiceragError
from voicerag.settings import Settings
from voicerag.settings.load import FILE_NAME, parse_settings, read_settings_text
from voicerag.settings.writing import write_whole

_DROPPED = "voicerag: dropped entry"
_END = "# end, as edited on"


def settings_path(kb: Path, config: Path | None) -> Path:
    if not kb.is_dir():
        raise VoiceragError(f"The folder {kb} does not exist. Check the path after --kb.")
    return config or kb / FILE_NAME


def drop(entries: list[Any], entry: Any) -> None:
    """tomlkit counts the comments above the next table as the entry's, so only its lines go."""
    if isinstance(entry, Table):
        for key in list(entry):
            del entry[key]
        entry.comment(_DROPPED)
    else:
        entries.remove(entry)


@contextmanager
def editing(path: Path) -> Iterator[tomlkit.TOMLDocument]:
    """The file, or a new one, is replaced whole or not at all, and only by valid settings."""
    with locked(path) as target:
        exists = target.exists()
        text = read_settings_text(path) if exists else f"version = {Settings().version}\n"
        parse_settings(text, path)
        document = tomlkit.parse(text if text.endswith("\n") else f"{text}\n")
        yield document
        edited = re.sub(rf"(?m)^ *\[\[.*# {_DROPPED}\n", "", tomlkit.dumps(document))
        if _words(text).startswith(_words(edited)) and _words(text) != _words(edited):
            # Without a new last line, a running assistant would take the file for cut off.
            edited = re.sub(rf"(?m)^{_END} .*\n", "", edited).rstrip()
            edited += f"\n\n{_END} {datetime.now().isoformat(' ', 'milliseconds')}\n"
        parse_settings(edited, path)
        has_crlf = exists and b"\r\n" in target.read_bytes()
        write_whole(target, (edited.replace("\n", "\r\n") if has_crlf else edited).encode())


@contextmanager
def locked(path: Path) -> Iterator[Path]:
    """One writer at a time, in any process. It gives the file to write."""
    target = path.resolve()  # A link keeps pointing at the file.
    try:
        with _lock_on(target):
            yield target
    except OSError as error:
        raise VoiceragError(
            f"{path} cannot be written: {error.strerror}. Nothing was changed. "
            "Check the path and its permissions, or keep the settings elsewhere with --config."
        ) from error


def _words(text: str) -> str:
    return " ".join(text.split())


def _lock_on(target: Path) -> FileLock:
    # It is kept out of the knowledge folder, which holds only what the operator put there.
    name = hashlib.sha256(os.fsencode(target)).hexdigest()
    folder = user_cache_path("voicerag") / "locks"
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    # A container's user may have no home.
    if not os.access(folder, os.W_OK):
        return FileLock(Path(tempfile.gettempdir(), f"voicerag-{name}"))
    return FileLock(folder / name)
