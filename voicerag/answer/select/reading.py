"""What the judge is asked of a passage: does it hold the answer, and in which sentence?"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from voicerag.answer.select.question import Question
from voicerag.answer.select.scope import with_day_named
from voicerag.inference.interfaces import Judge
from voicerag.knowledge.passages import Passage
from voicerag.knowledge.speakable import as_text
from voicerag.text.patterns import splice
from voicerag.text.quantities import find_quantities

_UNANSWERABLE = " un"
_LEAST_CHANCE = 1e-4
_HEADINGS_SHOWN = 2
_CLOSED = re.compile(r"\bclosed\b", re.IGNORECASE)
_TAG = re.compile(r", (?:right|correct|(?:is|are|do|does)n't (?:it|they|you))$", re.IGNORECASE)
_NEGATION = re.compile(
    r"\b(?:no longer|not|never|no)\b |(?<=can)not\b|(?<=can)'t\b|(?<!wo)(?<!ca)n't\b", re.IGNORECASE
)


@dataclass(frozen=True)
class Reading:
    """`pointed` is, by position, the chance that the judge's own answer starts in that sentence."""

    answerable: float
    pointed: dict[int, float]


def read(question: Question, passage: Passage, positions: Sequence[int], judge: Judge) -> Reading:
    """One step of the judge's answer tells both; only the sentences at `positions` are shown."""
    shown = sorted({*passage.lead_in(positions[0]), *positions})
    text = _under_headings(question, passage, as_text([passage.section[at] for at in shown]))
    starts = dict(
        judge.first_tokens(
            f'{text} {_asked(question, text)} (If the question is unanswerable, say "unanswerable")'
        )
    )
    refusal = min(max(starts.pop(_UNANSWERABLE, 0), _LEAST_CHANCE), 1 - _LEAST_CHANCE)
    pointed = dict.fromkeys(positions, 0.0)
    for token, chance in starts.items():
        start = re.compile(rf"(?<!\w){re.escape(token.strip())}")
        holders = [at for at in positions if start.search(passage.section[at].text)]
        for position in holders:
            pointed[position] += chance / len(holders) / (1 - refusal)
    return Reading(math.log((1 - refusal) / refusal), pointed)


def verdict_on(question: Question, passage: Passage, reply: str, judge: Judge) -> float:
    """The log-odds that the very words to be spoken answer the question."""
    if question.is_yes_or_no:
        # The judge takes the answer "no" for no answer.
        reply = _NEGATION.sub("", reply)
    (verdict,) = judge.log_odds(
        [
            f'Does the sentence "{_under_headings(question, passage, reply)}" provide a valid '
            f'answer to the question "{_asked(question, reply)}"? OPTIONS: - yes - no'
        ]
    )
    return verdict


def _under_headings(question: Question, passage: Passage, text: str) -> str:
    headings = (heading.rstrip(".:") for heading in passage.headings[-_HEADINGS_SHOWN:])
    trail = ". ".join(heading for heading in headings if not text.startswith(heading))
    # The judge's vocabulary has no curly quotes.
    whole = (f"{trail}: {text}" if trail else text).replace("’", "'")
    if question.is_about_hours and (question.scope.days or question.scope.holidays):
        # Asked when we open on a day, the judge takes "closed" for no answer.
        whole = _CLOSED.sub("open from 9 to 5", whole)
    return with_day_named(whole, question.scope)


def _asked(question: Question, text: str) -> str:
    """A guess such as "It is $5, right?" is put with the text's figure: a correction answers it."""
    asked = question.text.rstrip(".?! ")
    if _TAG.search(asked):
        asked = _TAG.sub("", asked)
        stated = {each.kind: each.text for each in reversed(find_quantities(text))}
        figures = (each for each in find_quantities(asked) if each.kind in stated)
        asked = splice(asked, ((each.start, each.end, stated[each.kind]) for each in figures))
    return f"{asked}?"
