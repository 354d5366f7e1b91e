"""The settings, the documents and all that is derived from them, as one value."""

from dataclasses import dataclass

from voicerag.dialog import lines
from voicerag.dialog.desk import Desk
from voicerag.dialog.expectations import Expectations
from voicerag.dialog.own_answers import OwnAnswers
from voicerag.dialog.questions import Questions
from voicerag.dialog.router import Router
from voicerag.documents.folder import Folder
from voicerag.index.calendar import Calendar
from voicerag.index.index import Index, build_index
from voicerag.models.store import cache_folder
from voicerag.settings import Settings
from voicerag.shared_models import Models
from voicerag.understanding.phrase_cache import PhraseCache


@dataclass(frozen=True)
class Snapshot:
    """A reload swaps in a new one, and a turn sees only one."""

    settings: Settings
    folder: Folder
    index: Index
    router: Router
    questions: Questions
    expectations: Expectations
    desk: Desk

    def stock_replies(self) -> list[str]:
        """Replies that are known in advance, the most pressing first."""
        settings = self.settings
        replies = [
            *self.router.emergency_replies(),
            self.questions.refusal,
            *lines.stock_lines(settings),
            *self.desk.stock_lines(),
            *(lines.detail(name, given) for name, given in settings.about if given),
            *(answer.reply for answer in settings.answers),
            *(parameter.question for task in settings.tasks for parameter in task.parameters),
            *(task.taken for task in self.router.tasks.values()),
        ]
        return list(dict.fromkeys(filter(None, replies)))


def build_snapshot(
    settings: Settings, folder: Folder, models: Models, earlier: Snapshot | None = None
) -> Snapshot:
    """`earlier` only saves work: the result is the same without it."""
    cache, embedder = cache_folder(settings.models), models.embedder
    index = earlier.index if earlier else None
    has_same_documents = earlier is not None and earlier.folder.documents == folder.documents
    if not (index and has_same_documents and index.places.country == settings.country):
        index = build_index(folder.documents, embedder, cache, settings.country, index)
    phrases = PhraseCache(embedder, cache)
    router = Router(settings, models, phrases)
    return Snapshot(
        settings,
        folder,
        index,
        router,
        Questions(settings, index, models, OwnAnswers(settings, models, phrases)),
        Expectations(settings.name, index, embedder),
        Desk(settings, router.task_turns, Calendar(settings, index).is_open),
    )
