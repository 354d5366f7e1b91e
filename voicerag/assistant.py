"""The Python API."""

from collections.abc import Iterator
from pathlib import Path

from voicerag.bundled import SAMPLE_KB
from voicerag.dialog.conversation import Dialog
from voicerag.engine import Engine
from voicerag.settings.load import load_settings
from voicerag.turn import Turn

__all__ = ["Assistant", "Conversation", "Turn"]


class Conversation:
    """One caller's turns, so that a follow-up knows what came before. Made by `Assistant`."""

    def __init__(self, dialog: Dialog) -> None:
        self._dialog = dialog

    def ask(self, text: str) -> Turn:
        """Reply to one typed turn; raises `VoiceragError` if it is empty or too long."""
        return self._dialog.ask(text)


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

    def replay(self, path: str | Path) -> Iterator[Turn]:
        """Play a recorded call as one conversation, yielding each turn as it ends."""
        from voicerag.transports.file import replay  # Typed use need not load the audio libraries.

        return replay(self._engine, Path(path))
