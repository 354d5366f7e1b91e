"""The Python API."""

import weakref
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from voicerag.bundled import SAMPLE_KB
from voicerag.dialog.caller import Caller
from voicerag.dialog.conversation import Dialog
from voicerag.engine import Engine
from voicerag.settings.load import load_settings
from voicerag.turn import Turn

__all__ = ["Assistant", "Conversation", "Turn"]


class Conversation:
    """One caller's turns, so that a follow-up knows what came before. Made by `Assistant`."""

    def __init__(self, dialog: Dialog) -> None:
        self._dialog = dialog
        weakref.finalize(self, dialog.close)

    def ask(self, text: str) -> Turn:
        """Reply to one typed turn; raises `VoiceragError` if it is empty or too long."""
        return self._dialog.ask(text)

    def close(self) -> None:
        """Say that the caller has gone, so that a message that they had begun is stored now.

        Otherwise that happens when this object is collected, or the program ends.
        """
        self._dialog.close()


class Assistant:
    """Answers from the documents in `kb`, by default the sample clinic's.

    Settings come from `config`, or else from `voicerag.toml` in `kb` if there is one.
    """

    def __init__(self, kb: str | Path | None = None, config: str | Path | None = None) -> None:
        folder = SAMPLE_KB if kb is None else Path(kb)
        settings = load_settings(folder, None if config is None else Path(config))
        self._engine = Engine(folder, settings)

    def conversation(self) -> Conversation:
        """Start a conversation that remembers nothing of any other."""
        return Conversation(self._engine.dialog())

    def replay(
        self, path: str | Path, *, day: date | None = None, keep_requests: bool = False
    ) -> Iterator[Turn]:
        """Play a recorded call as one conversation, yielding each turn as it ends.

        "Today" is `day`, or else the date in the file's name or metadata, if there is one.
        """
        # Typed use need not load the audio libraries.
        from voicerag.audio.files import open_audio
        from voicerag.transports.call_time import moment_of, time_of_call, wall_clock
        from voicerag.transports.file import as_replayed, play

        zone = self._engine.settings.timezone
        with open_audio(Path(path)) as file:
            when = day or time_of_call(str(Path(path).absolute()), file.tags, zone).when
            now = moment_of(when, zone) if when else wall_clock(zone)
            caller = Caller(clock=lambda: now, leaves_requests=keep_requests)
            for turn in filter(None, play(self._engine, file, caller=caller)):
                yield as_replayed(turn, file.name, when, has_request=keep_requests)
