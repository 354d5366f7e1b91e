"""Paragraphs, lists and tables as sentences, and runs of those sentences as text to say."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from voicerag.documents.document import ItemList, Table
from voicerag.text.days import DAY_PHRASE, days_in
from voicerag.text.opening import CLOSED
from voicerag.text.quantities import Kind, find_quantities
from voicerag.text.sentences import NOTE_MARK, split_sentences
from voicerag.text.words import content_stems

# A detail is a later sentence of a list's item.
Role = Literal["prose", "lead_in", "item", "step", "row", "detail"]

_ARTICLE = re.compile(r"^(?:An?|The|Your|Our|Any) (?=\S)")
_LABELLED = re.compile(r"^([^:]{1,80}): \S")
BARE_LINK = re.compile(r"\W*(?:https?://\S+|www\.\S+/\S+|\S+\.(?:jpe?g|png|gif|svg|webp))\W*", re.I)
_SHORT_STEP_WORDS = 8
_LONGEST_USUAL_WORD = 20
_OPEN_END = re.compile(r"(?<!\.m)[.,;:]$")
_HOURS_COLUMN = re.compile(r"\b(?:hours|times?)$", re.IGNORECASE)
_STOP = re.compile(rf"[.!?][\"'”’)]*{NOTE_MARK}{{0,2}}$")
# Columns whose name adds nothing to "Flu shot: $30".
_PLAIN_COLUMN = re.compile(r"(?:details?|description|notes?|value|comments?|day)?", re.IGNORECASE)


@dataclass(frozen=True)
class Sentence:
    """`block` numbers the paragraph, list or table in its section; a lead-in has its list's.

    A row or a labelled item has a `label`; a row has its columns' names and wordings too.
    `before` and `after` are sentences from elsewhere on the page that limit it, to be said with it.
    """

    text: str
    role: Role = "prose"
    block: int = 0
    label: str = ""
    cells: tuple[tuple[str, str], ...] = ()
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    # The name of the column that a row's label is in. It is not said.
    label_column: str = ""

    @property
    def is_entry(self) -> bool:
        return self.role in ("item", "step", "row")

    @property
    def is_fragment(self) -> bool:
        return not _STOP.search(self.text)

    @property
    def states_hours(self) -> bool:
        return bool(self.days and ("time" in self.kinds or CLOSED.search(self.text)))

    @cached_property
    def days(self) -> frozenset[int]:
        return days_in(self.text)

    @cached_property
    def kinds(self) -> frozenset[Kind]:
        """Those of its quantities."""
        return frozenset(each.kind for each in find_quantities(self.text))

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(content_stems(self.text))

    @cached_property
    def length(self) -> int:
        """In words. Codes and other long words count as several, as they do to a model."""
        return max(len(self.text.split()), len(self.text) // _LONGEST_USUAL_WORD)


def list_sentences(items: ItemList, block: int) -> Iterator[Sentence]:
    for item in (item for item in items.items if item and not BARE_LINK.fullmatch(item)):
        first, *rest = split_sentences(item) or [item]
        labelled = _LABELLED.match(first)
        yield Sentence(
            first, "step" if items.ordered else "item", block, labelled[1] if labelled else ""
        )
        yield from (Sentence(text, "detail", block) for text in rest)


def row_sentences(table: Table, block: int) -> Iterator[Sentence]:
    for row in table.rows:
        filled = [(name, cell) for name, cell in zip(table.header, row, strict=False) if cell]
        if not filled:
            continue
        (first_name, label), *rest = filled
        if re.fullmatch(r"[\d\W]+", label):
            label = f"{first_name} {label}".strip()
        said = [(name, cell) for name, cell in rest if not BARE_LINK.fullmatch(cell)] or rest
        if _needs_no_column(label, said):
            said = [("", said[0][1])]
        facts = ((name, _fact(name, cell)) for name, cell in said)
        yield replace(row_of(label, facts, block), label_column=first_name)


def _needs_no_column(label: str, cells: Sequence[tuple[str, str]]) -> bool:
    """True of a day's hours, and of one text across the table, such as a break in a programme."""
    if len(cells) == 1:
        return bool(DAY_PHRASE.fullmatch(label) and _HOURS_COLUMN.search(cells[0][0]))
    texts = {cell for _, cell in cells}
    return len(cells) > 3 and len(texts) == 1 and bool(re.fullmatch(r"\D{4,}", texts.pop()))


def row_of(label: str, cells: Iterable[tuple[str, str]], block: int) -> Sentence:
    cells = tuple(cells)
    facts = ", ".join(fact for _, fact in cells)
    text = f"{label.rstrip(':')}: {facts}" if facts else label
    return Sentence(closed(text), "row", block, label, cells)


def as_text(sentences: Sequence[Sentence]) -> str:
    """Short items run on as one sentence, after their lead-in."""
    has_commas = {each.block for each in sentences if each.is_entry and "," in each.text}
    text = ""
    for before, sentence in zip([None, *sentences], sentences, strict=False):
        said = sentence.text
        if before is None:
            text = said
        elif before.block != sentence.block or not sentence.is_entry:
            text = f"{closed(text)} {said}"
        elif before.role == "lead_in" and before.is_fragment and not sentence.label:
            text = f"{text.rstrip(':,; ')}: {_lowered_article(said)}"
        elif _runs_on(before) and not sentence.label:
            # No "and": the list may just as well mean "or".
            comma = ";" if sentence.block in has_commas else ","
            link = (
                f"then {_uncapitalised(said)}"
                if sentence.role == "step"
                else _lowered_article(said)
            )
            text = f"{_OPEN_END.sub('', text)}{comma} {link}"
        else:
            text = f"{closed(text)} {said}"
    return closed(text).replace("’", "'") if text else ""


def _runs_on(entry: Sentence) -> bool:
    is_short_step = entry.role == "step" and entry.length <= _SHORT_STEP_WORDS
    return entry.is_entry and (entry.is_fragment or (is_short_step and entry.text.endswith(".")))


def closed(text: str) -> str:
    return text if _STOP.search(text) else f"{text.rstrip(',;: ')}."


def _fact(column: str, cell: str) -> str:
    cell = cell if cell.endswith(".m.") else cell.rstrip(".")
    if _PLAIN_COLUMN.fullmatch(column):
        return cell
    return f"{_uncapitalised(column.replace('_', ' '))} {cell}"


def _lowered_article(item: str) -> str:
    """Other capitals stay, since "Visa" and "Cash" cannot be told apart."""
    return _ARTICLE.sub(lambda found: found[0].lower(), item)


def _uncapitalised(text: str) -> str:
    first, *rest = text.split() or [""]
    is_name = first[1:] != first[1:].lower() or (rest and rest[0].istitle())
    return text if is_name else text[:1].lower() + text[1:]
