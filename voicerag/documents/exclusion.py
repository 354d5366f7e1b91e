"""Which files `[documents] exclude` leaves out."""

import posixpath
import re
import unicodedata
import warnings
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

from pathspec import GitIgnoreSpec

# In double quotes, TOML reads the backslash of "old\news" as the start of a line break.
_BACKSLASHES = str.maketrans(
    {"\\": "/", "\b": "/b", "\f": "/f", "\n": "/n", "\r": "/r", "\t": "/t"}
)


def excluded(kb: Path, paths: Iterable[Path], patterns: Sequence[str]) -> set[Path]:
    """As in a .gitignore, the last pattern that matches decides, and `!` brings a file back."""
    left_out: set[Path] = set()
    found = matches(kb, paths, patterns)
    for pattern in patterns:
        if is_exception(pattern):
            left_out.difference_update(found[pattern])
        else:
            left_out.update(found[pattern])
    return left_out


def matches(kb: Path, paths: Iterable[Path], patterns: Sequence[str]) -> dict[str, list[Path]]:
    """The files that each pattern names, by their path or by their id."""
    if not patterns:
        return {}
    names = {path: _folded(path.relative_to(kb).as_posix()) for path in paths}
    return {
        pattern: [path for path, name in names.items() if _names(pattern, name)]
        for pattern in patterns
    }


def is_exception(pattern: str) -> bool:
    return pattern.lstrip().startswith("!")


def _names(pattern: str, name: str) -> bool:
    literal, spec = _compiled(pattern)
    # A name is also taken as it is written, since "Fees [old].pdf" does not match itself.
    return any(
        form == literal or spec.match_file(form) for form in (name, posixpath.splitext(name)[0])
    ) or name.startswith(f"{literal}/")


@lru_cache(maxsize=4096)
def _compiled(pattern: str) -> tuple[str, GitIgnoreSpec]:
    glob = _folded(pattern.translate(_BACKSLASHES)).strip().removeprefix("!")
    glob = re.sub(r"^\./", "/", re.sub(r"/+", "/", glob))
    try:
        with warnings.catch_warnings(action="ignore", category=FutureWarning):  # Of "[[".
            spec = GitIgnoreSpec.from_lines([glob])
    except (ValueError, re.error):  # Such as "[2019-2012]", which may still be a file's name.
        spec = GitIgnoreSpec([])
    return glob.strip("/"), spec


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()
