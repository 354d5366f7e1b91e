"""The files and parts of files that are not read, and why."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from voicerag.documents.exclusion import excluded, is_exception, matches
from voicerag.documents.folder import Folder
from voicerag.documents.html.placeholders import NEEDS_SCRIPTS
from voicerag.documents.listing import ASSET_BY_SUFFIX, PACKAGES_FOLDER, list_all_files
from voicerag.documents.passes.languages import IN_ENGLISH
from voicerag.operations.check_locations import Locator
from voicerag.operations.check_problem import Location, Problem
from voicerag.settings.load import APPROVED_ENDING, FILE_NAME, WRONG_ENDING

# What Windows leaves in a folder, the settings, and a rehearsal's marks.
_NOT_THE_OPERATORS = re.compile(
    rf"thumbs\.db|desktop\.ini|{re.escape(FILE_NAME)}|.*({APPROVED_ENDING}|{WRONG_ENDING})",
    re.IGNORECASE,
)
_OPENING_PLACE = re.compile(r"(line|page)s? (\d+)")
_QUOTED = re.compile(r'"([^"]+?)(?:\.\.\.)?"')


@dataclass(frozen=True)
class Excluded:
    """A pattern that starts with `!` lists the files that it keeps."""

    pattern: str
    files: tuple[str, ...]


@dataclass(frozen=True)
class Ignored:
    kind: str
    files: tuple[str, ...]


class Files:
    def __init__(self, kb: Path, folder: Folder, patterns: Sequence[str], config: Path) -> None:
        self._kb, self._folder, self._config = kb, folder, config
        self._all = [
            path
            for path in list_all_files(kb)
            if not _NOT_THE_OPERATORS.fullmatch(path.name) and path.absolute() != config.absolute()
        ]
        self._matches = matches(kb, self._all, patterns)
        self._excluded = excluded(kb, self._all, patterns)
        told = {*folder.paths.values(), *(skip.path for skip in folder.skipped), *self._excluded}
        self._others = [path for path in self._all if path not in told]

    def name(self, path: Path) -> str:
        inside = path.relative_to(self._kb) if path.is_relative_to(self._kb) else path
        return inside.as_posix().encode(errors="replace").decode()

    def exclusions(self) -> Iterator[Excluded]:
        for pattern, paths in self._matches.items():
            decided = (p for p in paths if (p in self._excluded) != is_exception(pattern))
            yield Excluded(pattern, self._names(decided))

    def assets(self) -> Iterator[Ignored]:
        by_kind = defaultdict(list)
        for path in self._others:
            if kind := self._asset_kind(path):
                by_kind[kind].append(path)
        return (Ignored(kind, self._names(paths)) for kind, paths in by_kind.items())

    def problems(self) -> Iterator[Problem]:
        for reason, paths in self._folder.skipped_together():
            # A translation is left out by design, so it does not fail the check.
            is_translation = reason.endswith(IN_ENGLISH)
            yield Problem("omitted" if is_translation else "skipped", self._names(paths), reason)
        yield from self._unread()
        yield from self._idle_patterns()
        scripted = []
        for path, reading in self._folder.readings.items():
            for what in reading.contents.omissions if reading.contents else ():
                if what == NEEDS_SCRIPTS:
                    scripted.append(path)
                else:
                    yield Problem("omitted", (self.name(path),), what, (), _where(what, path))
        if scripted:
            yield Problem("scripts", self._names(scripted), NEEDS_SCRIPTS)
        for path, warning in self._folder.mixed_dates.items():
            yield Problem("dates", (self.name(path),), warning)

    def _unread(self) -> Iterator[Problem]:
        by_suffix = defaultdict(list)
        for path in self._others:
            if not self._asset_kind(path):
                by_suffix[path.suffix.lower()].append(path)
        for suffix, paths in by_suffix.items():
            kind = f"{self.name(Path(suffix))} files" if suffix else "files without an extension"
            message = (
                f"{kind} are not read; save what callers need as .docx, .pdf or .txt, "
                "or silence this with [documents] exclude"
            )
            yield Problem("unread", self._names(paths), message)

    def _idle_patterns(self) -> Iterator[Problem]:
        for pattern in (pattern for pattern, paths in self._matches.items() if not paths):
            names = {self.name(part) for p in self._all for part in (p.with_suffix(""), p.parent)}
            alike = get_close_matches(pattern, names, n=1)
            fix = f'did you mean "{alike[0]}"?' if alike else "write a path inside the folder"
            message = f'the exclude pattern "{pattern}" matches no file; {fix}'
            location = Locator(self._config).locate(pattern, literal=pattern)
            yield Problem("exclude", (self.name(self._config),), message, (), (location,))

    def _asset_kind(self, path: Path) -> str | None:
        if kind := ASSET_BY_SUFFIX.get(path.suffix.lower()):
            return kind
        is_machinery = path in self._folder.readings or path.name == PACKAGES_FOLDER
        return "data for programs" if is_machinery else None

    def _names(self, paths: Iterable[Path]) -> tuple[str, ...]:
        return tuple(map(self.name, paths))


def _where(omission: str, path: Path) -> tuple[Location, ...]:
    """A reader's warning either opens with its place, or quotes the text that it is about."""
    location = Location()
    if place := _OPENING_PLACE.match(omission):
        number = int(place[2])
        location = Location(line=number) if place[1] == "line" else Location(page=number)
    elif quoted := _QUOTED.search(omission):
        location = Locator(path).locate(quoted[1], literal=quoted[1])
    return (location,) if location.line or location.page else ()
