"""What callers have asked lately, and which of it the taught answers catch."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from voicerag.budget import Budget, Job, Priority
from voicerag.engine import Engine
from voicerag.inference.interfaces import Vectors
from voicerag.operations.review.grouping import Unanswered, unanswered
from voicerag.operations.review.records import Record, is_unanswered, questions_in
from voicerag.settings.own_answers import PinnedAnswer
from voicerag.storage.journal import latest_records
from voicerag.understanding.phrase_cache import PhraseCache
from voicerag.understanding.pinned import Listed, PinnedMatcher
from voicerag.understanding.utterance import gist

_TURNS = 500
# Each may cost a pass of the judge.
_NEAREST_TRIED = 12


class Recent:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        # One at a time, so that no caller waits for a whole batch.
        self._vector = lru_cache(4 * _TURNS)(lambda text: engine.models.embedder.embed([text]))

    def unanswered(self) -> list[Unanswered]:
        """Each group without the wordings that have been taught since, until none is left."""
        taught, today = Listed(self._engine.settings.answers), self._engine.today()
        return unanswered(
            self._questions(),
            self._embed,
            lambda each: is_unanswered(each) and not taught.answer_to(today, gist(_asked(each))),
        )

    def taken_over(self, answer: PinnedAnswer, kept: Sequence[PinnedAnswer]) -> list[Record]:
        """The last turn of each question that `answer` would get, among the answers `kept`."""
        turns = list({gist(_asked(each)): each for each in self._questions()}.values())
        if not turns:
            return []
        alike = self._embed([_asked(each) for each in turns]) @ self._embed(answer.questions).T
        nearest = [turns[at] for at in np.argsort(-alike.max(axis=1))[:_NEAREST_TRIED]]
        models, places = self._engine.models, self._engine.index.places
        matcher = PinnedMatcher([*kept, answer], PhraseCache(models.embedder), models)
        return [
            each
            for each in nearest
            if matcher.match(
                _asked(each),
                None,
                places,
                self._engine.today(),
                Budget(job=Job(Priority.BACKGROUND)),
            )
            == answer
        ]

    def _questions(self) -> list[Record]:
        return questions_in(latest_records(self._engine.journal, _TURNS))

    def _embed(self, texts: Sequence[str]) -> Vectors:
        return np.vstack([self._vector(text) for text in texts])


def _asked(record: Record) -> str:
    return str(record["query"] or record["heard"])
