"""Choosing the evidence, or refusing, or asking back."""

from dataclasses import dataclass, replace
from datetime import date
from functools import partial

from voicerag.answer.records import Evidence
from voicerag.answer.select.ambiguity import at_site_named_earlier, places_to_choose_from
from voicerag.answer.select.contenders import Contender, screen
from voicerag.answer.select.excerpt import joined
from voicerag.answer.select.judging import judged
from voicerag.answer.select.question import Question
from voicerag.answer.select.reading import LEANS
from voicerag.answer.select.retrieval import Retrieval, ranked
from voicerag.answer.select.timeliness import caveat_for, is_current
from voicerag.budget import Budget
from voicerag.index.calendar import Calendar
from voicerag.index.facts import Fact
from voicerag.index.index import Index
from voicerag.inference.interfaces import Embedder, Judge
from voicerag.inference.selection_heads import SelectionHeads
from voicerag.settings import Settings
from voicerag.turn import Candidate, Citation

_RECORDED = 4
# Later in a call the last subject's passages tempt the judge, so more of its answers are offered.
_LATER_MARGIN = 0.2


@dataclass(frozen=True)
class Selection:
    """Evidence, or options to ask back about, or neither and the reason.

    Evidence that `is_doubtful` is offered, and said only if the caller wants it.
    `rest` is what may be said next, a part at a time; it is offered if `is_unfinished`.
    `notice` sets other hours on a date that the caller may have meant.
    `preface` opens the reply, with how old the evidence is or why there is none.
    `rest_prefaces` do the same for the parts of `rest` that need one.
    """

    similarity: float | None = None
    confidence: float | None = None
    candidates: tuple[Candidate, ...] = ()
    evidence: Evidence | None = None
    rest: tuple[str, ...] = ()
    is_unfinished: bool = False
    is_doubtful: bool = False
    must_be_read: bool = False
    options: tuple[str, ...] = ()
    reason: str | None = None
    notice: tuple[date, Citation] | None = None
    preface: str = ""
    rest_prefaces: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Selector:
    index: Index
    settings: Settings
    embedder: Embedder
    judge: Judge
    heads: SelectionHeads

    def select(self, question: Question, budget: Budget) -> Selection:
        far = Selection(0, reason="no passage is near the question")
        if not self.index.passages:
            return far
        with budget.stage("retrieve"):
            hybrid = self.settings.retrieval.hybrid
            retrieval = Retrieval.of(question, self.index, self.embedder, hybrid=hybrid)
            hits, leaning = retrieval.hits(), retrieval.leaning(self.heads.leaning)
        similarity = round(retrieval.similarity(hits, leans=leaning >= LEANS), 3)
        if similarity < self.settings.retrieval.min_similarity:
            nearest = Contender(hits[0], tuple(hits[0].passage.span), {})
            return replace(far, similarity=similarity, candidates=(nearest.as_candidate(),))
        with budget.stage("select"):
            contenders, excluded = screen(question, hits)
            contenders = ranked(retrieval.with_signals(contenders, leaning), self.heads.rank)
            read = judged(question, contenders, self.judge, self.heads, budget)
            contenders = read + contenders[len(read) :]
            weighed = (each.as_candidate() for each in contenders[:_RECORDED])
            shown = (*weighed, *excluded[:_RECORDED])
            found = self._decide(question, contenders, Selection(similarity, candidates=shown))
        at_site = at_site_named_earlier(question, found.options, self.index.places)
        return self.select(at_site, budget) if at_site else found

    def _decide(self, question: Question, ranked: list[Contender], found: Selection) -> Selection:
        day, index = question.day, self.index
        notice_on = partial(Calendar(self.settings, index).notice_on, places=question.scope.places)
        asks_of_holiday = question.is_about_hours and question.scope.holidays
        if day and asks_of_holiday and (closure := notice_on(day)):
            return _closed(found, closure.fact, question)
        retrieval = self.settings.retrieval
        sure = retrieval.min_confidence
        sure += _LATER_MARGIN * (1 - sure) if question.earlier else 0
        # The current page beats an old one, however well that fits.
        current = [c for c in ranked if (c.confidence or 0) >= sure and is_current(question, c.hit)]
        ranked = [*current, *(each for each in ranked if each not in current)]
        # Old hours are not said even for a day that today's leave out.
        hours = [each for each in ranked if each.fact.gives_hours]
        stale = [c for c in hours if c.hit.dating.is_post and not is_current(question, c.hit)]
        if question.is_about_hours and stale != hours:
            ranked = [each for each in ranked if each not in stale]
        if not ranked or not (excerpt := ranked[0].excerpt) or not excerpt.text:
            return replace(found, reason="no passage is about the day or place asked for")
        best = ranked[0]
        found = replace(found, confidence=round(best.confidence or 0, 3))
        confidence = best.confidence or 0
        if confidence < sure:
            found = replace(found, reason="no passage answers the question surely enough")
            if confidence < retrieval.min_offer_confidence:
                return found
            found = replace(found, is_doubtful=True)
        caveat = caveat_for(question, best.hit, excerpt.text)
        if caveat and caveat.withholds:
            preface = "" if found.is_doubtful else caveat.words
            return replace(found, preface=preface, is_doubtful=False, reason="its date has passed")
        days = (day,) if day else question.possible_days
        for each in days if best.fact.gives_hours else ():
            closure = notice_on(each, about=f"{question.text} {best.fact.text}")
            if closure and day:
                return _closed(found, closure.fact, question)
            if closure and not found.notice and closure.fact.sentence not in excerpt.text:
                notice = Citation(closure.fact.passage.source, closure.fact.text)
                found = replace(found, notice=(each, notice))
        if options := places_to_choose_from(question, best, ranked):
            if found.is_doubtful:  # Too unsure to put two questions to the caller.
                return replace(found, is_doubtful=False)
            return replace(found, options=options, reason="several passages answer differently")
        passage = best.hit.passage
        # A page often splits an answer, as between a rule and its price.
        on_page = (each for each in ranked[1:] if each.hit.passage.source == passage.source)
        second = next(on_page, None)
        is_as_old = second and caveat_for(question, second.hit, second.reply) == caveat
        if second and second.excerpt and is_as_old and (second.confidence or 0) >= sure:
            excerpt = joined(excerpt, second.excerpt)
        later = {part: caveat_for(question, best.hit, part) for part in excerpt.rest}
        return replace(
            found,
            evidence=Evidence(excerpt.text, passage.source, passage.headings, excerpt.is_row),
            rest=tuple(part for part, each in later.items() if not (each and each.withholds)),
            rest_prefaces=tuple((part, each.words) for part, each in later.items() if each),
            is_unfinished=excerpt.is_unfinished,
            must_be_read=excerpt.is_timetable or bool(found.notice or caveat),
            preface=caveat.words if caveat else "",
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
