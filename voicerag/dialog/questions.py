"""Answering a turn's questions: rewrite, then the operator's own answer, or select and word."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from voicerag.answer.records import Evidence, Worded
from voicerag.answer.select.question import Question
from voicerag.answer.select.selection import Selection, Selector
from voicerag.answer.word.wording import Wording
from voicerag.budget import Budget
from voicerag.dialog import lines
from voicerag.dialog.own_answers import OwnAnswer, OwnAnswers
from voicerag.dialog.rewriter import Rewriter
from voicerag.index.index import Index
from voicerag.query.choices import question_back
from voicerag.query.followups import Context
from voicerag.settings import Settings
from voicerag.settings.load import FILE_NAME
from voicerag.settings.own_answers import PinnedAnswer
from voicerag.shared_models import Models
from voicerag.text.sentences import split_sentences
from voicerag.turn import Citation, Turn


@dataclass(frozen=True)
class Memory:
    """What the next turn may refer to. "Go on" says `rest`, of which `owed` parts were offered.

    If a doubtful passage was offered, `on_yes` is the reply that reads it, and the memory after.
    """

    context: Context = field(default_factory=Context)
    options: tuple[str, ...] = ()
    rest: tuple[Citation, ...] = ()
    owed: int = 0
    prefaces: tuple[tuple[str, str], ...] = ()
    pinned: PinnedAnswer | None = None
    last_answer: Evidence | None = None
    on_yes: "tuple[Turn, Memory] | None" = None

    @property
    def asked_back(self) -> bool:
        """Whether the last reply ended in a question of ours."""
        return bool(self.options or self.owed)


class Questions:
    def __init__(
        self, settings: Settings, index: Index, models: Models, own: OwnAnswers | None = None
    ) -> None:
        self._index, self._own = index, own
        self._rewriter = Rewriter(settings, index, models.embedder)
        self._selector = Selector(index, settings, models.embedder, models.judge, models.selection)
        self._wording = Wording(settings.reply, models.judge, models.llm_for(settings))
        self._contact = settings.contact
        self.refusal = f"Sorry, I don't have that information. {settings.contact}".strip()

    def warm_up(self) -> None:
        self._wording.warm_up()

    def answer(
        self, heard: str, query: str, memory: Memory, now: datetime, budget: Budget
    ) -> tuple[Turn, Memory]:
        """The reply, and the memory to keep if it is given. `query` is `heard` after `clean`."""
        with budget.stage("rewrite"):
            rewritten = self._rewriter.rewrite(
                query, memory.context, now.date(), memory.options, memory.last_answer
            )
        if self._own and (own := self._own.as_taught(now.date(), heard, query)):
            return self._own_turn(heard, query, own), Memory(rewritten.context, pinned=own.pinned)
        turns, selections, pinned = [], [], None
        for asked, question in zip(rewritten.asked, rewritten.questions, strict=True):
            if own := self._own_answer(asked, question, memory.pinned, now, budget):
                turns.append(self._own_turn(heard, question.text, own))
                selections.append(Selection())
                pinned = own.pinned
                continue
            found = self._selector.select(question, budget)
            if found.options and rewritten.is_choice:
                found = replace(found, options=(), reason="still ambiguous after asking back")
            if found.is_doubtful and len(rewritten.questions) > 1:
                found = replace(found, evidence=None, preface="")
            turns.append(self._turn(heard, question, found, budget))
            selections.append(found)
        turn = turns[0] if len(turns) == 1 else _joined(*turns)
        after = replace(_remembered(rewritten.context, selections), pinned=pinned)
        if turn.outcome != "answered":
            return turn, replace(after, last_answer=memory.last_answer)
        if selections[0].is_doubtful and (evidence := selections[0].evidence):
            return asking_first(_offering(turn, after), evidence, memory, after)
        return _offering(turn, after), after

    def go_on(self, heard: str, memory: Memory) -> tuple[Turn, Memory]:
        """The next part of the last answer's passage. The subject stays as it was."""
        if memory.on_yes:
            turn, after = memory.on_yes
            return replace(turn, heard=heard, reason=None), after
        if not memory.rest:
            reply = lines.NO_MORE if memory.context.query else lines.ASK_AWAY
            return Turn(heard=heard, query="", outcome="smalltalk", reply=reply), memory
        part, *rest = memory.rest
        after = replace(memory, options=(), rest=tuple(rest), owed=max(memory.owed - 1, 0))
        turn = Turn(
            heard=heard,
            query=memory.context.query,
            outcome="answered",
            reply=f"{dict(memory.prefaces).get(part.evidence, '')} {part.evidence}".strip(),
            source=part.source,
            evidence=part.evidence,
            citations=(part,),
            method="extracted",
        )
        return _offering(turn, after), after

    def _own_answer(
        self,
        asked: str,
        question: Question,
        followed: PinnedAnswer | None,
        now: datetime,
        budget: Budget,
    ) -> OwnAnswer | None:
        if not self._own:
            return None
        with budget.stage("route"):
            own = self._own.answer(asked, question, self._index, now, budget)
        if own or not (followed and followed.reply):
            return own
        return self._own.following_up(followed, question, budget)

    def _own_turn(self, heard: str, query: str, own: OwnAnswer) -> Turn:
        turn = Turn(
            heard=heard, query=query, outcome="refused", reply=self.refusal, reason=own.reason
        )
        if cited := next(iter(own.citations), None):
            citations = tuple(dict.fromkeys(own.citations))
            turn = replace(turn, source=cited.source, evidence=cited.evidence, citations=citations)
        return (
            replace(turn, outcome="answered", reply=own.reply, method="pinned")
            if own.reply
            else turn
        )

    def _turn(self, heard: str, question: Question, found: Selection, budget: Budget) -> Turn:
        refusal = Turn(
            heard=heard,
            query=question.text,
            outcome="refused",
            reply=self.refusal,
            candidates=found.candidates,
            similarity=found.similarity,
            confidence=found.confidence,
            reason=found.reason,
        )
        if found.options:
            return replace(refusal, outcome="clarify", reply=question_back(found.options))
        if not (evidence := found.evidence):
            explained = f"{found.preface} {self._contact}".strip()
            return replace(refusal, reply=explained) if found.preface else refusal
        worded = Worded(evidence.text, "extracted")
        if not (found.must_be_read or found.is_doubtful):
            worded = self._wording.word(question.text, evidence, budget)
        worded = replace(worded, reply=f"{found.preface} {worded.reply}".strip())
        citations = [Citation(evidence.source, evidence.text)]
        if found.notice:
            day, notice = found.notice
            exception = lines.for_day(day, notice.evidence)
            worded = replace(worded, reply=lines.otherwise(exception, worded.reply))
            citations.append(notice)
        # A closure in the settings is no document.
        citations = [each for each in citations if each.source != FILE_NAME]
        return replace(
            refusal,
            outcome="answered",
            reply=worded.reply,
            source=citations[0].source if citations else None,
            evidence=citations[0].evidence if citations else None,
            citations=tuple(citations),
            method=worded.method,
            checks=worded.checks,
            drafts=worded.drafts,
        )


