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
    passage: Passage, positions: set[int], shares: Mapping[int, float], admitted: Sequence[int]
) -> set[int]:
    """`positions`, and the prose that may be wanted as well, while the answer stays short."""
    section, positions = passage.section, positions & {*admitted}
    ranked = sorted(shares, key=lambda position: -shares[position])
    for position in ranked:
        is_beside = section[position].block == section[ranked[0]].block
        is_likely = shares[position] >= (_LEAST_SHARE if is_beside else _LEAST_SHARE_ELSEWHERE)
        wider = positions | ({*needed_with(passage, position)} & {*admitted})
        if (
            section[position].role == "prose"
            and is_likely
            and passage.length(wider) <= LONGEST_ANSWER_WORDS
        ):
            positions = wider
    return positions


def with_context(
    question: Question, hit: Hit, positions: set[int], admitted: Sequence[int]
) -> set[int]:
    """Adds the start of a FAQ's answer, and what follows in the paragraph: often a condition."""
    passage, section = hit.passage, hit.passage.section
    if hit.faq_cosine > _SAME_QUESTION_COSINE and 0 in admitted:
        opening = positions | {*needed_with(passage, 0)}
        positions = opening if passage.length(opening) <= LONGEST_ANSWER_WORDS else positions
    if question.wants_a_figure and any(find_quantities(section[at].text) for at in positions):
        return positions
    paragraph = passage.block_at(max(positions))
    for position in range(min(positions) + 1, paragraph.stop):
        # A short first sentence often only names the subject, and the next has the substance.
        is_opener = positions == {paragraph.start} and passage.length(positions) <= _USUAL_WORDS / 2
        most_words = _MOST_WORDS if is_opener or question.may_want_several else _USUAL_WORDS
        is_idle = position not in positions and points_elsewhere(section[position].text)
        if (
            is_idle
            or position not in admitted
            or passage.length({*positions, position}) > most_words
        ):
            break
        positions = positions | {position}
    return positions
