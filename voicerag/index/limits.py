"""Tying each sentence to what limits it from afar: its footnote, its scope, its exceptions."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from voicerag.index.speakable import Sentence, as_text
from voicerag.text.sentences import NOTE_MARK
from voicerag.text.words import content_stems

_I = re.IGNORECASE
_LONGEST_LIMIT_WORDS = 60
_LONGEST_SCOPE_WORDS = 25
# A mark touches the text before it. "2 * 3" and "dial *67" have none.
_MARKED = re.compile(rf"(?:(?<=[^\s*†‡(])| (?=\S+$))({NOTE_MARK})(?![\w*†‡])")
_OPENS_NOTE = re.compile(rf"\(?({NOTE_MARK})\)?:? ?(?![*†‡]|(?<=\*)\d+\b(?! \w))(?=\S)")
_LIMITS = r"(?:exceptions?|exclusions?|restrictions?|limitations?|conditions|small print)"
_NAMES_LIMITS = re.compile(rf"(?:\w+ (?:and|&) )?{_LIMITS}(?: (?:and|&) \w+)?(?::|\W*$)", _I)
# "Below five" and "the floor below" say something; a pointer does not.
_POINTS_BELOW = re.compile(
    r"\b(?:see|refer to|read|listed|shown|described|outlined|noted|set out|except\w*|subject to"
    rf"|{_LIMITS})\b(?: \w+){{0,3}} below\b(?! (?:\d|age|the age))|\bsee (?:the )?{_LIMITS}\b",
    _I,
)
_PART = (
    r"(?:section|page|information|offers?|prices?|rates?|fees?|hours|times|rules|services"
    r"|benefits|discounts?|terms)"
)
_RESTRICTS = r".*\b(?:only|appl(?:y|ies)|valid|exclu\w+|(?:is|are) for|subject to|not include)\b"
_SCOPE_AHEAD = re.compile(
    rf"(?:(?:please )?note:? (?:that )?)?(?:(?:all (?:of )?)?the following|what follows"
    rf"|(?:everything|(?:all |the )+(?:\w+ ){{0,2}}\w+) (?:below|(?:in|on) this (?:section|page))"
    rf"|this (?:section|page))\b{_RESTRICTS}|(?:\S+ ){{1,5}}only[.:!]?$",
    _I,
)
_SCOPE_BEHIND = re.compile(rf"(?:all (?:of )?)?(?:the|everything) (?:\w+ )?above\b{_RESTRICTS}", _I)
_SCOPE_AROUND = re.compile(rf"(?:th(?:is|ese)|all) {_PART}\b{_RESTRICTS}", _I)
_OF_PRICES = re.compile(r"\b(?:prices?|rates?|fees?)\b", _I)
_SWEEPING = re.compile(r"\b(?:any\w*|all|every\w*|always|free)\b", _I)
_HAS_VERB = re.compile(r"\b(?:is|are|we|you|it|they|can|may|will|\w+s (?:\w+ )+only)\b", _I)


@dataclass
class Section:
    """All the text under one heading."""

    headings: tuple[str, ...]
    sentences: list[Sentence]

    def limit(self, at: int, *, before: str = "", after: str = "") -> None:
        old = self.sentences[at]
        self.sentences[at] = replace(
            old, before=_added(old.before, before), after=_added(old.after, after)
        )

    def stands_over(self, other: "Section") -> bool:
        depth = len(self.headings)
        return len(other.headings) > depth and other.headings[:depth] == self.headings


def tie_limits(sections: Sequence[Section]) -> None:
    """Fills in `before` and `after` for a document's sentences, and drops the notes' marks."""
    _tie_notes(sections)
    for number, section in enumerate(sections):
        later = sections[number + 1 :]
        below = list(takewhile(section.stands_over, later))
        _tie_scopes(section, below)
        _tie_exceptions(section, [*below, *later[len(below) : len(below) + 1]], later)


def _added(limits: tuple[str, ...], limit: str) -> tuple[str, ...]:
    return (*limits, limit) if limit and limit not in limits else limits


def _tie_notes(sections: Sequence[Section]) -> None:
    """A mark belongs to the next note that opens with it, or else to the last."""
    notes = list(_notes(sections))
    users: dict[tuple[int, int], list[str]] = {}
    for number, section in enumerate(sections):
        inherited = _MARKED.findall(" ".join(section.headings))
        section.headings = tuple(map(unmarked, section.headings))
        for at, sentence in enumerate(section.sentences):
            own = [mark for text in _texts(sentence) for mark in _MARKED.findall(text)]
            section.sentences[at] = bare = _without_marks(sentence)
            for mark in dict.fromkeys([*own, *inherited]):
                alike = [(place, text) for place, each, text in notes if each == mark]
                later = [note for note in alike if note[0] > (number, at)]
                for place, text in later[:1] or alike[-1:]:
                    section.limit(at, after=text)
                    users.setdefault(place, []).append(as_text([bare]))
    for (number, at), marked in users.items():
        if len(marked) == 1:  # "On large orders only" means nothing alone.
            sections[number].limit(at, before=marked[0])


def _notes(sections: Sequence[Section]) -> Iterator[tuple[tuple[int, int], str, str]]:
    """Each note's place, mark and text. It ends with its paragraph, or at the next note."""
    opened = set()
    for number, section in enumerate(sections):
        for at, first in enumerate(section.sentences):
            if mark := _OPENS_NOTE.match(first.text):
                opened.add(mark[1])
                yield (number, at), mark[1], _note_at(section.sentences, at)
    # Markdown takes a note that opens with a star for a list of one item.
    for number, section in enumerate(sections if "*" not in opened else ()):
        for at, first in enumerate(section.sentences):
            is_remark = not first.is_fragment or re.match(_RESTRICTS, first.text, _I)
            if first.role == "item" and is_remark and _is_lone_item(section.sentences, at):
                yield (number, at), "*", _note_at(section.sentences, at)