def _remembered(context: Context, selections: Sequence[Selection]) -> Memory:
    """The rest of every unfinished answer, or else what follows the last one."""
    answered = [each for each in selections if each.evidence]
    unfinished = [each for each in answered if each.is_unfinished]
    rest = tuple(
        Citation(each.evidence.source, part)
        for each in unfinished or answered[-1:]
        if each.evidence
        for part in each.rest
    )
    owed, last_answer = len(rest) if unfinished else 0, answered[-1].evidence if answered else None
    prefaces = tuple(pair for each in answered for pair in each.rest_prefaces)
    return Memory(context, selections[-1].options, rest, owed, prefaces, last_answer=last_answer)


def asking_first(
    answer: Turn, evidence: Evidence, before: Memory, after: Memory
) -> tuple[Turn, Memory]:
    """Says what the passage is about, and none of what it says until the caller agrees."""
    waiting = Memory(after.context, owed=1, last_answer=before.last_answer, on_yes=(answer, after))
    offer = Turn(
        heard=answer.heard,
        query=answer.query,
        outcome="clarify",
        reply=lines.offer_passage(evidence.headings),
        offer="passage",
        candidates=answer.candidates,
        similarity=answer.similarity,
        confidence=answer.confidence,
        reason=answer.reason,
    )
    return offer, waiting


def _offering(turn: Turn, memory: Memory) -> Turn:
    is_offered = memory.owed and not memory.options
    offering = replace(turn, reply=f"{turn.reply} {lines.OFFER_MORE}", offer="more")
    return offering if is_offered else turn


def _joined(first: Turn, second: Turn) -> Turn:
    """One turn for two questions. Its other fields are those of the first that was answered."""
    query = f"{first.query} {second.query}"
    if first.outcome != "answered" and second.outcome != "answered":
        return replace(second, query=query)
    one, other = (
        turn.reply if turn.outcome == "answered" else lines.unanswered(which)
        for turn, which in ((first, "first"), (second, "second"))
    )
    if second.outcome == "clarify":
        other = second.reply
    said = split_sentences(one)
    new = [sentence for sentence in split_sentences(other) if sentence not in said]
    main = first if first.outcome == "answered" else second
    return replace(
        main,
        query=query,
        reply=" ".join((one, *new)),
        citations=tuple(dict.fromkeys((*first.citations, *second.citations))),
        method=second.method if main.method == "extracted" and second.method else main.method,
        checks=(*first.checks, *second.checks),
        drafts=(*first.drafts, *second.drafts),
    )
