"""Spending the judge only where it decides something."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from voicerag.answer.select.contenders import Contender
from voicerag.answer.select.excerpt import cut
from voicerag.answer.select.question import Question
from voicerag.answer.select.reading import prompt_for
from voicerag.answer.select.timeliness import is_current
from voicerag.budget import Budget
from voicerag.inference.interfaces import Judge, Reading
from voicerag.inference.selection_heads import SelectionHeads, Signals, chance
from voicerag.text.words import content_stems

_MOST_JUDGED = 5
# A further passage is read if this likely to be right where those before it are wrong.
_WORTH_READING = 0.03


def judged(
    question: Question,
    contenders: Sequence[Contender],
    judge: Judge,
    heads: SelectionHeads,
    budget: Budget,
) -> list[Contender]:
    """Judge in the order of the ranking until one is good enough; return them, best first."""
    found: list[Contender] = []
    best, has_current = 0.0, False
    for contender in contenders[:_MOST_JUDGED]:
        gain = math.exp(contender.signals["log_share"]) * (1 - best)
        # An old page is no reason to stop looking for the current one.
        if has_current and gain < _WORTH_READING:
            break
        budget.raise_if_cancelled()
        reading = judge.read(prompt_for(question, contender), budget)
        contender = with_reading(question, contender, reading, heads.mark)
        confidence = chance(contender.signals, heads.confidence) if contender.reply else 0
        found.append(replace(contender, confidence=confidence))
        if is_current(question, contender.hit):
            best, has_current = max(best, confidence), True
    return sorted(found, key=lambda contender: -(contender.confidence or 0))


def with_reading(
    question: Question, contender: Contender, reading: Reading, weights: Signals
) -> Contender:
    """With the reply that the marks give, and the signals of how right that is."""
    marks = dict(mark_signals(question, contender, reading))
    chances = {position: chance(signals, weights) for position, signals in marks.items()}
    excerpt = cut(question, contender.hit, contender.admitted, chances)
    best = marks[max(chances, key=chances.__getitem__)]
    signals = {
        **contender.signals,
        "answers": reading.answers,
        "best_mark": max(reading.marks),
        "was_said": best["was_said"],
        "reply_length": math.log1p(len(excerpt.text.split())),
    }
    return replace(contender, signals=signals, excerpt=excerpt)


def mark_signals(
    question: Question, contender: Contender, reading: Reading
) -> Iterator[tuple[int, dict[str, float]]]:
    """For each position that was shown, what tells whether its sentence should be said."""
    hit, shown, last = contender.hit, contender.shown, question.last_answer
    nearest = max(hit.closeness[position] for position in shown)
    stems = {position: hit.facts[position].stems for position in shown}
    shared = frozenset.intersection(*stems.values())
    told = set(content_stems(" ".join(question.earlier))) - shared
    for position, mark in zip(shown, reading.marks, strict=True):
        sentence = hit.passage.section[position]
        signals = {
            "mark": mark,
            "mark_lag": max(reading.marks) - mark,
            "closeness_lag": float(nearest - hit.closeness[position]),
            "asked_words": math.log1p(len(question.stems & stems[position] - shared)),
            "earlier_words": contender.signals["leaning"] * math.log1p(len(told & stems[position])),
            "was_said": bool(last and sentence.text.rstrip(".") in last.text),
            "opens_faq": contender.signals["faq_match"] * (position == 0),
            "is_lead_in": sentence.role == "lead_in",
            "is_entry": sentence.is_entry,
            "sentences": math.log(len(shown)),
        }
        yield position, signals
