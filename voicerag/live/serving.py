"""The engine as `listen`, `kiosk` and `serve` run it."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from voicerag.engine import Engine
from voicerag.settings import Settings
from voicerag.storage.journal import open_journal


@contextmanager
def serving(
    kb: Path, settings: Settings, journal_path: Path | None, config: Path | None = None
) -> Iterator[Engine]:
    """An engine that keeps a journal, delivers requests and follows changes.

    `config` is the file that the settings came from, unless that is the folder's own.
    """
    with ExitStack() as stack:
        journal = open_journal(journal_path, kb, settings, by_default=True)
        if journal:
            stack.enter_context(closing(journal))
        engine = Engine(kb, settings, config=config, journal=journal, deliver=True)
        stack.enter_context(engine)
        stack.callback(engine.stop_delivering)
        engine.warm_up()
        # Loading a model holds the GIL, which in the middle of a call would stop all audio.
        engine.models.recogniser.stream(partials=True).close()
        stack.enter_context(engine.reloader.watching())
        yield engine
