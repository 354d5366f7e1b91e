"""Keeps what was read from each file, so that a warm start parses nothing."""

import hashlib
import json
import os
from contextlib import suppress
from dataclasses import astuple
from functools import cache
from pathlib import Path
from typing import Any

from voicerag import decoding, documents, text
from voicerag.documents.document import Block, Heading, ItemList, Paragraph, Table
from voicerag.documents.pdf.ocr import engine_version
from voicerag.documents.pieces import NotADocument, Unreadable
from voicerag.documents.readers import Contents, read_contents
from voicerag.models.cache_entry import code_digest, keep, mark_used

_VERSION = 3
_BLOCK_TYPES = {kind.__name__: kind for kind in (Heading, Paragraph, ItemList, Table)}


def cached_contents(path: Path, data: bytes, folder: Path) -> Contents:
    """One entry a file, valid while its bytes and the readers' code stay the same."""
    entry = folder / f"{hashlib.sha256(os.fsencode(path.absolute())).hexdigest()}.json"
    key = [_VERSION, *_readers_key(), hashlib.sha256(data).hexdigest()]
    with suppress(OSError, ValueError, LookupError, TypeError):
        stored = json.loads(entry.read_bytes())
        if stored["key"] == key:
            mark_used(entry)
            if "refusal" in stored:
                raise (Unreadable if stored["is_fault"] else NotADocument)(stored["refusal"])
            site = None if stored["site"] is None else _blocks(stored["site"])
            omissions, titles = tuple(stored["omissions"]), tuple(stored["titles"])
            return Contents(_blocks(stored["blocks"]), omissions, site, titles)
    try:
        contents = read_contents(data, path.suffix.lower())
    except Unreadable as error:
        # Finding that a photo has no text takes seconds. A parser's crash may not happen again.
        if error.__cause__ is None:
            is_fault = not isinstance(error, NotADocument)
            keep(
                entry,
                json.dumps({"key": key, "refusal": str(error), "is_fault": is_fault}).encode(),
            )
        raise
    site_fields = None if contents.site is None else _named(contents.site)
    fields = vars(contents) | {"key": key, "blocks": _named(contents.blocks), "site": site_fields}
    keep(entry, json.dumps(fields).encode())
    return contents


def _named(blocks: tuple[Block, ...]) -> list[tuple[str, tuple[Any, ...]]]:
    return [(type(block).__name__, astuple(block)) for block in blocks]


def _blocks(named: list[Any]) -> tuple[Block, ...]:
    return tuple(_BLOCK_TYPES[name](*_frozen(fields)) for name, fields in named)


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


@cache
def _readers_key() -> tuple[str, str | None]:
    sources = [p for part in (documents, text) for p in Path(part.__path__[0]).rglob("*.py")]
    return code_digest([Path(decoding.__file__), *sorted(sources)]), engine_version()
