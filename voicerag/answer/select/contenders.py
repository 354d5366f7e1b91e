"""The passages that could answer, each with the reply that would be cut from it."""

from dataclasses import dataclass

from voicerag.answer.select.alternatives import out_of_band
from voicerag.answer.select.excerpt import Excerpt
from voicerag.answer.select.question import Question
from voicerag.answer.select.scope import disagreement
from voicerag.answer.select.timeliness import out_of_date
from voicerag.index.facts import Fact
from voicerag.index.search import Hit
from voicerag.turn import Candidate


@dataclass(frozen=True, eq=False)
class Contender:
    """`admitted` are the positions in the section that are within the question's scope."""

    hit: Hit
    admitted: tuple[int, ...]
    signals: dict[str, float]
    excerpt: Excerpt | None = None
    confidence: float | None = None

    @property
    def positions(self) -> list[int]:
        return [position for position in self.admitted if position in self.hit.passage.span]

    @property
    def shown(self) -> list[int]:
        """What the judge reads: the positions, after the lead-in of their list."""
        positions = self.positions
        return sorted({*self.hit.passage.lead_in(positions[0]), *positions})

    @property
    def fact(self) -> Fact:
        """The sentence that the reply is built round."""
        if self.excerpt:
            return self.hit.facts[self.excerpt.position]
        return self.hit.facts[max(self.positions, key=lambda at: self.hit.closeness[at])]

    @property
    def reply(self) -> str:
        return self.excerpt.text if self.excerpt else self.fact.text

    def as_candidate(self) -> Candidate:
        confidence = None if self.confidence is None else round(self.confidence, 3)
        return Candidate(
            self.hit.passage.source, self.reply, round(self.hit.similarity, 3), confidence
        )


def screen(question: Question, hits: list[Hit]) -> tuple[list[Contender], list[Candidate]]:
    """The contenders in the order of the search, and the sentences that a rule excluded."""
    contenders, excluded = [], []
    faults_by_section: dict[int, list[str | None]] = {}
    for hit in hits:
        if (key := id(hit.passage.section)) not in faults_by_section:
            stale = out_of_date(question, hit)
            faults_by_section[key] = [
                stale.get(at) or disagreement(question, fact) or out_of_band(question, fact)
                for at, fact in enumerate(hit.facts)
            ]
        faults = faults_by_section[key]
        nearest = max(hit.passage.span, key=lambda position: hit.closeness[position])
        if fault := faults[nearest]:
            source, similarity = hit.passage.source, round(hit.similarity, 3)
            excluded.append(Candidate(source, hit.facts[nearest].text, similarity, None, fault))
        admitted = tuple(position for position, fault in enumerate(faults) if not fault)
        contender = Contender(hit, admitted, {})
        if any(hit.passage.section[position].role != "lead_in" for position in contender.positions):
            contenders.append(contender)
    return contenders, excluded
