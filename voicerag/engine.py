"""What all the conversations about one knowledge folder share."""

import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from copy import copy
from datetime import date, datetime, time
from pathlib import Path

from voicerag.dialog import lines
from voicerag.dialog.caller import NOT_ON_PHONE, Caller
from voicerag.dialog.conversation import Dialog, Snapshot
from voicerag.dialog.desk import Desk
from voicerag.dialog.expectations import Expectations
from voicerag.dialog.own_answers import OwnAnswers
from voicerag.dialog.questions import Questions
from voicerag.dialog.router import Router
from voicerag.documents.folder import Folder, read_folder
from voicerag.documents.watcher import Watcher
from voicerag.index.calendar import Calendar
from voicerag.index.index import Index, build_index
from voicerag.inference.interfaces import ReadingPrompt
from voicerag.models.store import cache_folder
from voicerag.settings import Settings
from voicerag.settings.watcher import SettingsWatcher
from voicerag.shared_models import Models
from voicerag.storage.delivery import RequestDeliverer
from voicerag.storage.journal import Journal
from voicerag.storage.requests import Request, open_requests
from voicerag.understanding.phrase_cache import PhraseCache

log = logging.getLogger(__name__)


class Engine(AbstractContextManager["Engine"]):
    """Without `keep_requests`, as when scoring, confirmed requests are dropped unless delivered.

    Whoever opened the journal closes it. With `folder`, the documents are not read from `kb`.
    With `today`, it is noon on that day.
    """

    def __init__(
        self,
        kb: Path,
        settings: Settings,
        *,
        models: Models | None = None,
        today: Callable[[], date] | None = None,
        journal: Journal | None = None,
        deliver: bool = False,
        keep_requests: bool = True,
        folder: Folder | None = None,
    ) -> None:
        self.journal, self._kb = journal, kb
        self.models, self._cache = models or Models(settings), cache_folder(settings.models)
        self._clock: Callable[[], datetime] = (
            (lambda: datetime.combine(today(), time(12))) if today else self._wall_clock
        )
        self._take: Callable[[Request], None] = self._store
        self._reloading = threading.Lock()
        self._folder = folder or read_documents(kb, settings)
        self._put_in_service(settings, self._folder)
        self.requests = store = open_requests(kb, settings)
        self._keeps_requests = keep_requests or deliver
        self._deliverer = RequestDeliverer(store, settings.requests, kb) if deliver else None

    @property
    def settings(self) -> Settings:
        return self._current.settings

    def dialog(self, caller: Caller = NOT_ON_PHONE) -> Dialog:
        """Close it when the caller has gone, or a message that they had begun is lost."""
        return Dialog(lambda: self._current, self._take, self.journal, caller)

    def for_replay(
        self, now: Callable[[], datetime], take_request: Callable[[Request], None] | None
    ) -> "Engine":
        """The same models and index on another clock. `take_request` gets what is confirmed."""
        engine = copy(self)
        engine._clock, engine._take = now, take_request or self._take
        engine._put_in_service(self.settings, self._folder, self.index)
        return engine

    @contextmanager
    def watching(self, config: Path | None = None) -> Iterator[None]:
        """Follow changes to the documents and settings, without interrupting any conversation."""
        with (
            Watcher(
                self._kb,
                self._folder,
                self._load_documents,
                exclude=lambda: self.settings.documents.exclude,
                country=lambda: self.settings.country,
            ),
            SettingsWatcher(self._kb, config, self.settings, self._load_settings),
        ):
            yield

    def stock_replies(self) -> list[str]:
        """Replies that are known in advance, the most pressing first."""
        settings = self.settings
        replies = [
            *self._current.router.emergency_replies(),
            self._current.questions.refusal,
            *lines.stock_lines(settings),
            *self._current.desk.stock_lines(),
            *(lines.detail(name, given) for name, given in settings.about if given),
            *(answer.reply for answer in settings.answers),
            *(parameter.question for task in settings.tasks for parameter in task.parameters),
            *(task.taken for task in self._current.router.tasks.values()),
        ]
        return list(dict.fromkeys(filter(None, replies)))

    def warm_up(self) -> None:
        """Load the weights that would otherwise delay the first turns."""
        with ThreadPoolExecutor(thread_name_prefix="warm-up") as pool:
            judge = pool.submit(self.models.judge.read, ReadingPrompt("Ready", ("Yes.",), "Ready?"))
            wording = pool.submit(self._current.questions.warm_up)
            self._current.expectations.prompt_after("Ready?")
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

    def _load_documents(self, folder: Folder) -> None:
        _log_warnings(folder)
        with self._reloading:
            self._put_in_service(self.settings, folder)

    def _load_settings(self, settings: Settings) -> None:
        with self._reloading:
            is_index_sound = settings.country == self.settings.country
            self._put_in_service(settings, self._folder, self.index if is_index_sound else None)

    def _put_in_service(
        self, settings: Settings, folder: Folder, index: Index | None = None
    ) -> None:
        """All is built before anything is swapped, so a failure leaves what was there."""
        models = self.models.under(settings)
        index = index or build_index(
            folder.documents, models.embedder, self._cache, settings.country
        )
        phrases = PhraseCache(models.embedder, self._cache)
        router = Router(settings, models, phrases, self._today)
        own = OwnAnswers(settings, models, phrases, self._now)
        questions = Questions(settings, index, models, self._today, own)
        expectations = Expectations(settings.name, index, models.embedder)
        calendar = Calendar(settings, index)
        desk = Desk(settings, router.task_turns, lambda: calendar.is_open(self._now()))
        self.models, self._folder, self.index = models, folder, index
        self._current = Snapshot(settings, router, questions, expectations, desk)

    def _wall_clock(self) -> datetime:
        return datetime.now(self.settings.timezone).replace(tzinfo=None)

    def _now(self) -> datetime:
        return self._clock()

    def _today(self) -> date:
        return self._now().date()

    def _store(self, request: Request) -> None:
        if self._keeps_requests:
            self.requests.add(request, deliver=self._deliverer is not None)
        if self._deliverer:
            self._deliverer.wake()


def read_documents(kb: Path, settings: Settings) -> Folder:
    cache = cache_folder(settings.models)
    folder = read_folder(kb, cache, settings.documents.exclude, settings.country)
    _log_warnings(folder)
    return folder


def _log_warnings(folder: Folder) -> None:
    for warning in folder.warnings():
        log.warning("%s", warning)
