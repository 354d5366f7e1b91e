"""Rows as they are said: only the columns asked about, and like days joined."""

import re
from collections.abc import Sequence
from dataclasses import replace

from voicerag.answer.select.question import Question
from voicerag.knowledge.speakable import Sentence, row_of
from voicerag.text.days import DAY_NAMES, DAY_PHRASE, days_in
from voicerag.text.opening import CLOSED
from voicerag.text.quantities import find_quantities
from voicerag.text.words import content_stems

# "How late are you open?" names the column that does not answer it.
_UNTRUSTED = frozenset(content_stems("open close start end time day hours"))
_CONDITION = re.compile(
    r"\b(?:only|if|unless|except|not|must|requir\w+|restrict\w+|notes?)\b", re.I
)


def narrowed(row: Sentence, question: Question) -> Sentence:
    """A row keeps all its cells unless the question names some of its columns."""
    columns = [set(content_stems(name)) for name, _ in row.cells]
    if len(columns) < 2:
        return row
    asked = question.stems - set.intersection(*columns) - _UNTRUSTED - set(content_stems(row.label))
    wanted = [
        bool(column & asked or days_in(name) & question.scope.days)
        for (name, _), column in zip(row.cells, columns, strict=True)
    ]
    kinds = [{each.kind for each in find_quantities(cell)} for _, cell in row.cells]
    named = {
        kind for found, is_wanted in zip(kinds, wanted, strict=True) if is_wanted for kind in found
    }
    if not any(wanted):
        return row
    # A figure of another kind may be what is asked for: "how much is the judo room?"
    kept = (
        cell
        for cell, is_wanted, found in zip(row.cells, wanted, kinds, strict=True)
        if is_wanted or (question.wants_a_figure and found - named) or _CONDITION.search(cell[1])
    )
    return row_of(row.label, kept, row.block)


def states_hours(sentence: Sentence) -> bool:
    text = sentence.text
    has_time = CLOSED.search(text) or any(each.kind == "time" for each in find_quantities(text))
    return bool(has_time and days_in(text))


def with_like_days_joined(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Makes "Monday to Thursday: 9 to 5" of four rows."""
    joined: list[Sentence] = []
    for sentence in sentences:
        before, now = _days_and_hours(joined[-1]) if joined else None, _days_and_hours(sentence)
        if before and now and before[1] == now[1] and max(before[0]) + 1 == min(now[0]):
            first, last = min(before[0]), max(now[0])
            label = f"{DAY_NAMES[first]} {'and' if last - first == 1 else 'to'} {DAY_NAMES[last]}"
            joined[-1] = replace(sentence, text=f"{label}: {now[1]}", label=label)
        else:
            joined.append(sentence)
    return joined


def _days_and_hours(sentence: Sentence) -> tuple[frozenset[int], str] | None:
    """For a line that opens with an unbroken run of days."""
    run = DAY_PHRASE.match(sentence.text)
    days = days_in(run[0]) if run else frozenset()
    if not run or not days or len(days) != max(days) - min(days) + 1:
        return None
    return days, sentence.text[run.end() :].lstrip(" :,.-–—")
