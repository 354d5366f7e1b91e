"""The operator's own answers, which come before the documents: `[[answers]]`, then `[about]`."""

from dataclasses import dataclass
from datetime import date, datetime

from voicerag.answer.select.question import Question
from voicerag.answer.select.selection import Selector
from voicerag.budget import Budget
from voicerag.dialog import lines
from voicerag.dialog.hours import hours_answer
from voicerag.documents.document import Document, Heading, Paragraph
from voicerag.index.index import Index, build_index
from voicerag.settings import Settings
from voicerag.settings.load import FILE_NAME
from voicerag.settings.own_answers import PinnedAnswer
from voicerag.shared_models import Models
from voicerag.turn import Citation
from voicerag.understanding.about import AboutClassifier
from voicerag.understanding.phrase_cache import PhraseCache
from voicerag.understanding.pinned import PinnedMatcher


@dataclass(frozen=True)
class OwnAnswer:
    """Without a `reply`, the operator wants the question refused."""

    reply: str
    reason: str
    citations: tuple[Citation, ...] = ()
    pinned: PinnedAnswer | None = None

    @classmethod
    def of(cls, pinned: PinnedAnswer) -> "OwnAnswer":
        what = "marked as one to refuse" if pinned.refuse else "pinned"
        return cls(pinned.reply, f'"{pinned.questions[0]}" is {what}', pinned=pinned)


class OwnAnswers:
    def __init__(self, settings: Settings, models: Models, cache: PhraseCache) -> None:
        self._settings, self._embedder, self._judge = settings, models.embedder, models.judge
        self._heads = models.selection
        self._pinned = PinnedMatcher(settings.answers, cache, models)
        self._details = {name: text for name, text in settings.about if text}
        self._about = AboutClassifier(settings.name, models) if self._details else None

    def as_taught(self, today: date, *forms: str) -> OwnAnswer | None:
        """The answer to a question that is worded just as the operator taught it."""
        pinned = next(filter(None, (self._pinned.listed(form, today) for form in forms)), None)
        return OwnAnswer.of(pinned) if pinned else None

    def answer(
        self, asked: str, question: Question, documents: Index, now: datetime, budget: Budget
    ) -> OwnAnswer | None:
        """`asked` stands alone, but is otherwise in the caller's words."""
        if pinned := self._pinned.match(asked, question.day, documents.places, now.date(), budget):
            return OwnAnswer.of(pinned)
        if not self._about or question.scope.places - documents.places.named_in(self._own_site):
            return None
        said, citations = [], tuple[Citation, ...]()
        names = [name for name in self._about.wanted(asked, budget) if name in self._details]
        for name in names:
            if name != "hours":
                said.append(lines.detail(name, self._details[name]))
            elif hours := hours_answer(asked, question, self._settings, documents, now):
                said, citations = [*said, hours[0]], hours[1]
        return OwnAnswer(" ".join(said), f"[about] {', '.join(names)}", citations) if said else None

    def following_up(
        self, last: PinnedAnswer, question: Question, budget: Budget
    ) -> OwnAnswer | None:
        """The last pinned reply again, if it holds the answer to a follow-up as well."""
        page = Document(FILE_NAME, (Heading(1, last.questions[0]), Paragraph(last.reply)))
        index = build_index([page], self._embedder, None, self._settings.country)
        selector = Selector(index, self._settings, self._embedder, self._judge, self._heads)
        found = selector.select(question, budget)
        is_in_reply = found.evidence and found.evidence.headings == index.passages[0].headings
        return OwnAnswer.of(last) if is_in_reply and not found.is_doubtful else None

    @property
    def _own_site(self) -> str:
        return f"{self._settings.name} {self._settings.about.address}"
