"""Puts saved changes to the documents and the settings in service, while callers go on."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from voicerag.dialog.snapshot import Snapshot
from voicerag.documents.folder import Folder, escaped
from voicerag.documents.listing import Stamp, list_files, stamp_of
from voicerag.documents.rereading import reread
from voicerag.settings import Settings
from voicerag.settings.saved import SavedSettings

SETTLE_S = 1.0
# A network share, a replaced link and a folder that has come back all send no event.
MOST_S_BETWEEN_LOOKS = 2.0
_LOOKS_BETWEEN_RETRIES = 15

log = logging.getLogger(__name__)


class Reloader:
    """A change counts once two looks in a row agree. So a file is never read in the middle of a
    save, nor dropped while an editor swaps it for its new version. `swap` may raise to refuse.
    """

    def __init__(
        self,
        kb: Path,
        settings_path: Path,
        current: Callable[[], Snapshot],
        swap: Callable[[Settings, Folder], None],
    ) -> None:
        self._kb, self._path, self._current, self._swap = kb, settings_path, current, swap
        self._saved = SavedSettings(settings_path, current().settings)
        self._files = {path: each.stamp for path, each in current().folder.readings.items()}
        self._stamp = stamp_of(settings_path)
        # The first look reads the settings, which may have been edited while the models loaded.
        self._stamp_read: Stamp | None = None if self._stamp else ()
        self._problems: dict[str, str] = {}
        self._looks_until_retry, self._changed_at_s = 0, -SETTLE_S
        self._looking, self._stopping = threading.Lock(), threading.Event()

    def reload(self, settle_s: float = SETTLE_S) -> list[str]:
        """Returns once what is saved now is in service, or else with the reasons why it is not."""
        with self._looking:
            for _ in range(2):
                # Events can come close together, and two such looks would prove nothing.
                early_s = self._changed_at_s + settle_s - time.monotonic()
                if self._stopping.wait(max(0, early_s)) or not self.look():
                    break
                self._changed_at_s = time.monotonic()
            return list(filter(None, self._problems.values()))

    @contextmanager
    def watching(self) -> Iterator[None]:
        thread = threading.Thread(target=self._watch, name="voicerag-reload", daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._stopping.set()
            thread.join()
            self._stopping.clear()

    def look(self) -> bool:
        """Swaps in what has settled. True if something else has changed since the last look."""
        files_before, stamp_before = self._files, self._stamp
        self._files, self._stamp = self._listed(), stamp_of(self._path)

        def put_in_service(settings: Settings) -> None:
            old = self._current()
            folder = reread(self._kb, old.folder, files_before, self._files, settings)
            if folder is not old.folder or settings != old.settings:
                self._swap(settings, folder)
                folder.log_warnings(beyond=old.folder)

        if self._stamp == stamp_before != self._stamp_read:
            self._stamp_read = self._stamp
            with self._reporting("settings", "The last good settings stay in force."):
                self._report("restart", self._saved.apply(put_in_service))
        self._looks_until_retry = 0 if self._files != files_before else self._looks_until_retry - 1
        if self._looks_until_retry <= 0:
            with self._reporting("documents", "The changed documents are not in service yet."):
                put_in_service(self._current().settings)
            self._looks_until_retry = _LOOKS_BETWEEN_RETRIES if self._problems["documents"] else 0
        return (self._files, self._stamp) != (files_before, stamp_before)

    def _listed(self) -> dict[Path, Stamp]:
        """While the folder itself cannot be read, its files count as unchanged."""
        cannot = f"{escaped(self._kb)} cannot be read, so its documents stay in service."
        with self._reporting("folder", cannot):
            return list_files(self._kb)
        return {path: each.stamp for path, each in self._current().folder.readings.items()}

    def _watch(self) -> None:
        import watchfiles

        logging.getLogger("watchfiles").setLevel(logging.WARNING)
        while not self._stopping.is_set():
            self.reload()  # What was saved before the watch began sends no event.
            # Events only make a look come sooner, so a folder that cannot be watched still reloads.
            with suppress(OSError, RuntimeError):
                for _ in watchfiles.watch(
                    *filter(Path.exists, (self._kb, self._path)),
                    stop_event=self._stopping,
                    rust_timeout=round(MOST_S_BETWEEN_LOOKS * 1000),
                    yield_on_timeout=True,
                ):
                    self.reload()
            self._stopping.wait(MOST_S_BETWEEN_LOOKS)

    @contextmanager
    def _reporting(self, part: str, outcome: str) -> Iterator[None]:
        """One failure must not end all reloading."""
        try:
            yield
        except Exception as error:
            self._report(part, f"{outcome} {error}")
        else:
            self._report(part, "")

    def _report(self, part: str, problem: str) -> None:
        if problem and problem != self._problems.get(part):
            log.warning("%s", problem)
        self._problems[part] = problem
