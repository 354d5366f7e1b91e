"""Documents as sections under their headings, cut into passages that the judge reads whole."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from pathlib import PurePosixPath
from textwrap import wrap

from voicerag.documents.document import Block, Document, Heading, ItemList, Paragraph, Table
from voicerag.index.limits import Section, tie_limits, unmarked
from voicerag.index.speakable import (
    BARE_LINK,
    Role,
    Sentence,
    as_text,
    list_sentences,
    row_sentences,
)
from voicerag.text.audiences import AUDIENCE
from voicerag.text.sentences import split_sentences
from voicerag.text.units import UNITS
from voicerag.text.words import content_stems, stem

PASSAGE_WORDS = 70
# Short paragraphs mean little apart, but each word costs the judge time.
_JOINED_WORDS = 50
_STUB_WORDS = 12
_LONGEST_SENTENCE_CHARACTERS = 1000
_FEWEST_UNMARKED_ITEMS = 3
_LONGEST_TOPIC_WORDS, _MOST_TOPICS = 10, 20
_BARE_NUMBER = re.compile(r"(\d\d?) ([A-Z][a-z]*)")
_ONLY_POINTS = re.compile(r"(?:please )?see (?:the (?:\w+ ){1,2})?below\W*", re.IGNORECASE)
_POINTS_AHEAD = re.compile(r":$|^These\b|\b(?:the following|below|as follows)\b", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Passage:
    """The sentences at `span` in `section`, which is all the text under one heading."""

    source: str
    headings: tuple[str, ...]
    section: tuple[Sentence, ...]
    span: range
    is_outline: bool = False

    @property
    def sentences(self) -> tuple[Sentence, ...]:
        return self.section[self.span.start : self.span.stop]

    @cached_property
    def text(self) -> str:
        """A passage that starts in the middle of a list repeats its lead-in."""
        positions = sorted({*self.lead_in(self.span.start), *self.span})
        return as_text([self.section[position] for position in positions])

    @cached_property
    def stems(self) -> list[str]:
        """With its headings'."""
        return content_stems(" ".join((*self.headings, self.text)))

    @property
    def question(self) -> str | None:
        """The FAQ heading that this passage sits under, if it does."""
        return self.headings[-1] if self.headings[-1].endswith("?") else None

    def block_at(self, position: int) -> range:
        """The positions of the whole paragraph, list or table, which may go beyond this passage."""
        section, key = self.section, attrgetter("block")
        block = section[position].block
        return range(bisect_left(section, block, key=key), bisect_right(section, block, key=key))

    def length(self, positions: Iterable[int]) -> int:
        return sum(self.section[position].length for position in positions)

    def lead_in(self, position: int) -> list[int]:
        start = self.block_at(position).start
        return [start] if self.section[start].role == "lead_in" else []


def passages_of(document: Document) -> list[Passage]:
    passages = []
    parts = _sections(document)
    sections = [Section(headings, _sentences(blocks)) for headings, blocks, _ in parts]
    tie_limits(sections)
    for each, (_, blocks, topics) in zip(sections, parts, strict=True):
        headings, own = each.headings, each.sentences
        section = (*own, *_outline(topics, len(blocks)))
        passages += [Passage(document.id, headings, section, span) for span in _spans(own)]
        if outline := range(len(own), len(section)):
            passages.append(Passage(document.id, headings, section, outline, is_outline=True))
    return passages


def _sections(document: Document) -> list[tuple[tuple[str, ...], list[Block], list[str]]]:
    """Each section's headings, its own blocks, and the headings directly under it."""
    title = PurePosixPath(document.id).stem.replace("-", " ").replace("_", " ")
    sections: list[tuple[tuple[str, ...], list[Block], list[str]]] = [((title,), [], [])]
    trail: list[tuple[Heading, list[str]]] = []
    for block in _with_steps_marked(document.blocks):
        if not isinstance(block, Heading):
            sections[-1][1].append(block)
            continue
        trail = [(above, topics) for above, topics in trail if above.level < block.level]
        if trail:
            trail[-1][1].append(unmarked(block.text))
        trail.append((block, []))
        sections.append((tuple(dict.fromkeys(each.text for each, _ in trail)), [], trail[-1][1]))
    return sections


