"""Making a sentence stand alone: with what it leans on, and with its conditions."""

import re
from collections.abc import Sequence
from functools import lru_cache

from voicerag.documents.lines import NEGATING
from voicerag.index.faq import opens_with_verdict, with_its_question
from voicerag.index.passages import Passage
from voicerag.index.speakable import Sentence, as_text
from voicerag.text.audiences import AUDIENCE
from voicerag.text.quantities import find_quantities
from voicerag.text.sentences import split_sentences
from voicerag.text.words import content_stems, words

LONGEST_ANSWER_WORDS = 45
_LONGEST_CAPTION_WORDS = 3
_LONGEST_HEADING_WORDS, _LONGEST_CONDITION_WORDS = 8, 14

# "2. Fees" and "2.1 Fees" are numbered. "16 Years and Under" and "1.5 Mile Loop" are not.
_NUMBERING = re.compile(
    r"^(?:step \d{1,2}[.):]?|\d{1,2}(?:\.\d+)*[.)]|\d{1,2}(?:\.\d+){2,}) (?=(?-i:[A-Z]))", re.I
)
_SECTION_NUMBER = re.compile(r"^\d{1,2}\.[1-46-9]\d? (?=[A-Z])")
_TO_CALL = re.compile(r"\b(?:call|dial|ring|text) \d+", re.IGNORECASE)
_FOR_SOME = re.compile(
    rf"\bonly\W*$|^(?:for )?(?:\w+ )?(?:{AUDIENCE.pattern}|\w*holders|concessions|veterans)\W*$"
    r"|\b(?:under|over)[ -]\d",
    re.IGNORECASE,
)
_OPENER = r"^(?:(?:on|in|at|for|from|during|after|before)\b[^,.]{0,25}?,? )?"
_EMPTY_IT = re.compile(r"^it(?:'s|’s| is| may be| can be) (?:not |also )?\w+ (?:to|that)\b", re.I)
_LEANS_BACK = re.compile(
    _OPENER + r"(?:it|they|he|she|its|their|these|those|both|neither|such)\b"
    r"|^(?:this|that) (?:is|was|does|will|can|may|must|\w+ly|\w+s)\b"
    r"|^(?:after|before|for|in) (?:that|this|then)\b"
    r"|^(?:otherwise|however|but|then|instead|if so|if not|every\w+ else|there is no \w+[,.])"
    r"|^(?:\w+ ){1,4}(?:of them|it|them|one)\b(?! (?:of|day|week|month|year|hour))",
    re.IGNORECASE,
)
_QUALIFIES = re.compile(
    r"^(?:however|but|except|otherwise|unless|only|after that|note)\b"
    r"|^(?:this|that|it|they|these)\b.*\b(?:not|only|cannot|never)\b"
    r"|\bexceptions?\b",
    re.IGNORECASE,
)
_BARE_VERDICT = re.compile(r"(?:yes|no|sure|absolutely|certainly|not yet|of course)\W*", re.I)


def leans_back(text: str) -> bool:
    return bool(_LEANS_BACK.search(text)) and not _EMPTY_IT.match(text)


def needed_with(passage: Passage, position: int) -> range:
    """The positions of a sentence and of the neighbours that it cannot be understood without."""
    section = passage.section
    if section[position].role == "row":
        return range(position, position + 1)
    start, stop = position, position + 1

    def fits(first: int, last: int) -> bool:
        return passage.length(range(first, last)) <= LONGEST_ANSWER_WORDS

    def runs_on(at: int) -> bool:
        """Whether the sentence at `at` belongs to the same prose or item as the one before."""
        if not 0 < at < len(section):
            return False
        return section[at].role == "detail" or section[at].role == section[at - 1].role == "prose"

    while runs_on(start) and leans_back(section[start].text) and fits(start - 1, stop):
        start -= 1
    if runs_on(start) and _BARE_VERDICT.fullmatch(section[start - 1].text):
        start -= 1
    if runs_on(start) and section[start - 1].text.endswith("?"):
        start -= 1
    if runs_on(stop):
        text = section[position].text
        says_too_little = _BARE_VERDICT.fullmatch(text) or text.endswith(("?", ":"))
        if says_too_little or _QUALIFIES.search(section[stop].text):
            stop += 1
    return range(start, stop)


