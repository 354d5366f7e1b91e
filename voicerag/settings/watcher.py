"""Notices edits to the settings file while the assistant runs."""

import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from voicerag.errors import VoiceragError
from voicerag.settings import NEED_A_RESTART, Settings
from voicerag.settings.load import FILE_NAME, parse_settings, read_settings_text
from voicerag.settings.polling import Poller
from voicerag.settings.truncation import is_taught_into, seems_cut_off

log = logging.getLogger(__name__)


class SettingsWatcher(Poller):
    """An edit counts once two looks in a row agree, so a file is never read in mid-save.

    `on_change` may raise to reject the settings.
    """

    def __init__(
        self,
        kb: Path,
        config: Path | None,
        in_force: Settings,
        on_change: Callable[[Settings], None],
        interval_s: float = 1,
    ) -> None:
        super().__init__("settings", interval_s)
        self._path = config or kb / FILE_NAME
        self._in_force, self._on_change = in_force, on_change
        self._seen = self._stamp()
        # The first look reads the file, which may have been edited while the models loaded.
        self._handled = None if self._seen else self._seen
        self._at_start, self._good_text = in_force, ""
        self._cut: Settings | None = None
        with suppress(VoiceragError):
            self._good_text = read_settings_text(self._path)
            self._at_start = parse_settings(self._good_text, self._path)

    def look(self) -> None:
        earlier, self._seen = self._seen, self._stamp()
        if self._seen != earlier or self._seen == self._handled:
            return
        self._handled = self._seen
        try:
            text = read_settings_text(self._path)
            self._apply(self._whole(text))
            self._good_text, self._cut = text, None
        except Exception as error:
            log.warning("The last good settings stay in force. %s", error)

    def _whole(self, text: str) -> Settings:
        saved, good = parse_settings(text, self._path), self._in_force
        is_cut = seems_cut_off(self._good_text, text, good, saved) or (
            self._cut is not None and is_taught_into(self._cut, saved, good)
        )
        if is_cut and good.replaced_by(saved) != good:
            self._cut = saved
            raise VoiceragError(
                f"{self._path} is empty or has lost its end. Restore it; or if you meant that, "
                'add a last line such as "# end" and save it again.'
            )
        return saved

    def _apply(self, saved: Settings) -> None:
        start = self._at_start
        if waiting := [f"[{n}]" for n in NEED_A_RESTART if getattr(start, n) != getattr(saved, n)]:
            log.warning("Restart voicerag for the change to %s.", ", ".join(waiting))
        if (changed := self._in_force.replaced_by(saved)) != self._in_force:
            self._on_change(changed)
            self._in_force = changed
            log.info("Reloaded %s.", self._path)

    def _stamp(self) -> tuple[int, ...]:
        try:
            status = self._path.stat()
        except OSError:
            return ()
        return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino
