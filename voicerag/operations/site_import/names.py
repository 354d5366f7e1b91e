"""A readable file name for an address, made only of characters that are safe everywhere."""

import posixpath
import re
import unicodedata
from collections.abc import Iterator
from itertools import count
from urllib.parse import unquote, unquote_plus

import regex

from voicerag.operations.site_import.addresses import ELSEWHERE, PAGE_SUFFIXES

_LONGEST_PART_BYTES = 80
_MOST_FOLDERS = 6
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(?:com|lpt)\d", re.IGNORECASE)


def file_names(key: str, section: str, suffix: str, offered_name: str = "") -> Iterator[str]:
    """The best name, then others for when it is taken."""
    path, _, query = key.partition("?")
    if key.startswith(ELSEWHERE):  # A CDN's folders and queries mean nothing to a person.
        path, query = posixpath.basename(path), ""
    path = unquote(path)
    if f"{path}/".casefold().startswith(section.casefold()):
        path = path[len(section) :]
    *folders, name = path.rstrip("/").split("/")
    if offered_name and not name.lower().endswith(suffix):
        name, query = offered_name, ""
    stem, extension = posixpath.splitext(name)
    name = stem if extension.lower() in (*PAGE_SUFFIXES, suffix) else name
    if name.lower() in ("index", "default") and folders:
        name = folders.pop()
    name = _part(f"{name or 'index'} {unquote_plus(query)}") or "page"
    parts = [*list(filter(None, map(_part, folders)))[:_MOST_FOLDERS], name]
    yield "/".join(parts) + suffix
    # These need no folder, in case its name is what is taken.
    yield from (f"{_part(' '.join(parts))}-{number}{suffix}" for number in count(2))


def _part(text: str) -> str:
    """No dots, so that it is neither hidden nor `..`, and no folder is named like a file."""
    words = regex.findall(r"[\p{L}\p{M}\p{N}]+", unicodedata.normalize("NFC", text))
    part = "-".join(words).encode()[:_LONGEST_PART_BYTES].decode(errors="ignore").rstrip("-")
    return f"{part}-page" if _RESERVED_ON_WINDOWS.fullmatch(part) else part
