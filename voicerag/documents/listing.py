"""Which files of a folder are documents."""

import os
import re
import stat
from collections.abc import Iterator
from pathlib import Path

from voicerag.documents.readers import READERS

Stamp = tuple[int, ...]
"""Changes whenever the file does; empty for a file or folder that cannot be opened."""

_FIXES = {
    "save it as .docx": ".doc .docm .dotx .pages .wpd .gdoc",
    "save it as .xlsx": ".xls .xlsm .xlsb .numbers .gsheet",
    "save it as .pptx": ".ppt .pps .ppsx .odp .key",
    "export it as PDF": ".pub .xps .epub .one",
    "save it as .html": ".mht .mhtml .webarchive .eml .msg",
    "save it as .jpg": ".heic .heif",
    "unpack it": ".zip .7z .rar",
    "put its text in a document": ".rst .xml",
}
FIX_BY_SUFFIX = {suffix: fix for fix, suffixes in _FIXES.items() for suffix in suffixes.split()}
_ASSETS = {
    "pictures": ".png .jpg .jpeg .webp .tif .tiff .gif .svg .ico .avif .bmp .heic .heif",
    "sound and video": ".mp3 .wav .flac .ogg .m4a .mp4 .mov .webm .avi .vtt",
    "scripts and styles": ".js .mjs .ts .map .wasm .css .scss .sass .less .webmanifest",
    "fonts": ".woff .woff2 .ttf .otf .eot",
}
ASSET_BY_SUFFIX = {
    suffix: kind for kind, suffixes in _ASSETS.items() for suffix in suffixes.split()
}
"""What a website holds by the hundred beside its pages."""
PACKAGES_FOLDER = "node_modules"
BUILD_FILE = re.compile(
    r"(?:_?config(?:[._-][\w.-]+)?|package|[\w.-]+[-.](?:lock|config|schema)|[tj]sconfig[\w.-]*"
    r"|composer|bower|deno|manifest|[\w-]+-manifest|(?:docker-)?compose[\w.-]*|mkdocs|hugo|_quarto"
    r"|netlify|vercel|firebase|angular|renovate|dependabot|openapi|swagger|cloudcannon"
    r"|search(?:[-_]?(?:index|data))?|_?category_|_toc)\.(?:json|ya?ml)",
    re.IGNORECASE,
)
"""The names of files that build or configure a site, and hold none of its facts."""


def list_files(kb: Path) -> dict[Path, Stamp]:
    """The files that are read, and those that look like documents but cannot be."""
    return dict(sorted(_walk(kb, above=frozenset(), everything=False)))


def list_all_files(kb: Path) -> list[Path]:
    """Files of every kind, unless they are hidden. A folder of packages counts as one."""
    return sorted(path for path, _ in _walk(kb, above=frozenset(), everything=True))


def stamp_of(path: Path) -> Stamp:
    try:
        return _stamp(path.stat())
    except OSError:
        return ()


def _stamp(status: os.stat_result) -> Stamp:
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def _walk(folder: Path, above: frozenset[Path], everything: bool) -> Iterator[tuple[Path, Stamp]]:
    if (real := folder.resolve()) in above:  # A link back up the tree.
        return
    paths = [path for path in folder.iterdir() if not path.name.startswith((".", "~", "__MACOSX"))]
    # A browser saves a page's pictures, scripts and frames in a folder beside it.
    assets = {f"{path.stem}_files" for path in paths if path.suffix.lower() in (".html", ".htm")}
    unread_folders = {*assets, PACKAGES_FOLDER}
    for path in paths:
        suffix = path.suffix.lower()
        is_wanted = everything or suffix in READERS or suffix in FIX_BY_SUFFIX
        try:
            status = path.stat()
            if stat.S_ISDIR(status.st_mode) and path.name not in unread_folders:
                yield from _walk(path, above | {real}, everything)
            elif is_wanted and (stat.S_ISREG(status.st_mode) or path.name == PACKAGES_FOLDER):
                yield path, _stamp(status)
        except OSError:
            if is_wanted or os.path.isdir(path):  # noqa: PTH112 - Path.is_dir may raise.
                yield path, ()
