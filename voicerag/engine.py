"""What all the conversations about one knowledge folder share."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from datetime import date, datetime
from functools import cached_property
from pathlib import Path

from voicerag.dialog.caller import NOT_ON_PHONE, Caller, Clock
from voicerag.dialog.conversation import Dialog
from voicerag.dialog.snapshot import build_snapshot
from voicerag.documents.folder import Folder, read_folder
from voicerag.index.index import Index
from voicerag.inference.interfaces import ReadingPrompt
from voicerag.models.store import cache_folder
from voicerag.reloader import Reloader
from voicerag.settings import Settings
from voicerag.settings.load import FILE_NAME
from voicerag.shared_models import Models
from voicerag.storage.delivery import RequestDeliverer
from voicerag.storage.journal import Journal
from voicerag.storage.requests import Request, open_requests


class Engine(AbstractContextManager["Engine"]):
    """Without `keep_requests`, as when scoring, confirmed requests are dropped unless delivered.

    Whoever opened the journal closes it. `config` is the file that the settings came from, unless
    that is the folder's own. With `folder`, the documents are not read from `kb`. `clock` stands
    in for the wall clock, and `take_request` for the request store.
    """

    def __init__(
        self,
        kb: Path,
        settings: Settings,
        *,
        config: Path | None = None,
        models: Models | None = None,
        clock: Clock | None = None,
        journal: Journal | None = None,
        deliver: bool = False,
        keep_requests: bool = True,
        take_request: Callable[[Request], None] | None = None,
        folder: Folder | None = None,
    ) -> None:
        self.kb, self.settings_path, self.journal = kb, config or kb / FILE_NAME, journal
        self.models, self._clock = models or Models(settings), clock
        self.snapshot = build_snapshot(
            settings, folder or read_documents(kb, settings), self.models
        )
        self.requests = store = open_requests(kb, settings)
        self._take = take_request or (self._store if keep_requests or deliver else _drop)
        self._deliverer = RequestDeliverer(store, settings.requests, kb) if deliver else None

    @property
    def settings(self) -> Settings:
        return self.snapshot.settings

    @property
    def index(self) -> Index:
        return self.snapshot.index

    @cached_property
    def reloader(self) -> Reloader:
        return Reloader(self.kb, self.settings_path, lambda: self.snapshot, self._swap)

    def dialog(self, caller: Caller = NOT_ON_PHONE) -> Dialog:
        """Close it when the caller has gone, or a message that they had begun is lost."""
        take = self._take if caller.leaves_requests else _drop
        return Dialog(
            lambda: self.snapshot, take, self.journal, caller, caller.clock or self._clock
        )

    def trial(self) -> Dialog:
        """A conversation that leaves no record and no request."""
        return Dialog(lambda: self.snapshot, _drop, None, clock=self._clock)

    def today(self) -> date:
        return (self._clock() if self._clock else datetime.now(self.settings.timezone)).date()

    def stock_replies(self) -> list[str]:
        return self.snapshot.stock_replies()

    def warm_up(self) -> None:
        """Load the weights that would otherwise delay the first turns."""
        with ThreadPoolExecutor(thread_name_prefix="warm-up") as pool:
            judge = pool.submit(self.models.judge.read, ReadingPrompt("Ready", ("Yes.",), "Ready?"))
            wording = pool.submit(self.snapshot.questions.warm_up)
            self.snapshot.expectations.warm_up()
            judge.result()
            wording.result()

    def stop_delivering(self) -> None:
        """Within seconds, where `close` would wait for every request to be tried."""
        if self._deliverer:
            self._deliverer.stop()

    def close(self) -> None:
        if self._deliverer:
            self._deliverer.close()

    def __exit__(self, *_: object) -> None:
        self.close()

    def _swap(self, settings: Settings, folder: Folder) -> None:
        """All is built before anything is swapped, so a failure leaves what was there."""
        snapshot = build_snapshot(settings, folder, self.models, self.snapshot)
        snapshot.expectations.warm_up()
        self.snapshot = snapshot

    def _store(self, request: Request) -> None:
        self.requests.add(request, deliver=self._deliverer is not None)
        if self._deliverer:
            self._deliverer.wake()


def read_documents(kb: Path, settings: Settings) -> Folder:
    cache = cache_folder(settings.models)
    folder = read_folder(kb, cache, settings.documents.exclude, settings.country)
    folder.log_warnings()
    return folder


def _drop(request: Request) -> None:
    pass
