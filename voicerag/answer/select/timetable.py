"""Opening hours as a week."""

from collections.abc import Sequence
from dataclasses import replace

from voicerag.answer.select.question import Question
from voicerag.index.passages import Passage
from voicerag.index.speakable import Sentence
from voicerag.text.days import DAY_NAMES, DAY_PHRASE, days_in
from voicerag.text.opening import OPENING

# Before and after like days are joined.
_LONGEST_TIMETABLE_WORDS, _LONGEST_WEEK_WORDS = 200, 70


def week_of(question: Question, passage: Passage, best: int, admitted: Sequence[int]) -> list[int]:
    """The positions of every day's hours, for a question about hours that names no day."""
    if not question.is_about_hours or question.scope.days or question.scope.holidays:
        return []
    section = passage.section
    lines = [position for position in admitted if section[position].states_hours]
    # A remark on the hours, with no figure of its own, stands for the timetable beside it.
    is_remark = OPENING.search(section[best].text) and not section[best].kinds
    if not lines or not (best in lines or is_remark or section[best].role == "lead_in"):
        return []
    nearest = min(lines, key=lambda position: (abs(position - best), position < best))
    week = {*passage.block_at(nearest)} & {*admitted} if section[nearest].is_entry else {nearest}
    if passage.length(week) > _LONGEST_TIMETABLE_WORDS:
        return []
    covered = {day for position in week for day in section[position].days}
    for position in sorted(
        {*lines} - week, key=lambda position: (position < nearest, abs(position - nearest))
    ):
        days = section[position].days
        if days & covered:
            break  # Another timetable: the summer's, or another site's.
        week, covered = week | {position}, covered | days
    positions = sorted(week)
    said = with_like_days_joined([section[position] for position in positions])
    return positions if len(week) > 1 and sum(s.length for s in said) <= _LONGEST_WEEK_WORDS else []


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
