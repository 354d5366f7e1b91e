"""Cutting from a passage the least that is a whole answer."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from voicerag.answer.select.listing import entries_asked, parts_of_list
from voicerag.answer.select.pointers import points_ahead, points_elsewhere, without_pointers
from voicerag.answer.select.question import Question
from voicerag.answer.select.rows import narrowed, states_hours, with_like_days_joined
from voicerag.knowledge.passages import Passage
from voicerag.knowledge.search import Hit
from voicerag.knowledge.speakable import Sentence
from voicerag.knowledge.standalone import LONGEST_ANSWER_WORDS, as_reply, needed_with
from voicerag.text.days import days_in
from voicerag.text.quantities import find_quantities

_CLOSENESS_WEIGHT = 7.0
_POINTED_WEIGHT = 1.2
_UNPOINTED = 0.03
# A second sentence is said too if it is at least this likely to be the one wanted.
_LEAST_SHARE = 0.04
# Up to this length an answer takes in the sentence that follows, which is often its condition.
_USUAL_WORDS = 40
_LONGEST_SEVERAL_WORDS = 55
_LONGEST_WEEK_WORDS = 70
_SAME_QUESTION = 0.7


@dataclass(frozen=True)
class Excerpt:
    """`rest` is what "go on" says, a part at a time. It is offered if `is_unfinished`."""

    text: str
    place: int
    rest: tuple[str, ...] = ()
    is_unfinished: bool = False
    is_row: bool = False
    is_timetable: bool = False


def cut(
    question: Question, hit: Hit, admitted: Sequence[int], pointed: Mapping[int, float]
) -> Excerpt:
    """`admitted` are the section's places within scope; `pointed` are those the judge read."""
    passage, section = hit.passage, hit.passage.section
    shares = shares_of(hit, pointed)
    best = max(shares, key=shares.__getitem__)
    if week := _week(question, passage, best, admitted):
        said = with_like_days_joined([section[place] for place in week])
        return Excerpt(as_reply(passage, week, said), best, is_timetable=len(said) > 1)
    places = set(needed_with(passage, best)) & {*admitted} | {best}
    listed = best if section[best].role != "prose" else _list_after(question, passage, best)
    if listed is not None:
        block = [place for place in passage.block_at(listed) if place in admitted]
        entries = entries_asked(question, hit, block, shares)
        if entries is None:
            before = [best] if section[best].role == "prose" else []
            text, *rest = parts_of_list(passage, before, block)
            return Excerpt(without_pointers(text), best, tuple(rest), bool(rest))
        places = {*passage.lead_in(listed), *entries}
    for place in sorted(shares, key=lambda place: -shares[place]):
        wider = places | {*needed_with(passage, place)} & {*admitted}
        is_prose = section[place].role == "prose" and (listed is None or place not in places)
        if is_prose and shares[place] >= _LEAST_SHARE and _fits(section, wider):
            places = wider
    if listed is None:
        # The caller asked the FAQ's own question, so its author knew best where to start.
        opening = places | set(needed_with(passage, 0))
        if hit.faq_cosine > _SAME_QUESTION and 0 in shares and _fits(section, opening):
            places = opening
        places = _with_what_follows(question, passage, places, admitted)
    return _excerpt(question, passage, sorted(places), best, admitted)


def _with_what_follows(
    question: Question, passage: Passage, places: set[int], admitted: Sequence[int]
) -> set[int]:
    """The paragraph goes on while the answer is short, unless a figure has settled the matter."""
    section, block = passage.section, passage.block_at(max(places))
    most_words = _LONGEST_SEVERAL_WORDS if question.may_want_several else _USUAL_WORDS
    if question.wants_a_figure and any(find_quantities(section[at].text) for at in places):
        return places
    if len(places) == 1 and section[min(places)].length <= _USUAL_WORDS / 2:
        most_words = (
            _LONGEST_SEVERAL_WORDS if len(block) > 1 and min(places) == block.start else most_words
        )
    for place in range(min(places) + 1, block.stop):
        if place not in places and points_elsewhere(section[place].text):
            break
        if place not in admitted or sum(section[at].length for at in {*places, place}) > most_words:
            break
        places = places | {place}
        most_words = most_words if question.may_want_several else _USUAL_WORDS
    return places


def shares_of(hit: Hit, pointed: Mapping[int, float]) -> dict[int, float]:
    """Each sentence's chance of being the one wanted."""
    odds = {
        place: math.exp(
            _CLOSENESS_WEIGHT * hit.closeness[place]
            + _POINTED_WEIGHT * math.log(chance + _UNPOINTED)
        )
        for place, chance in pointed.items()
    }
    return {place: each / sum(odds.values()) for place, each in odds.items()}


def _excerpt(
    question: Question, passage: Passage, places: list[int], best: int, admitted: Sequence[int]
) -> Excerpt:
    section = passage.section
    said = [narrowed(section[place], question) for place in places]
    text = without_pointers(as_reply(passage, places, said))
    entries = [place for place in places if section[place].is_entry]
    block = passage.block_at(entries[0]) if entries else range(0)
    others = [at for at in block if section[at].is_entry and at not in places and at in admitted]
    if others and not section[entries[0]].label and not states_hours(section[entries[0]]):
        left = [at for at in block if at not in places and at in admitted]
        return Excerpt(text, best, tuple(parts_of_list(passage, [], left)), True)
    later = [place for place in range(places[-1] + 1, len(section)) if place in admitted]
    earlier = [place for place in range(places[-1]) if place not in places and place in admitted]
    rest = parts_of_list(passage, [], later or earlier, brief=False)
    last = section[places[-1]]
    is_row = len(entries) <= 1 and bool(last.label or (len(places) == 1 and last.is_fragment))
    return Excerpt(text, best, tuple(rest), is_row=is_row)


def _week(question: Question, passage: Passage, best: int, admitted: Sequence[int]) -> list[int]:
    """The hours of every day, for a question about hours that names no day."""
    section = passage.section
    if not question.is_about_hours or question.scope.days or question.scope.holidays:
        return []
    timetable = [at for at in admitted if at >= passage.span.start and states_hours(section[at])]
    if best not in timetable and not (section[best].role == "lead_in" and best + 1 in timetable):
        return []
    start = passage.block_at(best).start if section[best].role != "prose" else best
    week: list[int] = []
    covered: set[int] = set()
    around = [at for at in admitted if states_hours(section[at])]
    for place in sorted(around, key=lambda at: (at < start, abs(at - start))):
        days = days_in(section[place].text)
        if days & covered and section[place].block != section[best].block:
            break
        if not days & covered:
            week, covered = [*week, place], covered | days
    week = sorted({*week, *passage.lead_in(best)})
    said = with_like_days_joined([section[place] for place in week])
    return week if len(week) > 1 and sum(s.length for s in said) <= _LONGEST_WEEK_WORDS else []


def _list_after(question: Question, passage: Passage, place: int) -> int | None:
    """Where the list starts that this sentence announces."""
    section = passage.section
    following = passage.block_at(place).stop
    if following == len(section) or section[following].role == "prose":
        return None
    count = sum(section[at].is_entry for at in passage.block_at(following))
    is_introduced = section[following].role == "lead_in" and following == place + 1
    is_wanted = is_introduced and question.may_want_several and section[following].length < 5
    return following if is_wanted or points_ahead(section[place].text, count) else None


def _fits(section: Sequence[Sentence], places: set[int]) -> bool:
    return sum(section[place].length for place in places) <= LONGEST_ANSWER_WORDS