def _with_steps_marked(blocks: Sequence[Block]) -> list[Block]:
    """ "1 Apply", "2 Pay" become "1. Apply", "2. Pay". "1 Bedroom", "2 Bedrooms" count things."""
    headings = (block.text for block in blocks if isinstance(block, Heading))
    found = [each for each in map(_BARE_NUMBER.match, headings) if each]
    found = [each for each in found if each[2].lower() not in UNITS and not AUDIENCE.match(each[2])]
    are_steps = {"1", "2"} <= {each[1] for each in found} and len(
        {stem(e[2].lower()) for e in found}
    ) > 1
    steps = {each.string for each in found if are_steps and int(each[1]) <= len(found)}
    return [
        replace(block, text=block.text.replace(" ", ". ", 1))
        if isinstance(block, Heading) and block.text in steps
        else block
        for block in blocks
    ]


def _sentences(blocks: Sequence[Block]) -> list[Sentence]:
    sentences: list[Sentence] = []
    for number, block in enumerate(blocks):
        if isinstance(block, Paragraph):
            texts = tuple(filter(_says_something, split_sentences(block.text)))
            # Sentences announced by a colon are a list without its bullets.
            if len(texts) < _FEWEST_UNMARKED_ITEMS or not (
                sentences and sentences[-1].text.endswith(":")
            ):
                sentences += [Sentence(text, block=number) for text in texts]
                continue
            block = ItemList(texts)
        last = sentences[-1] if sentences else None
        if last and last.role == "prose" and (last.is_fragment or _POINTS_AHEAD.search(last.text)):
            sentences[-1] = replace(last, role="lead_in", block=number)
        if isinstance(block, ItemList):
            sentences += list_sentences(block, number)
        elif isinstance(block, Table):
            sentences += row_sentences(block, number)
    if sentences and _ONLY_POINTS.fullmatch(sentences[-1].text):
        sentences.pop()  # What it points to is a picture, or has a heading of its own.
    return [part for sentence in sentences for part in _bounded(sentence)]


def _bounded(sentence: Sentence) -> list[Sentence]:
    """Text without full stops is cut, since the judge's time grows with the passage."""
    if len(sentence.text) <= _LONGEST_SENTENCE_CHARACTERS:
        return [sentence]
    first, *rest = wrap(sentence.text, _LONGEST_SENTENCE_CHARACTERS, break_on_hyphens=False)
    role: Role = "detail" if sentence.is_entry else "prose"
    opening = replace(sentence, text=first, role=sentence.role if sentence.is_entry else role)
    return [opening, *(Sentence(text, role, sentence.block) for text in rest)]


def _says_something(text: str) -> bool:
    """A link with no words round it cannot be followed by ear."""
    return not BARE_LINK.fullmatch(text)


def _spans(section: Sequence[Sentence]) -> Iterator[range]:
    """Whole blocks share a passage while they fit; a longer block is cut into even parts."""
    start = stop = held = 0
    for _, group in groupby(section, key=lambda sentence: sentence.block):
        block = list(group)
        length = sum(sentence.length for sentence in block)
        if held and held + length > _JOINED_WORDS and not _is_stub(held, length):
            yield range(start, stop)
            start, held = stop, 0
        share = length / -(-length // PASSAGE_WORDS) if length > PASSAGE_WORDS else PASSAGE_WORDS
        for sentence in block:
            follows_lead_in = held and section[stop - 1].role == "lead_in"
            if held and held + sentence.length / 2 > share and not follows_lead_in:
                yield range(start, stop)
                start, held = stop, 0
            stop, held = stop + 1, held + sentence.length
    if held:
        yield range(start, stop)


def _is_stub(held: int, length: int) -> bool:
    return min(held, length) < _STUB_WORDS and held + length <= PASSAGE_WORDS


def _outline(topics: Sequence[str], block: int) -> tuple[Sentence, ...]:
    """Subheadings are a list too: the services, the plans, the ways to apply."""
    are_names = all(len(t.split()) <= _LONGEST_TOPIC_WORDS and not t.endswith("?") for t in topics)
    if not 2 <= len(set(topics)) <= _MOST_TOPICS or not are_names:
        return ()
    return tuple(Sentence(topic, "item", block) for topic in dict.fromkeys(topics))
