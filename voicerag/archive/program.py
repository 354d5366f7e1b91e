"""What, of the installed program, decides a record. Its version number does not tell."""

import hashlib
import re
from functools import cache
from importlib import metadata
from pathlib import Path

from voicerag.bundled import CATALOGUE
from voicerag.models.catalogue import find_entry
from voicerag.models.local import chosen_names, expanded
from voicerag.settings.models import ModelSettings

_PACKAGE = Path(__file__).parents[1]
# Only a wheel has the second, and the catalogue is all that matters of it.
_IGNORED_FOLDERS = {"__pycache__", "_bundled", "static"}


@cache
def code_digest() -> str:
    """Of the code, the examples and weights that come with it, and the models' revisions."""
    files = [
        path
        for path in sorted(_PACKAGE.rglob("[!.]*"), key=Path.as_posix)
        if path.is_file() and _IGNORED_FOLDERS.isdisjoint(path.relative_to(_PACKAGE).parts)
    ]
    digest = hashlib.sha256()
    for path in (*files, CATALOGUE):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


@cache
def library_versions() -> list[str]:
    """Of the libraries that every installation has. A new calendar or runtime can alter replies."""
    required = [line for line in metadata.requires("voicerag") or () if "extra ==" not in line]
    names = [re.split(r"[^\w.-]", line)[0] for line in required]
    return [
        f"{name} {each.version}" for name in names for each in metadata.distributions(name=name)
    ]


def model_stamps(settings: ModelSettings) -> list[tuple[str, int, int]]:
    """The files of each model that is given by path, with their sizes and times of change."""
    names = chosen_names(settings)
    paths = {expanded(name) for role, name in names.items() if not find_entry(role, name)}
    files = [file for path in paths for file in (path, Path(f"{path}.json"), *path.rglob("*"))]
    return sorted(
        (str(file), file.stat().st_size, file.stat().st_mtime_ns)
        for file in files
        if file.is_file()
    )
