"""Cutting from a passage the least that is a whole answer."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from voicerag.answer.select.listing import entries_asked, list_at, parts_of_list
from voicerag.answer.select.question import Question
from voicerag.answer.select.rows import narrowed
from voicerag.answer.select.sentences import likely_sentences, with_context
from voicerag.answer.select.timetable import states_hours, week_of, with_like_days_joined
from voicerag.knowledge.passages import Passage
from voicerag.knowledge.search import Hit
from voicerag.knowledge.standalone import as_reply, needed_with

# A conditional logit over the sentences of passages that held the answer gave these.
_CLOSENESS_WEIGHT, _POINTED_WEIGHT, _UNPOINTED = 7.0, 1.2, 0.03


@dataclass(frozen=True)
class Excerpt:
    """`rest` is what "go on" says, a part at a time. It is offered if `is_unfinished`."""

    text: str
    position: int
    rest: tuple[str, ...] = ()
    is_unfinished: bool = False
    is_row: bool = False
    is_timetable: bool = False


def cut(
    question: Question, hit: Hit, admitted: Sequence[int], pointed: Mapping[int, float]
) -> Excerpt:
    """`admitted` are the section's positions within scope; `pointed` are those the judge read."""
    passage, section = hit.passage, hit.passage.section
    shares = _shares(hit, pointed)
    best = max(shares, key=shares.__getitem__)
    if week := week_of(question, passage, best, admitted):
        said = with_like_days_joined([section[position] for position in week])
        return Excerpt(as_reply(passage, week, said), week[-1], is_timetable=True)
    if (listed := list_at(question, passage, best)) is None:
        positions = likely_sentences(passage, {*needed_with(passage, best)}, shares, admitted)
        return _excerpt(
            question, passage, with_context(question, hit, positions, admitted), best, admitted
        )
    block = [position for position in passage.block_at(listed) if position in admitted]
    if entries := entries_asked(question, hit, block, shares):
        positions = likely_sentences(
            passage, {*passage.lead_in(listed), *entries}, shares, admitted
        )
        return _excerpt(question, passage, positions, best, admitted)
    before = [best] if section[best].role == "prose" else []
    text, *rest = parts_of_list(passage, before, block) or [""]
    return Excerpt(text, best, tuple(rest), is_unfinished=bool(rest))


def _shares(hit: Hit, pointed: Mapping[int, float]) -> dict[int, float]:
    """Each sentence's chance of being the one wanted."""
    # The judge's "yes" or "no" points at no sentence, and then closeness must decide alone.
    weight = _CLOSENESS_WEIGHT * (2 - min(sum(pointed.values()), 1))
    odds = {
        position: math.exp(weight * hit.closeness[position])
        * (chance + _UNPOINTED) ** _POINTED_WEIGHT
        for position, chance in pointed.items()
    }
    return {position: each / sum(odds.values()) for position, each in odds.items()}


def _excerpt(
    question: Question, passage: Passage, chosen: set[int], best: int, admitted: Sequence[int]
) -> Excerpt:
    section, positions = passage.section, sorted(chosen)
    said = [narrowed(section[position], question) for position in positions]
    text = as_reply(passage, positions, said)
    unsaid = [position for position in admitted if position not in chosen]
    entries = [position for position in positions if section[position].is_entry]
    # A row or a day says what it is about, but a bare item could pass for the whole list.
    if entries and not section[entries[0]].label and not states_hours(section[entries[0]]):
        block = passage.block_at(entries[0])
        left = [position for position in unsaid if position in block]
        if any(section[position].is_entry for position in left):
            return Excerpt(text, best, tuple(parts_of_list(passage, [], left)), is_unfinished=True)
    later = [position for position in unsaid if position > positions[-1]]
    rest = parts_of_list(passage, [], later or unsaid, brief=False)
    last = section[positions[-1]]
    is_row = len(entries) <= 1 and bool(last.label or (len(positions) == 1 and last.is_fragment))
    return Excerpt(text, best, tuple(rest), is_row=is_row)
