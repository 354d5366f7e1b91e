"""Where the documents say otherwise than a taught answer. It needs no model, as `check` may not."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from voicerag.index.passages import Passage
from voicerag.settings.own_answers import PinnedAnswer
from voicerag.text.days import DAY_PHRASE, days_in
from voicerag.text.quantities import Quantity, find_quantities
from voicerag.text.sentences import split_sentences
from voicerag.text.words import content_stems

_FIGURES = ("money", "time", "duration", "phone", "percent")
_FRAMING = frozenset(
    content_stems("much long cost price fee charge rate pay take time open close hours number get")
)
_OF_HOURS = frozenset(content_stems("open close hours"))
_YES_OR_NO = re.compile(r"(yes|no)\b", re.IGNORECASE)
_DENIES = re.compile(r"\b(?:no|not|never|cannot)\b|n['’]t\b", re.IGNORECASE)


@dataclass(frozen=True)
class Disagreement:
    """Without a `sentence`, the reply was copied from `source`, which no longer says it."""

    source: str
    sentence: str = ""


class Site:
    def __init__(self, passages: Sequence[Passage]) -> None:
        self._texts: dict[str, str] = defaultdict(str)
        self._sentences = []
        for passage in passages:
            self._texts[passage.source] += f" {passage.text}"
            heading = content_stems(passage.headings[-1])
            for each in passage.sentences:
                self._sentences.append(
                    (Disagreement(passage.source, each.text), each.stems.union(heading))
                )

    def against(self, answer: PinnedAnswer) -> Disagreement | None:
        if not answer.reply:
            return None
        found = (each for question in answer.questions for each in self._other(question, answer))
        if other := next((each for each in found if each.sentence not in answer.despite), None):
            return other
        page = " ".join(self._texts.get(answer.source, "").split())
        is_there = all(sentence in page for sentence in split_sentences(answer.reply))
        return Disagreement(answer.source) if answer.source and not is_there else None

    def _other(self, question: str, answer: PinnedAnswer) -> Iterator[Disagreement]:
        """Sentences with the question's subject in them, if none bears the reply out."""
        subject = set(content_stems(DAY_PHRASE.sub(" ", question))) - _FRAMING
        days, reply = days_in(question), answer.reply
        about = [
            each
            for each, stems in self._sentences
            if (subject <= stems if subject else _OF_HOURS & stems)
            and (not days or days & days_in(each.sentence))
        ]
        stated = [(each, found) for each in about for found in find_quantities(each.sentence)]
        for kind in _FIGURES:
            mine = [each for each in find_quantities(reply) if each.kind == kind]
            theirs = [(each, found) for each, found in stated if found.kind == kind]
            # Either may give a figure more than the other, such as a deposit.
            if any(not _is_among(one, [found for _, found in theirs]) for one in mine):
                yield from (each for each, found in theirs if not _is_among(found, mine))
        if subject and (verdict := _YES_OR_NO.match(reply)):
            denies = verdict[1].lower() == "no"
            if all(bool(_DENIES.search(each.sentence)) != denies for each in about):
                yield from about


def _is_among(figure: Quantity, others: Sequence[Quantity]) -> bool:
    return any(figure.stated_by(other) or other.stated_by(figure) for other in others)
