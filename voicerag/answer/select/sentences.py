"""Which sentences of prose are said beside the likeliest one."""

from collections.abc import Mapping, Sequence

from voicerag.answer.select.pointers import points_elsewhere
from voicerag.answer.select.question import Question
from voicerag.knowledge.passages import Passage
from voicerag.knowledge.search import Hit
from voicerag.knowledge.standalone import LONGEST_ANSWER_WORDS, needed_with
from voicerag.text.quantities import find_quantities

# Another sentence is said if it is this likely to be wanted: in the paragraph, or outside it.
_LEAST_SHARE, _LEAST_SHARE_ELSEWHERE = 0.04, 0.25
_USUAL_WORDS, _MOST_WORDS = 40, 55
_SAME_QUESTION_COSINE = 0.7


def likely_sentences(
    passage: Passage, places: set[int], shares: Mapping[int, float], admitted: Sequence[int]
) -> set[int]:
    """`places`, and the prose that may be wanted as well, while the answer stays short."""
    section, places = passage.section, places & {*admitted}
    ranked = sorted(shares, key=lambda place: -shares[place])
    for place in ranked:
        is_beside = section[place].block == section[ranked[0]].block
        is_likely = shares[place] >= (_LEAST_SHARE if is_beside else _LEAST_SHARE_ELSEWHERE)
        wider = places | ({*needed_with(passage, place)} & {*admitted})
        if (
            section[place].role == "prose"
            and is_likely
            and passage.length(wider) <= LONGEST_ANSWER_WORDS
        ):
            places = wider
    return places


def with_context(
    question: Question, hit: Hit, places: set[int], admitted: Sequence[int]
) -> set[int]:
    """Adds the start of a FAQ's answer, and what follows in the paragraph: often a condition."""
    passage, section = hit.passage, hit.passage.section
    if hit.faq_cosine > _SAME_QUESTION_COSINE and 0 in admitted:
        opening = places | {*needed_with(passage, 0)}
        places = opening if passage.length(opening) <= LONGEST_ANSWER_WORDS else places
    if question.wants_a_figure and any(find_quantities(section[at].text) for at in places):
        return places
    paragraph = passage.block_at(max(places))
    for place in range(min(places) + 1, paragraph.stop):
        # A short first sentence often only names the subject, and the next has the substance.
        is_opener = places == {paragraph.start} and passage.length(places) <= _USUAL_WORDS / 2
        most_words = _MOST_WORDS if is_opener or question.may_want_several else _USUAL_WORDS
        is_idle = place not in places and points_elsewhere(section[place].text)
        if is_idle or place not in admitted or passage.length({*places, place}) > most_words:
            break
        places = places | {place}
    return places
