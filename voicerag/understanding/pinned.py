"""Whether a question is one that the operator has pinned an answer to, in other words."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

import numpy as np

from voicerag.answer.select.scope import Scope
from voicerag.budget import Budget
from voicerag.inference.cosines import cosines
from voicerag.inference.interfaces import Judge
from voicerag.knowledge.places import Places
from voicerag.query.repairs import AUXILIARY
from voicerag.settings.own_answers import PinnedAnswer
from voicerag.understanding.logistic import Guess, yes_or_no
from voicerag.understanding.phrase_cache import PhraseCache
from voicerag.understanding.utterance import Utterance, gist
from voicerag.understanding.weights import PINNED, PINNED_REQUEST

_MIN_COSINE = 0.2
_MOST_CANDIDATES = 2
_CLOSE_BEHIND = 0.1
_ASKS = re.compile(rf"{AUXILIARY}\b")
_ASKS_US = re.compile(r"^(?:can|could|would|will) you (?!tell)|\bpossible for you\b")


class PinnedMatcher:
    """Embeddings find the subject, but only the judge tells a question from its neighbours."""

    def __init__(self, answers: Sequence[PinnedAnswer], cache: PhraseCache, judge: Judge) -> None:
        self._answers, self._embedder, self._judge = answers, cache.embedder, judge
        self._listed = {gist(each): answer for answer in answers for each in answer.questions}
        wordings = [gist(each) for answer in answers for each in answer.questions]
        ends = np.cumsum([len(answer.questions) for answer in answers])
        self._vectors = np.split(cache.vectors(wordings), ends[:-1]) if answers else []

    def listed(self, asked: str) -> PinnedAnswer | None:
        return self._listed.get(gist(asked))

    def match(
        self, asked: str, day: date | None, places: Places, budget: Budget
    ) -> PinnedAnswer | None:
        if listed := self.listed(asked):
            return listed
        for guess in self.guesses(asked, day, places):
            model = PINNED_REQUEST if is_request(guess.meant) else PINNED
            if model.choose([guess], self._judge, budget):
                return guess.meant
        return None

    def guesses(
        self, asked: str, day: date | None, places: Places
    ) -> Iterator[Guess[PinnedAnswer]]:
        if not self._answers:
            return
        (vector,), scope = self._embedder.embed([gist(asked)]), Scope.of_text(asked, places)
        alike = [cosines(vectors, vector) for vectors in self._vectors]
        nearest = np.array([each.max() for each in alike])
        floor = max(_MIN_COSINE, nearest.max() - _CLOSE_BEHIND)
        order = (at for at in (-nearest).argsort(kind="stable") if nearest[at] >= floor)
        in_scope = [at for at in order if _is_in_scope(self._answers[at], scope, day, places)]
        for at in in_scope[:_MOST_CANDIDATES]:
            answer = self._answers[at]
            first, *rest = (answer.questions[row] for row in (-alike[at]).argsort(kind="stable"))
            second = rest[0] if rest else first
            features, prompts = {"cosine": float(nearest[at])}, _prompts(asked, first, second)
            if is_request(answer):
                centre = self._vectors[at].mean(axis=0)
                features = {
                    "cosine_of_centre": float(centre @ vector / np.linalg.norm(centre)),
                    "wants_facts": Utterance(asked).asks_for_facts,
                }
                prompts = {"intends_nearest": prompts["intends_nearest"]}
            yield Guess(answer, features, prompts)


def is_request(answer: PinnedAnswer) -> bool:
    """Requests differ in their dates and names, so the judge seldom calls two of them the same."""
    return all(
        not said.asks_for_facts and (not _ASKS.match(said.gist) or _ASKS_US.search(said.gist))
        for said in map(Utterance, answer.questions)
    )


def _prompts(asked: str, nearest: str, next_nearest: str) -> dict[str, str]:
    same = "Would you say that these questions are the same?"
    questions = {
        "same_as_nearest": f"{nearest}\n{asked}\n{same}",
        "intends_nearest": f'Customer: {asked}\n\nIs the intent of the customer "{nearest}"?',
        "same_as_next": f"{next_nearest}\n{asked}\n{same}",
        "asks_either": f'The customer said: "{asked}". Based on this, can we conclude that the '
        f'customer is asking "{nearest}" or "{next_nearest}"?',
    }
    return {name: yes_or_no(question) for name, question in questions.items()}


def _is_in_scope(answer: PinnedAnswer, asked: Scope, day: date | None, places: Places) -> bool:
    """Models take Saturday for Sunday, and one branch for another."""
    days = asked.days or ({day.weekday()} if day else set())
    return any(
        (not taught.days or (days and days <= taught.days))
        and taught.holidays == asked.holidays
        and taught.places == asked.places
        for taught in (Scope.of_text(question, places) for question in answer.questions)
    )
