"""Searching by the caller's words and by the call so far, and ranking what either finds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from voicerag.answer.select.alternatives import is_in_band
from voicerag.answer.select.contenders import Contender
from voicerag.answer.select.question import Question
from voicerag.index.index import Index
from voicerag.index.search import Hit, Search
from voicerag.inference.interfaces import Embedder
from voicerag.inference.selection_heads import Signals, chance, log_odds
from voicerag.text.words import content_stems

_RETRIEVED = 16
# What the search in the call weighs beside the question, which has weight 1. The latest is first.
_EARLIER_WEIGHTS, _LAST_ANSWER_WEIGHT = (0.35, 0.2, 0.1), 0.3
# Any two questions on one subject reach this cosine.
_UNRELATED_QUESTIONS = 0.5


@dataclass(frozen=True, eq=False)
class Retrieval:
    question: Question
    own: Search
    in_call: Search

    @classmethod
    def of(cls, question: Question, index: Index, embedder: Embedder, *, hybrid: bool) -> Self:
        wordings = dict(question.wordings)
        for text, weight in zip(reversed(question.earlier), _EARLIER_WEIGHTS, strict=False):
            wordings.setdefault(text, weight)
        if question.last_answer:
            wordings.setdefault(question.last_answer.text, _LAST_ANSWER_WEIGHT)
        vectors, count = embedder.embed(list(wordings)), len(question.wordings)
        own = Search.of(index, question.wordings, vectors[:count], hybrid=hybrid)
        has_call = len(wordings) > count
        in_call = Search.of(index, wordings, vectors, hybrid=hybrid) if has_call else own
        return cls(question, own, in_call)

    @property
    def leaning_signals(self) -> Signals:
        text = self.question.text
        return {
            "meaning": self.own.question,
            "length": math.log1p(len(text.split())),
            "content": math.sqrt(len(self.question.stems)),
            "is_asked": text.endswith("?"),
            "nearness": float(self.own.scores.max()),
        }

    def leaning(self, weights: Signals) -> float:
        """The chance that the question cannot be understood without the call."""
        return chance(self.leaning_signals, weights) if self.question.earlier else 0

    def hits(self) -> list[Hit]:
        rows = dict.fromkeys((*self.own.best_rows(_RETRIEVED), *self.in_call.best_rows(_RETRIEVED)))
        return [self.own.hit(row) for row in rows]

    def similarity(self, hits: Sequence[Hit], *, leans: bool) -> float:
        """The nearest passage's cosine: to the question, or to the call if that is leaned on."""
        in_call = float(self.in_call.best_fact.max()) if leans else -1
        return max(in_call, *(hit.similarity for hit in hits))

    def with_signals(self, contenders: Sequence[Contender], leaning: float) -> list[Contender]:
        best_of_page: dict[str, float] = {}
        for hit in (each.hit for each in contenders):
            source, score = hit.passage.source, float(self.in_call.scores[hit.row])
            best_of_page[source] = max(score, best_of_page.get(source, score))
        return [
            replace(each, signals=self._signals(each.hit, leaning, best_of_page))
            for each in contenders
        ]

    def _signals(
        self, hit: Hit, leaning: float, best_of_page: dict[str, float]
    ) -> dict[str, float]:
        passage, question, last = hit.passage, self.question, self.question.last_answer
        is_same_page = bool(last and last.source == passage.source)
        is_same_section = bool(last and is_same_page and last.headings == passage.headings)
        in_heading = question.stems.intersection(content_stems(passage.headings[-1]))
        return {
            "score": hit.score,
            "best_fact": float(self.own.best_fact[hit.row]),
            "keywords": float(self.own.keywords[hit.row]),
            "faq_match": max(hit.faq_cosine - _UNRELATED_QUESTIONS, 0),
            "in_heading": len(in_heading) / (1 + len(question.stems)),
            "best_of_page": best_of_page[passage.source],
            "leaning": leaning,
            "leaning_score": leaning * hit.score,
            "leaning_gain": leaning * (float(self.in_call.scores[hit.row]) - hit.score),
            "leaning_same_page": leaning * is_same_page,
            "leaning_same_section": leaning * is_same_section,
            "same_section": is_same_section,
            "is_post": hit.dating.is_post,
            "is_off_menu": hit.dating.is_off_menu,
            "age": math.log1p(hit.dating.days_old(question.today) / 365),
            "in_band": any(is_in_band(question, hit.facts[at]) for at in passage.span),
            "is_outline": passage.is_outline,
            "is_faq": bool(passage.question),
            "opens_section": not passage.span.start,
            "has_figure": any(map(str.isdigit, passage.text)),
            "length": math.log1p(passage.length(passage.span)),
        }


def ranked(contenders: Sequence[Contender], weights: Signals) -> list[Contender]:
    """The likeliest first, each with the log of its chance, were one of them right."""
    scores = np.array([log_odds(each.signals, weights) for each in contenders])
    shares = scores - np.logaddexp.reduce(scores)
    return [
        replace(each := contenders[at], signals={**each.signals, "log_share": float(shares[at])})
        for at in np.argsort(-scores, kind="stable")
    ]