def standing_alone(passage: Passage, position: int) -> str:
    return as_reply(passage, sorted({*passage.lead_in(position), *needed_with(passage, position)}))


def as_reply(passage: Passage, positions: Sequence[int], said: Sequence[Sentence] = ()) -> str:
    """The sentences at `positions`, or `said` in their stead, with all that limits them."""
    chosen = [passage.section[position] for position in positions]
    text = _under_heading(passage, positions, said or chosen)
    for condition in reversed(_conditions(passage.headings)):
        if not set(words(condition)) <= set(words(text)):
            text = f"{condition}: {text}"
    for limit in reversed([limit for each in chosen for limit in each.before]):
        text = f"{_unsaid(limit, text)} {text}".lstrip()
    for limit in (limit for each in chosen for limit in each.after):
        text = f"{text} {_unsaid(limit, text)}".rstrip()
    return text


def _unsaid(limit: str, text: str) -> str:
    return " ".join(each for each in split_sentences(limit) if each.rstrip(".") not in text)


@lru_cache(maxsize=4096)
def _conditions(headings: tuple[str, ...]) -> list[str]:
    """A heading such as "Juniors (8 to 12)" or "Members only" limits all that is under it."""
    bare = [_NUMBERING.sub("", heading).rstrip(".:!") for heading in headings]
    return [
        heading
        for depth, heading in enumerate(bare)
        if not heading.endswith("?") and not _is_long(heading, _LONGEST_CONDITION_WORDS)
        # A title's figure is mostly a year or part of a name, and its audience the page's topic.
        if _has_figure(heading, is_title=not depth, is_own=depth == len(bare) - 1)
        or (_FOR_SOME.search(heading) and (depth or not AUDIENCE.search(heading)))
    ]


def _has_figure(heading: str, *, is_title: bool, is_own: bool) -> bool:
    found = find_quantities(_TO_CALL.sub("", _SECTION_NUMBER.sub("", heading)))
    figures = [each for each in found if each.kind != "phone"]
    if is_title:
        return is_own and any(each.kind == "duration" for each in figures)
    return any(is_own or each.kind in ("duration", "count") for each in figures)


def _under_heading(
    passage: Passage, positions: Sequence[int], sentences: Sequence[Sentence]
) -> str:
    first, heading = sentences[0], _NUMBERING.sub("", passage.headings[-1])
    text = as_text(sentences)
    if first.text == passage.headings[-1]:
        text = _NUMBERING.sub("", text)
    if opens_with_verdict(text):
        return _with_what_it_answers(passage, positions[0], text)
    is_negated = first.role != "prose" and NEGATING.search(heading)
    if passage.question and (positions[0] == 0 or is_negated):
        return with_its_question(passage.question, text, leans=leans_back(text))
    lacks_subject = bool(first.label) or first.is_fragment or leans_back(text)
    if first.role == "lead_in" and first.length > _LONGEST_CAPTION_WORDS:
        lacks_subject = False
    # A page's title over a row would only be noise, but a subheading says whose row it is.
    is_noise = bool(first.label) and len(passage.headings) == 1
    unsaid = set(content_stems(heading)) - set(content_stems(text))
    is_needed = (lacks_subject and not is_noise) or is_negated
    if not is_needed or not unsaid or passage.question or _is_long(heading, _LONGEST_HEADING_WORDS):
        return text
    return f"{heading.rstrip('.:!')}{',' if first.label else ':'} {text}"


def _with_what_it_answers(passage: Passage, position: int, text: str) -> str:
    """The page's yes or no answers the page's question, and the caller may have asked another."""
    earlier = (*passage.headings, *(each.text for each in passage.section[:position]))
    near = earlier[len(passage.headings) - 1 :]
    if asked := next((each for each in reversed(near) if "?" in each), None):
        return with_its_question(asked, text, leans=False)
    return f"{earlier[-1].rstrip('.:!')}: {text}"


def _is_long(heading: str, most_words: int) -> bool:
    return len(heading.split()) > most_words and not NEGATING.search(heading)
