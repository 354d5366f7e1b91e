"""Keeps what was read from each file, so that a warm start parses nothing."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from voicerag.documents.pdf.ocr import engine_version
from voicerag.documents.readers import Contents, read_contents
from voicerag.documents.tree import NotADocument, Unreadable
from voicerag.models.remembered import entry_for, recall, remember

_MADE_BY = ("decoding.py", "documents/**/*.py", "text/**/*.py")
_ocr_version = cache(engine_version)


@dataclass(frozen=True)
class _Refusal:
    reason: str
    is_fault: bool


def cached_contents(data: bytes, suffix: str, folder: Path) -> Contents:
    entry = entry_for(folder, _MADE_BY, f"{suffix}\0{_ocr_version()}\0".encode() + data)
    match recall(entry):
        case Contents() as contents:
            return contents
        case _Refusal(reason, is_fault):
            raise (Unreadable if is_fault else NotADocument)(reason)
    try:
        contents = read_contents(data, suffix)
    except Unreadable as error:
        # Finding that a photo has no text takes seconds. A parser's crash may not happen again.
        if error.__cause__ is None:
            remember(entry, _Refusal(str(error), not isinstance(error, NotADocument)))
        raise
    remember(entry, contents)
    return contents
