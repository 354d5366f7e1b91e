"""What callers have asked lately, and which of it the taught answers catch."""

import math
import time
from collections.abc import Sequence

import numpy as np

from voicerag.budget import Budget, Job, Priority
from voicerag.engine import Engine
from voicerag.inference.interfaces import Vectors
from voicerag.operations.review.grouping import Unanswered, unanswered
from voicerag.operations.review.records import Record, as_asked, is_unanswered, questions_in
from voicerag.settings.own_answers import PinnedAnswer
from voicerag.storage.journal import latest_records
from voicerag.understanding.phrase_cache import PhraseCache
from voicerag.understanding.pinned import Listed, PinnedMatcher
from voicerag.understanding.utterance import gist

_TURNS = 500
# Each may cost a pass of the judge.
_NEAREST_TRIED = 12
_GROUPING_S = 0.3


class Recent:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._vectors = dict[str, Vectors]()

    def unanswered(self) -> tuple[list[Unanswered], bool]:
        """Each group without the wordings that have been taught since, until none is left.

        It is False if time ran out, so that some wordings stand alone. The next call goes on.
        """
        taught, today = Listed(self._engine.settings.answers), self._engine.today()
        questions, until_s = self._questions(), time.monotonic() + _GROUPING_S
        groups = unanswered(
            questions,
            lambda texts: self._embed(texts, until_s),
            lambda each: is_unanswered(each) and not taught.answer_to(today, gist(as_asked(each))),
        )
        return groups, all(group.question in self._vectors for group in groups)

    def taken_over(self, answer: PinnedAnswer, kept: Sequence[PinnedAnswer]) -> list[Record]:
        """The last turn of each question that `answer` would get, among the answers `kept`."""
        turns = list({gist(as_asked(each)): each for each in self._questions()}.values())
        if not turns:
            return []
        alike = self._embed([as_asked(each) for each in turns]) @ self._embed(answer.questions).T
        nearest = [turns[at] for at in np.argsort(-alike.max(axis=1))[:_NEAREST_TRIED]]
        models, places = self._engine.models, self._engine.index.places
        matcher = PinnedMatcher([*kept, answer], PhraseCache(models.embedder), models)
        return [
            each
            for each in nearest
            if matcher.match(
                as_asked(each),
                None,
                places,
                self._engine.today(),
                Budget(job=Job(Priority.BACKGROUND)),
            )
            == answer
        ]

    def _questions(self) -> list[Record]:
        questions = questions_in(latest_records(self._engine.journal, _TURNS))
        lately = set(map(as_asked, questions))
        self._vectors = {text: row for text, row in self._vectors.copy().items() if text in lately}
        return questions

    def _embed(self, texts: Sequence[str], until_s: float = math.inf) -> Vectors:
        """One text always gets its vector. Those left at `until_s` get zeros, and so match none."""
        known = self._vectors
        for text in (each for each in texts if each not in known):
            known[text] = self._engine.models.embedder.embed([text])
            if time.monotonic() > until_s:
                break
        return np.vstack([known.get(text, 0 * known[texts[0]]) for text in texts])
