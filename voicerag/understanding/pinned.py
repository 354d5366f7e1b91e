"""Whether a question is one that the operator has pinned an answer to, in other words."""

from collections.abc import Sequence
from datetime import date

import numpy as np

from voicerag.budget import Budget
from voicerag.index.facts import Scope
from voicerag.index.places import Places
from voicerag.inference.cosines import cosines
from voicerag.settings.own_answers import PinnedAnswer
from voicerag.shared_models import Models
from voicerag.understanding.decisions import Decision, Guess
from voicerag.understanding.phrase_cache import PhraseCache
from voicerag.understanding.utterance import gist

TAUGHT = Decision("taught")
_MIN_COSINE = 0.2
_MOST_CANDIDATES = 2
_CLOSE_BEHIND = 0.1
_WORDINGS_JUDGED = 2


class Listed:
    """The wordings that were taught, by their gist. An answer that has ended has none."""

    def __init__(self, answers: Sequence[PinnedAnswer]) -> None:
        self._answers = dict[str, list[PinnedAnswer]]()
        for answer in reversed(answers):
            for question in answer.questions:
                self._answers.setdefault(gist(question), []).append(answer)

    def answer_to(self, today: date, *gists: str) -> PinnedAnswer | None:
        found = (answer for each in gists for answer in self._answers.get(each, ()))
        return next((answer for answer in found if answer.holds_on(today)), None)


class PinnedMatcher:
    """Embeddings find the subject, but only the judge tells a question from its neighbours."""

    def __init__(self, answers: Sequence[PinnedAnswer], cache: PhraseCache, models: Models) -> None:
        self._answers, self._embedder, self._judge = answers, cache.embedder, models.judge
        self._heads = models.phrase_heads
        self._listed = Listed(answers)
        wordings = [gist(each) for answer in answers for each in answer.questions]
        ends = np.cumsum([len(answer.questions) for answer in answers])
        self._vectors = np.split(cache.vectors(wordings), ends[:-1]) if answers else []

    def listed(self, asked: str, today: date) -> PinnedAnswer | None:
        return self._listed.answer_to(today, gist(asked))

    def match(
        self, asked: str, day: date | None, places: Places, today: date, budget: Budget
    ) -> PinnedAnswer | None:
        if listed := self.listed(asked, today):
            return listed
        guesses = self.guesses(asked, day, places, today)
        if not guesses or self._is_vague(gist(asked)):
            return None
        return TAUGHT.choose(guesses, self._judge, budget)

    def guesses(
        self, asked: str, day: date | None, places: Places, today: date
    ) -> list[Guess[PinnedAnswer]]:
        if not self._answers:
            return []
        (vector,), scope = self._embedder.embed([gist(asked)]), Scope.of_text(asked, places)
        alike = [cosines(vectors, vector) for vectors in self._vectors]
        holds = [answer.holds_on(today) for answer in self._answers]
        nearest = np.where(holds, [each.max() for each in alike], -1)
        floor = max(_MIN_COSINE, nearest.max() - _CLOSE_BEHIND)
        order = (at for at in (-nearest).argsort(kind="stable") if nearest[at] >= floor)
        in_scope = [at for at in order if _is_in_scope(self._answers[at], scope, day, places)]
        guesses = []
        for at in in_scope[:_MOST_CANDIDATES]:
            answer, rows = self._answers[at], (-alike[at]).argsort(kind="stable")[:_WORDINGS_JUDGED]
            taught = " ".join(f"{gist(answer.questions[row])}?" for row in rows)
            prompt = (taught, f"{gist(asked)}?", "Are these questions the same?")
            guesses.append(Guess(answer, (nearest[at], alike[at][rows].mean()), prompt))
        return guesses

    def _is_vague(self, said: str) -> bool:
        """A bare "how much?" fits every taught price, and only the call so far says which."""
        vectors = self._embedder.embed([said])
        return bool(self._heads.scores("vague", [said], vectors)["vague"][0] > 0)


def _is_in_scope(answer: PinnedAnswer, asked: Scope, day: date | None, places: Places) -> bool:
    """Models take Saturday for Sunday, and one branch for another."""
    days = asked.days or ({day.weekday()} if day else set())
    return any(
        (not taught.days or (days and days <= taught.days))
        and taught.holidays == asked.holidays
        and taught.places == asked.places
        for taught in (Scope.of_text(question, places) for question in answer.questions)
    )