def _is_lone_item(sentences: Sequence[Sentence], at: int) -> bool:
    near = (*sentences[max(at - 1, 0) : at], *sentences[at + 1 : at + 4])
    return not any(each.is_entry and each.block == sentences[at].block for each in near)


def _note_at(sentences: Sequence[Sentence], at: int) -> str:
    first = sentences[at]
    rest = takewhile(
        lambda each: (
            each.block == first.block and not (each.is_entry or _OPENS_NOTE.match(each.text))
        ),
        sentences[at + 1 :],
    )
    return _briefly(map(_without_marks, (first, *rest)))


def _texts(sentence: Sentence) -> list[str]:
    return [sentence.text, *(name for name, _ in sentence.cells)]


def unmarked(text: str) -> str:
    opening = _OPENS_NOTE.match(text)
    return _MARKED.sub("", text[opening.end() if opening else 0 :]) or text


def _without_marks(sentence: Sentence) -> Sentence:
    cells = tuple((unmarked(name), unmarked(fact)) for name, fact in sentence.cells)
    text, label = unmarked(sentence.text), unmarked(sentence.label)
    return replace(sentence, text=text, label=label, cells=cells)


def _tie_scopes(section: Section, below: Sequence[Section]) -> None:
    """As "The following applies to members only" does, until another such sentence."""
    sentences = section.sentences
    ahead = [at for at in range(len(sentences)) if _opens_scope(sentences, at)]
    for at, scope in enumerate(sentences):
        if scope.is_entry or scope.length > _LONGEST_SCOPE_WORDS:
            continue
        if at in ahead:
            stop = next((other for other in ahead if other > at), len(sentences))
            reach = [(section, other) for other in range(at + 1, stop)]
            for each in below if stop == len(sentences) else ():
                reach += [(each, other) for other in range(len(each.sentences))]
        elif _SCOPE_BEHIND.match(scope.text):
            reach = [(section, other) for other in range(at)]
        elif _SCOPE_AROUND.match(scope.text) and scope.role != "lead_in":
            reach = [(section, other) for other in range(len(sentences)) if other != at]
        else:
            continue
        for each, other in reach:
            if not _OF_PRICES.search(scope.text) or "money" in each.sentences[other].kinds:
                each.limit(other, **{"before" if at in ahead else "after": as_text([scope])})


def _opens_scope(sentences: Sequence[Sentence], at: int) -> bool:
    scope = sentences[at]
    if scope.is_entry or not _SCOPE_AHEAD.match(scope.text):
        return False
    if not re.search(r"only\W*$", scope.text, _I) or re.search(
        "following|below|this", scope.text, _I
    ):
        # "The following items are excluded:" introduces its own list, and no more.
        return scope.role != "lead_in" or bool(re.search(r"\bappl(?:y|ies)\b", scope.text))
    # "Members only" at the top of a section is a sign over it.
    return at == 0 and not _HAS_VERB.search(scope.text)


def _tie_exceptions(section: Section, near: Sequence[Section], later: Sequence[Section]) -> None:
    """Those that a sentence points to, and those that are set apart under their own name."""
    sentences = section.sentences
    named = [at for at, each in enumerate(sentences) if at and _NAMES_LIMITS.match(each.text)]
    apart = [_block_at(sentences, at) for at in named]
    apart += [each.sentences for each in near if _is_exceptions(each) and _is_near(section, each)]
    for at, sentence in enumerate(sentences[: min(named, default=None)]):
        if _POINTS_BELOW.search(sentence.text) and sentence.role != "lead_in":
            is_to_limits = re.search(_LIMITS, sentence.text, _I)
            far = (each.sentences for each in later if is_to_limits and _is_exceptions(each))
            following = [each for each in sentences[at + 1 :] if each.block != sentence.block]
            pointed = next(iter(apart), None) or following or sentences[at + 1 :] or next(far, [])
            section.limit(at, after=_briefly(pointed))
        for exceptions in apart:
            if at == 0 or _SWEEPING.search(sentence.text) or _share_words(sentence, exceptions):
                section.limit(at, after=_briefly(exceptions))


def _is_exceptions(section: Section) -> bool:
    return bool(_NAMES_LIMITS.fullmatch(section.headings[-1]))


def _is_near(section: Section, exceptions: Section) -> bool:
    """Directly under it, or next after it. A clinic's "Conditions" are what it treats."""
    above = exceptions.headings[:-1]
    is_next = above == section.headings[:-1] and re.match("exc", exceptions.headings[-1], _I)
    return bool(is_next or above == section.headings) and not re.search(
        r"^conditions", exceptions.headings[-1], _I
    )


def _block_at(sentences: Sequence[Sentence], at: int) -> list[Sentence]:
    return list(takewhile(lambda each: each.block == sentences[at].block, sentences[at:]))


def _share_words(sentence: Sentence, others: Sequence[Sentence]) -> bool:
    return not sentence.stems.isdisjoint(content_stems(_briefly(others)))


def _briefly(sentences: Iterable[Sentence]) -> str:
    """Whole sentences, for as long as a listener can hold them."""
    said: list[Sentence] = []
    for sentence in sentences:
        if said and sum(each.length for each in (*said, sentence)) > _LONGEST_LIMIT_WORDS:
            break
        said.append(sentence)
    return as_text(said)
