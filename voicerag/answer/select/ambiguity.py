"""Noticing that the organisation's sites answer differently, and the question names none."""

import re
from dataclasses import replace

from voicerag.answer.select.contenders import Contender
from voicerag.answer.select.question import Question
from voicerag.index.facts import Fact
from voicerag.index.places import Places
from voicerag.text.days import DAY_NAMES
from voicerag.text.opening import CLOSED
from voicerag.text.quantities import find_quantities
from voicerag.text.words import content_stems

_CLOSE_COSINE = 0.1
_MOST_OPTIONS = 4
_ASKS_FOR_THE_PLACE = re.compile(r"^(?:where|which)\b(?! (?:is|are|days?)\b)", re.IGNORECASE)
_ELSEWHERE = re.compile(r"\b(?:other|another|else\w*|both|all|either|each|not)\b", re.IGNORECASE)
_ON_EVERY_TIMETABLE = frozenset(content_stems(" ".join(("open close time hours", *DAY_NAMES))))


def places_to_choose_from(
    question: Question, best: Contender, contenders: list[Contender]
) -> tuple[str, ...]:
    """Empty if the answer is clear."""
    own = best.fact.scope.places
    if question.scope.places or len(own) != 1 or _ASKS_FOR_THE_PLACE.match(question.text):
        return ()

    def matched(fact: Fact) -> frozenset[str]:
        return question.stems & {*content_stems(" ".join((*fact.passage.headings, fact.text)))}

    least_closeness = best.hit.closeness[best.fact.position] - _CLOSE_COSINE
    rivals = (
        contender.hit.facts[position]
        for contender in contenders
        for position in contender.positions
        if contender.hit.closeness[position] > least_closeness
    )
    named = set(own)
    for rival in rivals:
        sites = rival.scope.places
        is_as_apt = matched(rival) >= matched(best.fact) - _ON_EVERY_TIMETABLE
        if len(sites) == 1 and is_as_apt and _differ(best.fact, rival):
            named |= sites
    return tuple(sorted(named)) if 2 <= len(named) <= _MOST_OPTIONS else ()


def at_site_named_earlier(
    question: Question, options: tuple[str, ...], places: Places
) -> Question | None:
    """The question about the site that the caller last named, if that is one of `options`."""
    for turn in (question.text, *reversed(question.earlier)) if options else ():
        if _ELSEWHERE.search(turn):
            break
        if named := places.named_in(turn):
            is_settled = len(named) == 1 and named <= {*options}
            scope = replace(question.scope, places=named)
            return replace(question, scope=scope) if is_settled else None
    return None


def _differ(one: Fact, other: Fact) -> bool:
    texts = (one.sentence, other.sentence)
    mine, theirs = map(find_quantities, texts)
    closed = [bool(CLOSED.search(text)) for text in texts]
    if closed[0] != closed[1] and any(q.kind == "time" for q in (theirs if closed[0] else mine)):
        return True
    shared_kinds = {each.kind for each in mine} & {each.kind for each in theirs}
    keys = [{each.key for each in side if each.kind in shared_kinds} for side in (mine, theirs)]
    return keys[0] != keys[1]
