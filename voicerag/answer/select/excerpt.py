"""Cutting from a passage the least that is a whole answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from voicerag.answer.select.alternatives import is_in_band
from voicerag.answer.select.listing import entries_asked, list_at, parts_of_list
from voicerag.answer.select.question import Question
from voicerag.answer.select.rows import narrowed
from voicerag.answer.select.timetable import week_of, with_like_days_joined
from voicerag.index.passages import Passage
from voicerag.index.search import Hit
from voicerag.index.standalone import as_reply, needed_with
from voicerag.text.sentences import split_sentences

# A further sentence is said if it is this likely to be wanted and the reply stays this short.
_WORTH_SAYING = ((0.4, 55), (0.12, 42), (0.04, 30))
_LONGEST_JOINED_WORDS = 60
_MOST_PRICES = 4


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
    question: Question, hit: Hit, admitted: Sequence[int], chances: Mapping[int, float]
) -> Excerpt:
    """`admitted` are the section's positions within scope; `chances` are of those read."""
    passage, section = hit.passage, hit.passage.section
    best = max(chances, key=chances.__getitem__)
    if week := week_of(question, passage, best, admitted):
        said = with_like_days_joined([section[position] for position in week])
        return Excerpt(as_reply(passage, week, said), week[-1], is_timetable=True)
    if party := _for_each_of_party(question, hit, best, admitted):
        return _excerpt(question, hit, {*passage.lead_in(best), *party}, best, admitted)
    if (listed := list_at(passage, best)) is None:
        positions = _with_marked(passage, {*needed_with(passage, best)}, chances, admitted)
        return _excerpt(question, hit, positions, best, admitted)
    block = [position for position in passage.block_at(listed) if position in admitted]
    if entries := entries_asked(question, passage, block, chances):
        positions = _with_marked(passage, {*passage.lead_in(listed), *entries}, chances, admitted)
        return _excerpt(question, hit, positions, best, admitted)
    before = [best] if section[best].role == "prose" else []
    text, *rest = parts_of_list(passage, before, block) or [""]
    return Excerpt(text, best, tuple(rest), is_unfinished=bool(rest))


def joined(first: Excerpt, second: Excerpt) -> Excerpt:
    """Both, if each is whole, the second adds something and the reply stays short."""
    text = f"{first.text} {second.text}"
    is_part = any(each.is_unfinished or each.is_timetable for each in (first, second))
    repeats = any(sentence in first.text for sentence in split_sentences(second.text))
    if is_part or repeats or len(text.split()) > _LONGEST_JOINED_WORDS:
        return first
    rest = tuple(part for part in first.rest if part not in text)
    return Excerpt(text, first.position, rest)


def _for_each_of_party(
    question: Question, hit: Hit, best: int, admitted: Sequence[int]
) -> list[int]:
    """For people of several ages, the price of each: the parts of their total."""
    if not hit.facts[best].rivalries or len(question.circumstances.get("age", ())) < 2:
        return []
    block = hit.passage.block_at(best)
    near = [at for at in admitted if at in block or not hit.passage.section[at].is_entry]
    theirs = [at for at in near if is_in_band(question, hit.facts[at])]
    return theirs if best in theirs and 1 < len(theirs) <= _MOST_PRICES else []


def _with_marked(
    passage: Passage, positions: set[int], chances: Mapping[int, float], admitted: Sequence[int]
) -> set[int]:
    """`positions`, and the other prose that the judge marks, with what that needs."""
    positions = positions & {*admitted}
    for position in sorted(chances, key=lambda position: -chances[position]):
        wider = positions | ({*needed_with(passage, position)} & {*admitted})
        if passage.section[position].role == "prose" and any(
            chances[position] >= least and passage.length(wider) <= most_words
            for least, most_words in _WORTH_SAYING
        ):
            positions = wider
    return positions


def _excerpt(
    question: Question, hit: Hit, chosen: set[int], best: int, admitted: Sequence[int]
) -> Excerpt:
    passage, section, positions = hit.passage, hit.passage.section, sorted(chosen)
    said = [narrowed(hit.facts[position], question) for position in positions]
    text = as_reply(passage, positions, said)
    unsaid = [position for position in admitted if position not in chosen]
    entries = [position for position in positions if section[position].is_entry]
    # A row or a day says what it is about, but a bare item could pass for the whole list.
    if entries and not section[entries[0]].label and not section[entries[0]].states_hours:
        block = passage.block_at(entries[0])
        left = [position for position in unsaid if position in block]
        if any(section[position].is_entry for position in left):
            return Excerpt(text, best, tuple(parts_of_list(passage, [], left)), is_unfinished=True)
    later = [position for position in unsaid if position > positions[-1]]
    rest = parts_of_list(passage, [], later or unsaid, brief=False)
    last = section[positions[-1]]
    is_row = len(entries) <= 1 and bool(last.label or (len(positions) == 1 and last.is_fragment))
    return Excerpt(text, best, tuple(rest), is_row=is_row)
