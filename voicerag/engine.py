"""What all the conversations about one knowledge folder share."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from datetime import date, datetime
from pathlib import Path

from voicerag.dialog import lines
from voicerag.dialog.conversation import Dialog
from voicerag.dialog.questions import Questions
from voicerag.dialog.router import Router
from voicerag.knowledge.folder import Folder, read_folder
from voicerag.knowledge.index import build_index
from voicerag.knowledge.watcher import Watcher
from voicerag.models.store import cache_folder
from voicerag.routing.phrase_cache import PhraseCache
from voicerag.routing.smalltalk import Kind
from voicerag.settings import Settings
from voicerag.shared_models import Models, unused_roles
from voicerag.storage.delivery import RequestDeliverer
from voicerag.storage.journal import Journal
from voicerag.storage.requests import Request, RequestStore, requests_path
from voicerag.tasks.lines import taken

log = logging.getLogger(__name__)


class Engine(AbstractContextManager["Engine"]):
    """Without `keep_requests`, as when scoring, confirmed requests are dropped unless delivered.

    Whoever opened the journal closes it.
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
    ) -> None:
        self.settings, self.journal, self._kb = settings, journal, kb
        self.models, self._cache = models or Models(settings), cache_folder(settings.models)
        self._today = today or (lambda: datetime.now(settings.timezone).date())
        self._load_documents(read_folder(kb, self._cache))
        phrases = PhraseCache(self.models.embedder, self._cache)
        self._router = Router(settings, self.models, phrases, self._today)
        self._requests = store = RequestStore(requests_path(settings.requests, kb), kb)
        self._keeps_requests = keep_requests or deliver
        delivers = deliver and settings.requests.command
        self._deliverer = RequestDeliverer(store, settings.requests, kb) if delivers else None

    def dialog(self) -> Dialog:
        return Dialog(self.settings, self._router, lambda: self.questions, self._take, self.journal)

    def watching(self) -> AbstractContextManager[object]:
        """Follow changes to the documents, without interrupting any conversation."""
        return Watcher(self._kb, self._folder, self._load_documents)

    def stock_replies(self) -> list[str]:
        """Replies that are known in advance, the most pressing first."""
        settings = self.settings
        replies = [
            settings.safety.reply,
            self.questions.refusal,
            *(lines.small_talk(kind, settings) for kind in Kind),
            settings.handoff.reply,
            *(parameter.question for task in settings.tasks for parameter in task.parameters),
            *(taken(task.label) for task in self._router.tasks.values()),
            lines.cannot_do(settings) if settings.tasks else "",
        ]
        return list(dict.fromkeys(filter(None, replies)))

    def warm_up(self) -> None:
        """Load the weights that would otherwise delay the first turns."""
        with ThreadPoolExecutor(thread_name_prefix="warm-up") as pool:
            judge = pool.submit(self.models.judge.log_odds, ["Ready?"])
            wording = pool.submit(self.questions.warm_up)
            if "checker" not in unused_roles(self.settings):
                self.models.checker.log_odds(["Ready?"])
            judge.result()
            wording.result()

    def close(self) -> None:
        if self._deliverer:
            self._deliverer.close()

    def __exit__(self, *_: object) -> None:
        self.close()

    def _load_documents(self, folder: Folder) -> None:
        for skipped in folder.skipped:
            log.warning("Skipped %s: %s", skipped.path, skipped.reason)
        self.index = build_index(folder.documents, self.models.embedder, self._cache)
        self._folder = folder
        self.questions = Questions(self.settings, self.index, self.models, self._today)

    def _take(self, request: Request) -> None:
        if self._keeps_requests:
            self._requests.add(request, deliver=self._deliverer is not None)
        if self._deliverer:
            self._deliverer.wake()
