"""What all the conversations about one knowledge folder share."""

import logging
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Self

from voicerag.dialog import lines
from voicerag.dialog.conversation import Dialog
from voicerag.dialog.questions import Questions
from voicerag.dialog.router import Router
from voicerag.inference.embedder import load_embedder
from voicerag.inference.judge import load_checker, load_judge
from voicerag.inference.llm import load_llm
from voicerag.knowledge.folder import Folder, read_folder
from voicerag.knowledge.index import build_index
from voicerag.knowledge.watcher import Watcher
from voicerag.models.store import cache_folder
from voicerag.routing.phrasebook import Phrasebook
from voicerag.routing.smalltalk import Kind
from voicerag.settings import Settings
from voicerag.storage.delivery import Courier
from voicerag.storage.journal import Journal
from voicerag.storage.requests import Request, RequestStore, requests_path

log = logging.getLogger(__name__)


class Engine:
    """Without `keep_requests`, as when scoring, confirmed requests are dropped unless delivered.

    Whoever opened the journal closes it.
    """

    def __init__(
        self,
        kb: Path,
        settings: Settings,
        *,
        journal: Journal | None = None,
        deliver: bool = False,
        keep_requests: bool = True,
    ) -> None:
        self.settings, self.journal, self._kb = settings, journal, kb
        models = settings.models
        folder = read_folder(kb, cache_folder(models))
        self._checker = partial(load_checker, models)
        phrasebook = Phrasebook(load_embedder(models), cache_folder(models))
        self._router = Router(settings, phrasebook, self._checker, partial(load_llm, models))
        self._build_index(folder)
        self.questions = Questions(settings, self.index)
        self._requests = RequestStore(requests_path(settings.requests, kb), kb)
        self._keeps_requests = keep_requests or deliver
        delivers = deliver and settings.requests.command
        self._courier = Courier(self._requests, settings.requests, kb) if delivers else None

    def dialog(self) -> Dialog:
        return Dialog(self.settings, self._router, lambda: self.questions, self._take, self.journal)

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Follow changes to the documents, without interrupting any conversation."""
        with Watcher(self._kb, self._folder, self._reload):
            yield

    def stock_replies(self) -> list[str]:
        """Replies that are known in advance, the most pressing first."""
        settings = self.settings
        replies = [
            settings.safety.reply,
            self.questions.refusal,
            *(lines.small_talk(kind, settings) for kind in Kind),
            settings.handoff.reply,
            *(parameter.question for task in settings.tasks for parameter in task.parameters),
            *(lines.taken(task.label) for task in self._router.tasks),
            lines.cannot_do(settings) if settings.tasks else "",
        ]
        return list(dict.fromkeys(filter(None, replies)))

    def warm_up(self) -> None:
        """Load the models that an ordinary turn needs."""
        with ThreadPoolExecutor(thread_name_prefix="warm-up") as pool:
            judge = pool.submit(load_judge, self.settings.models)
            wording = pool.submit(self.questions.warm_up)
            self._checker()
            self._router.warm_up()
            judge.result()
            wording.result()

    def close(self) -> None:
        if self._courier:
            self._courier.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _build_index(self, folder: Folder) -> None:
        models = self.settings.models
        for skipped in folder.skipped:
            log.warning("Skipped %s: %s", skipped.path, skipped.reason)
        self.index = build_index(folder.documents, load_embedder(models), cache_folder(models))
        self._folder, self.skipped = folder, folder.skipped

    def _reload(self, folder: Folder) -> None:
        self._build_index(folder)
        self.questions = self.questions.with_index(self.index)

    def _take(self, request: Request) -> None:
        if self._keeps_requests:
            self._requests.add(request, deliver=self._courier is not None)
        if self._courier:
            self._courier.wake()
