"""A folder of documents: what was read from each file, and what could not be."""

import logging
import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from voicerag.documents.document import Document
from voicerag.documents.exclusion import excluded
from voicerag.documents.html.linked_styles import with_linked_styles
from voicerag.documents.listing import ASSET_BY_SUFFIX, BUILD_FILE, FIX_BY_SUFFIX, Stamp, list_files
from voicerag.documents.parse_cache import cached_contents
from voicerag.documents.passes.date_order import settle_dates
from voicerag.documents.passes.languages import IN_ENGLISH
from voicerag.documents.provenance import placed
from voicerag.documents.readers import READERS, Contents, read_contents
from voicerag.documents.site import without_repeats
from voicerag.documents.tree import NotADocument, Unreadable
from voicerag.documents.unpacking import refuse_if_large
from voicerag.errors import VoiceragError
from voicerag.models.cache_entry import prune
from voicerag.settings.country import DEFAULT_COUNTRY

_PARSED = "documents"
_MOST_NAMED = 5

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Skipped:
    path: Path
    reason: str


@dataclass(frozen=True)
class Reading:
    """With both `contents` and `problem`, the contents are those of the last good version.

    With neither, the file is no document: a logo, say, or a program's settings.
    """

    stamp: Stamp
    contents: Contents | None = None
    problem: str | None = None


@dataclass(frozen=True)
class Folder:
    documents: tuple[Document, ...]
    skipped: tuple[Skipped, ...] = ()
    paths: Mapping[str, Path] = field(default_factory=dict)
    readings: Mapping[Path, Reading] = field(default_factory=dict)
    cache: Path | None = None
    excluded: frozenset[Path] = frozenset()
    country: str = DEFAULT_COUNTRY
    mixed_dates: Mapping[Path, str] = field(default_factory=dict)

    def skipped_together(self) -> list[tuple[str, list[Path]]]:
        """Each reason with its file. Pictures come by the hundred, so they share theirs."""
        groups: dict[tuple[str, Path | None], list[Path]] = {}
        for skip in self.skipped:
            alone = None if skip.path.suffix.lower() in ASSET_BY_SUFFIX else skip.path
            groups.setdefault((skip.reason, alone), []).append(skip.path)
        return [(reason, paths) for (reason, _), paths in groups.items()]

    def warnings(self) -> list[str]:
        """Lines for the log."""
        skips = (f"Skipped {some_of(paths)}: {why}" for why, paths in self.skipped_together())
        dates = (f"{path}: {warning}" for path, warning in self.mixed_dates.items())
        return list(map(escaped, (*skips, *dates)))

    def log_warnings(self, beyond: "Folder | None" = None) -> None:
        """A translation is left out by design, so only `check` names it."""
        known = set(beyond.warnings() if beyond else ())
        for warning in self.warnings():
            if warning not in known and not warning.endswith(IN_ENGLISH):
                log.warning("%s", warning)


def some_of(names: Sequence[object]) -> str:
    """As in "a, b and c", or "a, b, c, d, e and 7 more"."""
    shown = [str(name) for name in names[:_MOST_NAMED]]
    shown += [f"{len(names) - _MOST_NAMED} more"] * (len(names) > _MOST_NAMED)
    return " and ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))


def escaped(text: object) -> str:
    """With control characters spelt out, since a file's name may hold any."""
    return re.sub(r"[^ -~]", lambda found: repr(found[0])[1:-1], str(text))


def read_folder(
    kb: Path, cache: Path | None = None, exclude: Sequence[str] = (), country: str = DEFAULT_COUNTRY
) -> Folder:
    """Read every document under `kb`, keeping what was parsed under `cache` if there is one."""
    folder = scan_folder(kb, cache, exclude, country)
    if folder.excluded and not folder.documents:
        raise VoiceragError(
            f"[documents] exclude leaves out every document in {kb}. Remove or narrow a pattern; "
            "`voicerag check` shows what each one matches."
        )
    if not folder.documents:
        reasons = "".join(f"\n  {warning}" for warning in folder.warnings())
        raise VoiceragError(
            f"The folder {kb} holds no {'readable ' * bool(reasons)}documents. "
            "Put documents in it, save a site there with `voicerag import`, or name another folder "
            f"with --kb. These are read: {' '.join(sorted(READERS))}{reasons}"
        )
    return folder


def scan_folder(
    kb: Path, cache: Path | None = None, exclude: Sequence[str] = (), country: str = DEFAULT_COUNTRY
) -> Folder:
    """As `read_folder`, but the folder may hold no documents."""
    try:
        stamps = list_files(kb)
    except FileNotFoundError:
        raise VoiceragError(f"The folder {kb} does not exist. Check the path after --kb.") from None
    except NotADirectoryError:
        raise VoiceragError(f"{kb} is a file. Pass --kb the folder that holds it.") from None
    except OSError as error:
        raise VoiceragError(
            f"The folder {kb} cannot be opened: {error.strerror}. Check its permissions."
        ) from error
    left_out = frozenset(excluded(kb, stamps, exclude))
    readings = {
        path: read_file(path, stamp, cache)
        for path, stamp in stamps.items()
        if path not in left_out
    }
    return replace(assemble(kb, readings, cache, country), excluded=left_out)


def read_file(path: Path, stamp: Stamp, cache: Path | None) -> Reading:
    suffix = path.suffix.lower()
    if suffix in FIX_BY_SUFFIX:
        return Reading(stamp, problem=f"{suffix} files are not read; {FIX_BY_SUFFIX[suffix]}")
    if BUILD_FILE.fullmatch(path.name):
        return Reading(stamp)
    try:
        with path.open("rb") as file:
            refuse_if_large(os.fstat(file.fileno()).st_size)
            data = file.read()
        if READERS.get(suffix) == "html.web_page":
            data = with_linked_styles(data, path.parent)
        if cache is None:
            return Reading(stamp, read_contents(data, suffix))
        return Reading(stamp, cached_contents(data, suffix, cache / _PARSED))
    except NotADocument:
        return Reading(stamp)
    except Unreadable as error:
        return Reading(stamp, problem=str(error))
    except OSError as error:
        # With no stamp, a reload tries again once whatever held the file lets go.
        return Reading((), problem=f"it cannot be opened ({error.strerror}); check its permissions")


def assemble(
    kb: Path, readings: Mapping[Path, Reading], cache: Path | None, country: str
) -> Folder:
    if cache is not None:
        prune(cache / _PARSED)
    read = {path: r.contents for path, r in sorted(readings.items()) if r.contents is not None}
    names = {path: _name(path.relative_to(kb)) for path in read}
    stems = {path: name.removesuffix(path.suffix) for path, name in names.items()}
    claims = Counter([*stems.values(), *names.values()])
    paths = {(stems if claims[stems[path]] == 1 else names)[path]: path for path in read}
    blocks = without_repeats({path.relative_to(kb): read[path] for path in read})
    dated = {path: settle_dates(blocks[path.relative_to(kb)], country) for path in read}
    documents = [Document(name, dated[path].blocks) for name, path in paths.items()]
    return Folder(
        documents=placed(documents, [read[path].provenance for path in paths.values()], country),
        skipped=tuple(Skipped(path, r.problem) for path, r in readings.items() if r.problem),
        paths=paths,
        readings=readings,
        cache=cache,
        country=country,
        mixed_dates={path: each.warning for path, each in dated.items() if each.warning},
    )


def _name(relative: Path) -> str:
    """A name copied from an old disk may not be valid Unicode, and could not be stored."""
    return os.fsencode(relative.as_posix()).decode(errors="backslashreplace")
