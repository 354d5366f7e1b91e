"""Choosing the evidence, or refusing, or asking back."""

from dataclasses import dataclass, replace
from datetime import date
from functools import partial

from voicerag.answer.records import Evidence
from voicerag.answer.select.ambiguity import places_to_choose_from
from voicerag.answer.select.closures import closure_on, may_be_overridden
from voicerag.answer.select.confidence import WEIGHTS
from voicerag.answer.select.contenders import Contender, screen
from voicerag.answer.select.judging import judged, plainly_answered
from voicerag.answer.select.question import Question
from voicerag.budget import Budget
from voicerag.inference.interfaces import Embedder, Judge
from voicerag.knowledge.index import Fact, Index
from voicerag.knowledge.search import Hit, search
from voicerag.settings import Settings
from voicerag.turn import Candidate, Citation

_RETRIEVED = 12
_RECORDED = 4


@dataclass(frozen=True)
class Selection:
    """Evidence, or options to ask back about, or neither and the reason.

    `rest` is what may be said next, a part at a time; it is offered if `is_unfinished`.
    `notice` sets other hours on a date that the caller may have meant.
    """

    similarity: float | None = None
    confidence: float | None = None
    candidates: tuple[Candidate, ...] = ()
    evidence: Evidence | None = None
    rest: tuple[str, ...] = ()
    is_unfinished: bool = False
    must_be_read: bool = False
    options: tuple[str, ...] = ()
    reason: str | None = None
    notice: tuple[date, Citation] | None = None


@dataclass(frozen=True)
class Selector:
    index: Index
    settings: Settings
    embedder: Embedder
    judge: Judge
    checker: Judge | None = None

    def retrieve(self, question: Question) -> list[Hit]:
        hybrid = self.settings.retrieval.hybrid
        return search(self.index, question.wordings, self.embedder, count=_RETRIEVED, hybrid=hybrid)

    def select(self, question: Question, budget: Budget) -> Selection:
        with budget.stage("retrieve"):
            hits = self.retrieve(question)
        found = Selection(round(max((hit.similarity for hit in hits), default=0), 3))
        if not hits or (found.similarity or 0) < self.settings.retrieval.min_similarity:
            nearest = (Contender(hit, tuple(hit.passage.span), {}) for hit in hits[:1])
            shown = tuple(contender.as_candidate() for contender in nearest)
            return replace(found, candidates=shown, reason="no passage is near the question")
        with budget.stage("select"):
            contenders, excluded = screen(question, hits, self.index)
            weighed = self._weighed(question, contenders, budget)
            ranked = weighed + contenders[len(weighed) :]
            shown = (*(each.as_candidate() for each in ranked[:_RECORDED]), *excluded[:_RECORDED])
            return self._decide(question, ranked, replace(found, candidates=shown))

    def _weighed(
        self, question: Question, contenders: list[Contender], budget: Budget
    ) -> list[Contender]:
        if contenders and self.checker and self.checker is not self.judge:
            plain = plainly_answered(question, contenders[0], self.checker)
            if plain and (plain.confidence or 0) >= self.settings.retrieval.min_confidence:
                return [plain]
        weights = WEIGHTS[self.settings.models.judge]
        return judged(question, contenders, self.judge, weights, budget)

    def _decide(self, question: Question, ranked: list[Contender], found: Selection) -> Selection:
        day, index = question.day, self.index
        notice_on = partial(closure_on, asked=question.scope, index=index, name=self.settings.name)
        asks_of_holiday = question.is_about_hours and question.scope.holidays
        if day and asks_of_holiday and (closure := notice_on(day)):
            return _closed(found, closure, question)
        if not ranked or not (excerpt := ranked[0].excerpt) or not excerpt.text:
            return replace(found, reason="no passage is about the day or place asked for")
        best = ranked[0]
        found = replace(found, confidence=round(best.confidence or 0, 3))
        if (best.confidence or 0) < self.settings.retrieval.min_confidence:
            return replace(found, reason="no passage answers the question surely enough")
        days = (day,) if day else question.possible_days
        for each in days if may_be_overridden(best.fact, index) else ():
            closure = notice_on(each, about=f"{question.text} {best.fact.text}")
            if closure and day:
                return _closed(found, closure, question)
            if closure and not found.notice and closure.sentence not in excerpt.text:
                notice = Citation(closure.passage.source, closure.text)
                found = replace(found, notice=(each, notice))
        if options := places_to_choose_from(question, best, ranked, index.places):
            return replace(found, options=options, reason="several passages answer differently")
        passage = best.hit.passage
        return replace(
            found,
            evidence=Evidence(excerpt.text, passage.source, passage.headings, excerpt.is_row),
            rest=excerpt.rest,
            is_unfinished=excerpt.is_unfinished,
            must_be_read=excerpt.is_timetable or bool(found.notice),
        )


def _closed(found: Selection, closure: Fact, question: Question) -> Selection:
    source = closure.passage.source
    return replace(
        found,
        evidence=Evidence(closure.text, source, closure.passage.headings),
        candidates=(
            Candidate(source, closure.text, found.similarity or 0, None),
            *found.candidates,
        ),
        must_be_read=True,
        reason=f"other hours apply on {question.day}",
    )
