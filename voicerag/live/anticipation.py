"""Work on what the caller has said so far, so that less is left when they stop."""

from concurrent.futures import Future
from functools import partial

from voicerag.budget import Budget, Job, Priority
from voicerag.dialog.conversation import Dialog
from voicerag.inference.model_queue import is_outranked
from voicerag.live.workers import Worker
from voicerag.speech.background import log_failure
from voicerag.speech.synthesis import Voice
from voicerag.text.words import content_words


class Anticipation:
    """It only fills caches, so a wrong guess changes no reply, and any turn may cut it short."""

    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._text = ""
        self._work: Future[None] | None = None

    def follow(self, text: str, dialog: Dialog, voice: Voice | None) -> None:
        """A text that comes while work is under way is taken up by a later call."""
        is_busy = self._work is not None and not self._work.done()
        if text == self._text or is_busy or not content_words(text):
            return
        self._text = text
        self._work = self._worker.submit(partial(self._prepare, text, dialog, voice))
        self._work.add_done_callback(log_failure)

    def cancel(self) -> None:
        self._text = ""

    def _prepare(self, text: str, dialog: Dialog, voice: Voice | None) -> None:
        job = Job(Priority.BACKGROUND)
        budget = Budget(cancelled=lambda: self._text != text or is_outranked(job), job=job)
        with budget.stage("anticipation"):
            for spoken in dialog.anticipate(text, budget):
                budget.raise_if_cancelled()
                if voice:
                    next(voice.captioned_clauses(spoken, dialog.prosody, budget), None)
