"""Lists and tables: whether some entries are asked for or all, and how to say them all."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from voicerag.answer.select.question import Question
from voicerag.answer.select.timetable import with_like_days_joined
from voicerag.index.passages import Passage
from voicerag.index.speakable import Sentence, as_text
from voicerag.index.standalone import LONGEST_ANSWER_WORDS, as_reply, needed_with
from voicerag.text.days import days_in
from voicerag.text.quantities import find_quantities
from voicerag.text.words import content_stems

# Better a little long than "shall I go on?" for the last few words.
_LONGEST_WHOLE_WORDS = 62
_MOST_NAMED = 3
_STUB_WORDS = 4
# An entry is marked at this chance, or at this share of the likeliest entry's.
_MARKED, _NEAR_THE_BEST = 0.4, 0.5
_USUAL_WORDS = 35
_AHEAD = re.compile(r":$|\b(?:the following|below|as follows)\b", re.IGNORECASE)
_GLOSS = re.compile(r": | [–—-](?: |(?=[a-zA-Z]))")
_LONGEST_NAME_WORDS = 8
# "Dogs: not allowed" cannot be said as "Dogs".
_DENIES = re.compile(
    r"(?:: |, \w+ )(?:\w+ ){0,3}(?:no|not|never|closed|prohibited)\b|n['’]t\b", re.I
)


def list_at(passage: Passage, position: int) -> int | None:
    """A position in the list that this sentence belongs to or announces, if there is one."""
    section = passage.section
    if section[position].role != "prose":
        return position
    following = passage.block_at(position).stop
    if following == len(section) or section[following].role == "prose":
        return None
    count = sum(section[at].is_entry for at in passage.block_at(following))
    # "Examples include:" leans on the sentence before it.
    is_stub = section[following].role == "lead_in" and section[following].length <= _STUB_WORDS
    is_wanted = is_stub and following == position + 1
    return following if is_wanted or _points_ahead(section[position].text, count) else None


def _points_ahead(sentence: str, entries: int) -> bool:
    """Whether it announces a list of this many entries, as "there are three ways" does."""
    counts = (
        each.number for each in find_quantities(sentence) if each.kind == "count" and each.unit
    )
    return bool(_AHEAD.search(sentence)) or any(count == entries for count in counts)


def entries_asked(
    question: Question, passage: Passage, block: Sequence[int], chances: Mapping[int, float]
) -> list[int] | None:
    """The positions to say if some entries are singled out; None if the list is wanted."""
    section = passage.section
    owners = _owners(section, block)
    entries = list(dict.fromkeys(owners.values()))
    is_short = passage.length(block) <= LONGEST_ANSWER_WORDS
    if not entries or (is_short and not any(section[position].label for position in entries)):
        return None
    on_the_day = [at for at in entries if days_in(section[at].label) & question.scope.days]
    if 0 < len(on_the_day) <= _MOST_NAMED:
        return [position for position in owners if owners[position] in on_the_day]
    named = _named(question, passage, entries)
    likely = sorted((at for at in chances if at in owners), key=lambda at: -chances[at])
    if not likely or max(chances, key=chances.__getitem__) not in owners:
        return named or None
    least = _MARKED if named else min(_MARKED, _NEAR_THE_BEST * chances[likely[0]])
    marked = [position for position in likely if chances[position] >= least]
    wanted, read = ({owners[position] for position in some} for some in (marked, likely))
    if len(wanted) > _MOST_NAMED or (len(wanted) > 1 and wanted == read):
        return named or None
    positions = set(named)
    for position in marked:
        wider = positions | {owners[position], *needed_with(passage, position)}
        if position == marked[0] or passage.length(wider) <= LONGEST_ANSWER_WORDS:
            positions = wider
    for position in owners:
        is_next = position - 1 in positions and section[position].role == "detail"
        if is_next and passage.length({*positions, position}) <= _USUAL_WORDS:
            positions.add(position)
    return sorted(positions)


def _owners(section: Sequence[Sentence], block: Sequence[int]) -> dict[int, int]:
    """For each sentence of a list, the position where its entry starts."""
    owners: dict[int, int] = {}
    for position in block:
        if section[position].is_entry:
            owners[position] = position
        elif section[position].role == "detail":
            owners[position] = owners.get(position - 1, position)
    return owners


def _named(question: Question, passage: Passage, entries: Sequence[int]) -> list[int]:
    """The entries that the question names in full, which may lie beyond the passage read."""
    section = passage.section
    labels = {at: set(content_stems(section[at].label or _name(section[at]))) for at in entries}
    shared = Counter(stem for stems in labels.values() for stem in stems)
    context = [*passage.headings, *(section[at].text for at in passage.lead_in(entries[0]))]
    asked = question.stems - set(content_stems(" ".join(context)))
    telling = {stem for stem in asked if 0 < shared[stem] < len(entries)}
    scores = {at: sum(1 / shared[stem] for stem in labels[at] & telling) for at in entries}
    best = max(scores.values())
    named = [at for at in entries if scores[at] == best > 0]
    return [at for at in named if labels[at] <= question.stems]


def _name(entry: Sentence) -> str:
    """The start of "Kayak - for one person", or all of a short item."""
    name = _GLOSS.split(entry.text)[0]
    return name if len(name.split()) <= _LONGEST_NAME_WORDS else ""


def parts_of_list(
    passage: Passage, before: Sequence[int], block: Sequence[int], *, brief: bool = True
) -> list[str]:
    """The list in parts that are short enough to say, each ending where an entry does.

    With `brief`, a list too long for one part is first said by its entries' names alone.
    """
    positions = [*before, *block]
    whole = with_like_days_joined([passage.section[position] for position in positions])
    if not whole:
        return []
    parts = _in_parts(whole)
    if brief and len(parts) > 1 and (overview := _overview(whole)):
        parts = [
            overview,
            *_in_parts([each for each in whole if each.role not in ("prose", "lead_in")]),
        ]
    return [as_reply(passage, positions, parts[0]), *map(as_text, parts[1:])]


def _overview(sentences: Sequence[Sentence]) -> list[Sentence]:
    firsts = [each for each in sentences if each.role != "detail"]
    names = [
        replace(each, text=_name(each).rstrip(".") or each.text, label="", cells=())
        if each.is_entry and _is_only_described(each)
        else each
        for each in firsts
    ]
    return next((form for form in (firsts, names) if _length(form) <= _LONGEST_WHOLE_WORDS), [])


def _is_only_described(entry: Sentence) -> bool:
    """Its name may stand for it, since no price or denial would be lost."""
    has_figure = "money" in entry.kinds or (entry.kinds and find_quantities(_name(entry)))
    return not (has_figure or _DENIES.search(entry.text))


def _in_parts(sentences: Sequence[Sentence]) -> list[list[Sentence]]:
    parts: list[list[Sentence]] = [[]]
    left = _length(sentences)
    for sentence in sentences:
        held = _length(parts[-1])
        is_full = (
            held + sentence.length > LONGEST_ANSWER_WORDS and held + left > _LONGEST_WHOLE_WORDS
        )
        if is_full and held and parts[-1][-1].role != "lead_in":
            parts.append([])
        parts[-1].append(sentence)
        left -= sentence.length
    return parts


def _length(sentences: Sequence[Sentence]) -> int:
    return sum(sentence.length for sentence in sentences)
