"""Notices added, edited and deleted documents while the assistant runs."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from voicerag.documents.document import ItemList, Table, text_of
from voicerag.documents.exclusion import excluded
from voicerag.documents.folder import Folder, Reading, assemble, escaped, read_file
from voicerag.documents.lines import ends_sentence
from voicerag.documents.listing import Stamp, list_files
from voicerag.documents.readers import Contents
from voicerag.settings.polling import Poller

_log = logging.getLogger(__name__)
# Less than this lost from the end is an edit, as of "$50" to "$5".
_FEWEST_LOST_CHARACTERS = 20
_LOOKS_BETWEEN_RETRIES = 30


class Watcher(Poller):
    """Looks at the folder every `interval_s`, which also works on a network drive.

    A change counts once two looks in a row agree, so a file is never read in the middle of a
    save, nor dropped while an editor swaps it for its new version. `exclude` and `country` are
    asked at every look, since the settings may change.
    """

    def __init__(
        self,
        kb: Path,
        folder: Folder,
        on_change: Callable[[Folder], None],
        interval_s: float = 1,
        *,
        exclude: Callable[[], Sequence[str]] = tuple,
        country: Callable[[], str] | None = None,
    ) -> None:
        super().__init__("documents", interval_s)
        self._kb = kb
        self._folder = folder
        self._on_change = on_change
        self._exclude, self._country = exclude, country or (lambda: folder.country)
        self._served = folder.documents
        self._seen = {path: reading.stamp for path, reading in folder.readings.items()}
        self._is_readable = True
        self._looks_until_retry = 0

    def look(self) -> None:
        """Look once, and call `on_change` if the documents differ from those in service."""
        stamps = self._stamps()
        left_out = excluded(self._kb, {*stamps, *self._folder.readings}, self._exclude())
        stamps = {path: stamp for path, stamp in stamps.items() if path not in left_out}
        self._looks_until_retry -= 1
        readings = self._settled_readings(stamps, left_out)
        for deleted in readings.keys() - stamps.keys() - self._seen.keys():
            del readings[deleted]
        self._seen = stamps
        country = self._country()
        if (readings, country) != (self._folder.readings, self._folder.country):
            self._folder = assemble(self._kb, readings, self._folder.cache, country)
            self._looks_until_retry = 0
        if self._looks_until_retry <= 0 and self._folder.documents != self._served:
            self._serve()

    def _stamps(self) -> dict[Path, Stamp]:
        """While the folder itself cannot be read, its files count as unchanged."""
        was_readable, self._is_readable = self._is_readable, True
        try:
            return list_files(self._kb)
        except OSError as error:
            self._is_readable = False
            if was_readable:
                where, why = escaped(self._kb), error.strerror
                _log.warning("%s cannot be read (%s). Its documents stay in service.", where, why)
            return {path: reading.stamp for path, reading in self._folder.readings.items()}

    def _serve(self) -> None:
        try:
            self._on_change(self._folder)
        except Exception as error:
            _log.warning("The changed documents are not in service yet: %s", error)
            self._looks_until_retry = _LOOKS_BETWEEN_RETRIES
        else:
            self._served = self._folder.documents

    def _settled_readings(
        self, stamps: dict[Path, Stamp], left_out: set[Path]
    ) -> dict[Path, Reading]:
        readings = {path: r for path, r in self._folder.readings.items() if path not in left_out}
        for path, stamp in stamps.items():
            old = readings.get(path)
            if stamp == self._seen.get(path) and (old is None or old.stamp != stamp):
                readings[path] = self._read_again(path, stamp, old or Reading(()))
        return readings

    def _read_again(self, path: Path, stamp: Stamp, old: Reading) -> Reading:
        new = read_file(path, stamp, self._folder.cache)
        if old.contents and new.contents and _is_cut_short(old.contents, new.contents):
            new = Reading(stamp, problem="it breaks off in mid-sentence; save it again")
        if new.problem is None:
            return new
        if new.problem != old.problem:
            fate = "The last good version stays in service" if old.contents else "It is skipped"
            _log.warning("%s. %s.", escaped(f"{path}: {new.problem}"), fate)
        return replace(new, contents=old.contents)


def _is_cut_short(old: Contents, new: Contents) -> bool:
    """Text formats have no closing mark, so a broken save shows only as a broken sentence."""
    whole, start = ("\n".join(map(text_of, contents.blocks)) for contents in (old, new))
    lost = whole.removeprefix(start)
    if not whole.startswith(start) or len(lost) < _FEWEST_LOST_CHARACTERS:
        return False
    rest_of_line = lost.partition("\n")[0]
    if isinstance(new.blocks[-1], ItemList | Table) and rest_of_line[:1] in (" ", ","):
        return False  # Items end without a full stop, so this one may only have been shortened.
    return bool(rest_of_line) and not (ends_sentence(start) and rest_of_line[0] == " ")
