"""Keeps what was read from each file, so that a warm start parses nothing."""

import hashlib
import json
import os
from contextlib import suppress
from dataclasses import astuple
from functools import cache
from pathlib import Path
from typing import Any

from voicerag.knowledge import readers
from voicerag.knowledge.document import Heading, ItemList, Paragraph, Table
from voicerag.knowledge.readers import Contents, read_contents
from voicerag.models.cache_entry import code_digest, keep

_VERSION = 1
_BLOCK_TYPES = {kind.__name__: kind for kind in (Heading, Paragraph, ItemList, Table)}


def cached_contents(path: Path, data: bytes, folder: Path) -> Contents:
    """One entry a file, valid while its bytes and the readers' code stay the same."""
    entry = folder / f"{hashlib.sha256(os.fsencode(path.absolute())).hexdigest()}.json"
    key = [_VERSION, _readers_digest(), hashlib.sha256(data).hexdigest()]
    with suppress(OSError, ValueError, LookupError, TypeError):
        stored = json.loads(entry.read_bytes())
        if stored["key"] == key:
            blocks = (_BLOCK_TYPES[name](*_frozen(fields)) for name, fields in stored["blocks"])
            return Contents(tuple(blocks), tuple(stored["omissions"]))
    contents = read_contents(data, path.suffix.lower())
    named = [(type(block).__name__, astuple(block)) for block in contents.blocks]
    keep(entry, json.dumps({"key": key, "blocks": named, "omissions": contents.omissions}).encode())
    return contents


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


@cache
def _readers_digest() -> str:
    return code_digest(sorted(Path(readers.__file__).parent.glob("*.py")))
