"""Brings a folder into line with a crawl, touching only files that are as an import wrote them."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from voicerag.documents.tree import Unreadable
from voicerag.operations.site_import.crawl import Crawl, Download, Passed, Translation, read_saved
from voicerag.operations.site_import.doubts import doubts
from voicerag.operations.site_import.fetching import Failed, Gone, Missed
from voicerag.operations.site_import.manifest import Entry, Manifest, save_manifest
from voicerag.operations.site_import.names import file_names
from voicerag.settings.writing import write_whole

Status = Literal["added", "changed", "removed", "unchanged", "edited", "failed", "left_out"]


@dataclass(frozen=True)
class Outcome:
    status: Status
    url: str
    file: str | None = None
    reason: str | None = None


class Update:
    """What a crawl means for the folder. Nothing is written before `apply`."""

    def __init__(self, folder: Path, manifest: Manifest, crawl: Crawl) -> None:
        self._folder, self._site = folder, crawl.site
        is_covered = not (crawl.unlinked or crawl.stopped)
        self._sitemaps = sorted({*crawl.sitemaps, *(() if is_covered else manifest.sitemaps)})
        self._doubts = doubts(folder, manifest, crawl)
        self._compare(manifest, crawl, crawl.unlinked)
        # The links that are missing may be on a page that failed, or in a sitemap that did.
        if self._has_failures or not crawl.sitemaps.issuperset(manifest.sitemaps):
            self._compare(manifest, crawl, [])

    @property
    def loses_most(self) -> bool:
        left = (self._entries.keys() - self._missed.keys()) | self._downloads.keys()
        before = [
            key for key in self._entries if not isinstance(self._missed.get(key), Translation)
        ]
        return 2 * len(left) < len(before)

    def apply(self) -> list[Outcome]:
        try:
            saved = [self._save(key, download) for key, download in self._downloads.items()]
            return [*saved, *self.misses(remove=True)]
        finally:
            manifest = Manifest(site=self._site.name, pages=self._entries, sitemaps=self._sitemaps)
            save_manifest(self._folder, manifest)

    def misses(self, *, remove: bool) -> Iterator[Outcome]:
        for key, why in self._missed.items():
            if key not in self._entries:
                if not isinstance(why, Passed):
                    yield self._outcome(
                        "failed" if isinstance(why, Failed) else "left_out", key, why
                    )
            elif remove and isinstance(why, Gone):
                yield self._remove(key, why)
            else:
                yield self._outcome("failed", key, f"{why}; the copy from before is kept")

    def _compare(self, manifest: Manifest, crawl: Crawl, unlinked: list[str]) -> None:
        self._downloads, self._missed = dict(crawl.downloads), dict(crawl.missed)
        self._entries = dict(manifest.pages)
        for key in unlinked:
            self._set_aside(key, Gone("the site no longer links to it"))
        for key, why in self._doubts.items():
            self._set_aside(key, why)
        self._follow_moves()
        self._set_aside_doubles()

    @property
    def _has_failures(self) -> bool:
        return any(
            isinstance(why, Failed) or (key in self._entries and not isinstance(why, Gone))
            for key, why in self._missed.items()
        )

    def _follow_moves(self) -> None:
        """A page that went from /fees.html to /fees/ keeps its file."""
        gone = {
            e.file: k for k, e in self._entries.items() if isinstance(self._missed.get(k), Gone)
        }
        for key, download in self._downloads.items():
            if key not in self._entries and (
                old := gone.pop(next(self._names(key, download)), None)
            ):
                self._entries[key] = self._entries.pop(old)
                del self._missed[old]

    def _set_aside_doubles(self) -> None:
        """A page is saved once. Pages that used to differ and now do not are an error page."""
        alike = defaultdict(list)
        for key, download in list(self._downloads.items()):
            if key in self._entries and not self._entries[key].file.endswith(download.suffix):
                self._set_aside(key, Missed("the site now gives another kind of file for it"))
            else:
                alike[download.reading.fingerprint].append(key)
        for keys in alike.values():
            known = [key for key in keys if key in self._entries]
            if len(known) > 1:
                keep = [key for key in known if self._has_same_text(key, self._downloads[key])]
            else:
                keep = known or [min(keys, key=len)]
            for key in (key for key in keys if key not in keep):
                self._set_aside(key, Passed("it now gives the same text as another page"))

    def _set_aside(self, key: str, why: Missed) -> None:
        self._downloads.pop(key, None)
        self._missed[key] = why

    def _save(self, key: str, download: Download) -> Outcome:
        data = download.copy.read_bytes()
        digest = hashlib.sha256(data).hexdigest()
        status: Status = "unchanged"
        if (entry := self._entries.get(key)) is None:
            file, status = self._free_name(key, download, digest), "added"
        else:
            file = entry.file
        on_disk = self._digest(file)
        if entry and on_disk not in (entry.sha256, digest):
            if digest == entry.sha256 or download.reading.fingerprint == entry.fingerprint:
                return self._outcome("unchanged", key)
            reason = (
                "it changed on the site, but your edited copy is kept; delete it to take theirs"
            )
            return self._outcome("edited", key, reason)
        if on_disk != digest:
            if entry and not self._has_same_text(key, download):
                status = "changed"
            (self._folder / file).parent.mkdir(parents=True, exist_ok=True)
            write_whole(self._folder / file, data)
        self._entries[key] = Entry(
            file=file, sha256=digest, fingerprint=download.reading.fingerprint
        )
        return self._outcome(status, key)

    def _remove(self, key: str, why: Gone) -> Outcome:
        entry = self._entries[key]
        if self._digest(entry.file) != entry.sha256:
            outcome = self._outcome("edited", key, f"{why}, but your edited copy is kept")
        else:
            outcome = self._outcome("removed", key, why)
            (self._folder / entry.file).unlink()
            with suppress(OSError):  # Only an empty folder can go.
                for parent in Path(entry.file).parents[:-1]:
                    (self._folder / parent).rmdir()
        del self._entries[key]
        return outcome

    def _free_name(self, key: str, download: Download, digest: str) -> str:
        """A file that already holds these very bytes is from a run that was cut off."""
        taken = {entry.file.casefold() for entry in self._entries.values()}
        return next(
            name
            for name in self._names(key, download)
            if name.casefold() not in taken and self._digest(name) in (None, digest)
        )

    def _names(self, key: str, download: Download) -> Iterator[str]:
        return file_names(key, self._site.section, download.suffix, download.offered_name)

    def _has_same_text(self, key: str, download: Download) -> bool:
        entry = self._entries[key]
        if entry.fingerprint == download.reading.fingerprint:
            return True
        with suppress(Unreadable, OSError):  # An upgrade may read the same page differently.
            saved = (self._folder / entry.file).read_bytes()
            return read_saved(saved, download.suffix).fingerprint == download.reading.fingerprint
        return False

    def _digest(self, file: str) -> str | None:
        """None if the name is free. Empty unless it is a plain file in plain folders."""
        path = self._folder / file
        folders = [self._folder / parent for parent in Path(file).parents[:-1]]
        if any(p.is_symlink() or (p.exists() and not p.is_dir()) for p in folders):
            return ""
        if not os.path.lexists(path):
            return None
        is_plain = path.is_file() and not path.is_symlink()
        return hashlib.sha256(path.read_bytes()).hexdigest() if is_plain else ""

    def _outcome(self, status: Status, key: str, reason: object = None) -> Outcome:
        file = self._entries[key].file if key in self._entries else None
        return Outcome(status, str(self._site.url_of(key)), file, str(reason) if reason else None)
