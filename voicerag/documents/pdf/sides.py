"""Whether the two sides of a white strip are columns of text, or the cells of one table."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from voicerag.documents.grouping import gathered, parted
from voicerag.documents.lines import (
    as_item,
    ends_sentence,
    holds_fact,
    is_entry,
    is_labelled,
    is_value,
    plain,
    states_something,
)
from voicerag.documents.passes.columns import value_kind
from voicerag.documents.pdf.figures import is_figure, is_price
from voicerag.documents.pdf.lines import Line, Part, Word, lines_in, lines_of

_Thing = TypeVar("_Thing")
_LONGEST_LABEL_WORDS = 8


@dataclass
class _Cell:
    """A line and those that it wraps onto."""

    lines: list[Line]

    @property
    def text(self) -> str:
        return plain(" ".join(line.text for line in self.lines))

    @property
    def top(self) -> float:
        return self.lines[0].top

    @property
    def bottom(self) -> float:
        return self.lines[-1].bottom


def is_drawn_in_turn(left: Sequence[Part], right: Sequence[Part]) -> bool:
    """Writers finish one column before the next, but draw a table row by row."""
    first, second = (
        [w.order for line in lines_in(side) for w in line.words] for side in (left, right)
    )
    return bool(first and second) and (max(first) < min(second) or max(second) < min(first))


def are_independent(left_parts: Sequence[Part], right_parts: Sequence[Part]) -> bool:
    if not left_parts or not right_parts:
        return False
    top = max(min(part.top for part in side) for side in (left_parts, right_parts))
    bottom = min(max(part.bottom for part in side) for side in (left_parts, right_parts))
    left, right = (lines_in(side) for side in (left_parts, right_parts))
    if bottom <= top or max(len(left_parts), len(right_parts)) < 2:
        return False
    if len(left) < len(left_parts) or len(right) < len(right_parts):
        return True  # A ruled table is whole.
    in_turn = is_drawn_in_turn(left, right)
    if all(len(line.words) < 3 and line.text[0].islower() for line in right):
        # These are the ends of justified lines, or else the end of the last sentence.
        return in_turn and right[0].bottom < left[-1].top and not ends_sentence(left[-1].text)
    level = [line for line in right if any(abs(line.bottom - a.bottom) < 2 for a in left)]
    if _most(level, lambda line: len(line.phrases) == 1 and is_bare_value(line.text)):
        return False
    priced = [line for line in level if any(is_figure(each.text) for each in line.phrases)]
    bare = [line for line in priced if all(is_figure(each.text) for each in line.phrases)]
    if 2 * len(bare) > len(priced) and (bare[1:] or bare[0].phrases[1:] or is_price(bare[0].text)):
        return False  # They are named from across the strip.
    left_columns, right_columns = _columns(left), _columns(right)
    labels, beside = _cells(left_columns[0]), _cells(right_columns[0])
    labels = [cell for cell in labels if cell.bottom > top - cell.lines[0].size]
    pairs = [(a, b) for a in labels for b in beside if _are_level(a, b)]
    if _are_values(beside) or (len(left_columns) == 1 and _are_values(labels)):
        return _are_own_labels(right_columns) and _repeats(left_columns, right_columns)
    if len(pairs) < 0.7 * min(len(beside), sum(cell.top < bottom for cell in labels)):
        return True
    if any(map(_is_prose, beside)) and _has_own_prose(labels, beside):
        return True
    if len(left_columns) > 1 and _are_values(_cells(left_columns[-1])):
        is_own_table = in_turn and not is_drawn_in_turn(left_columns[0], left_columns[-1])
        return is_own_table or _repeats(left_columns, right_columns) or _stand_apart(left, right)
    return not _are_rows(pairs, in_turn=in_turn)


def _has_own_prose(cells: Sequence[_Cell], beside: Sequence[_Cell]) -> bool:
    """In a table, no paragraph in the first column begins halfway down the next cell."""
    return any(
        _is_prose(cell)
        and not any(_are_level(cell, other) for other in beside)
        and any(other.top < cell.bottom and cell.top < other.bottom for other in beside)
        for cell in cells
    )


def _are_rows(pairs: Sequence[tuple[_Cell, _Cell]], *, in_turn: bool) -> bool:
    """Of cells that stand level, as a table's do."""
    body = [pair for pair in pairs if not all(cell.lines[0].bold for cell in pair)] or pairs
    if len(body) > 1 and len(body) == len(pairs) and not any(map(_is_prose, body[0])):
        body = body[1:]  # The headings are not bold.
    first, second = [a for a, _ in body], [b for _, b in body]
    if _most(first + second, lambda cell: as_item(cell.text) or _is_fact(cell.text), share=0.6):
        return False
    if _most(first, lambda cell: cell.text.endswith("?")):
        return not _most(second, lambda cell: cell.text.endswith("?"))
    if not _most(first, _is_prose, share=0.45):
        has_facts = all(any(holds_fact(cell.text) for cell in side) for side in (first, second))
        return not (in_turn and has_facts)
    if in_turn or len(body) < 2 or _most(second, lambda cell: cell.lines[0].bold, share=0.45):
        return False
    has_one_header = len(pairs) - len(body) == 1 and pairs[0] != body[0]
    is_cell_by_cell = all(is_drawn_in_turn(a.lines, b.lines) for a, b in body)
    is_wrapped = any(len(cell.lines) > 1 for pair in body for cell in pair)
    return not _most(second, _is_prose, share=0.45) or (
        has_one_header and is_wrapped and is_cell_by_cell
    )


def _repeats(left: Sequence[Sequence[Line]], right: Sequence[Sequence[Line]]) -> bool:
    """Whether a table goes on beside itself, as "Monday 9-5" does beside "Thursday 9-8"."""
    if len(left) < 2 or len(right) % len(left):
        return False
    names = [[column[0].text for column in side[: len(left)]] for side in (left, right)]
    if not any(map(value_kind, names[0] + names[1])):
        return names[0][1:] == names[1][1:]
    kinds = [
        [value_kind(column[-1].text) for column in side[: len(left)]] for side in (left, right)
    ]
    return [*map(bool, kinds[0])] == [*map(bool, kinds[1])] and (
        kinds[0] == kinds[1] or len(left[0]) != len(right[0])
    )


def _are_own_labels(columns: Sequence[Sequence[Line]]) -> bool:
    """Times or dates may open a table's rows, with words after them."""
    return len(columns) > 1 and not _are_values(_cells(columns[1]))


def _stand_apart(left: Sequence[Line], right: Sequence[Line]) -> bool:
    """A table's header names every column, while a title stands alone over several.

    Prose or a list beside a table is no part of it either.
    """
    return all(
        len(side[0].phrases) == 1 and _most(side[1:], lambda line: len(line.phrases) > 1, share=0.3)
        for side in (left, right)
    ) or _most(right[1:], lambda line: line.text[0].islower() or as_item(line.text), share=0.6)


def _columns(lines: Sequence[Line]) -> list[list[Line]]:
    """Parted by the strips that run through all lines but a few, such as titles."""
    gapped = [line for line in lines if len(line.phrases) > 1]
    telling = gapped if len(gapped) > len(lines) / 3 else lines
    phrases = (phrase for line in telling for phrase in line.phrases)
    starts = [group[0].left for group in parted(phrases, lambda each: (each.left, each.right))]
    columns: list[list[Word]] = [[] for _ in starts]
    for line in lines:
        lefts = [phrase.left for phrase in line.phrases]
        for word in line.words:
            phrase_left = lefts[bisect_right(lefts, word.left) - 1]
            columns[max(bisect_right(starts, phrase_left) - 1, 0)].append(word)
    return [lines_of(column) for column in columns if column]


def _cells(lines: Sequence[Line]) -> list[_Cell]:
    width = max(line.right - line.left for line in lines)
    return list(map(_Cell, gathered(lines, lambda cell, line: _wraps(cell, line, width))))


def _wraps(cell: Sequence[Line], line: Line, width: float) -> bool:
    above = cell[-1]
    if line.top - above.bottom > 0.7 * line.size or as_item(line.text):
        return False
    if line.text[0].islower():
        return not is_bare_value(above.text)
    needed = line.words[0].right - line.left + line.size
    is_full = above.right - above.left + needed > 0.85 * width and len(above.words) > 3
    is_alike = (above.size, above.bold) == (line.size, line.bold)
    is_unfinished = not ends_sentence(above.text) and not is_entry(above.text)
    return is_full and is_alike and (is_unfinished or len(cell) > 1)


def _are_level(first: _Cell, second: _Cell) -> bool:
    slack = 0.3 * first.lines[0].size
    above, below = first.top - second.top, first.bottom - second.bottom
    on_one_baseline = abs(first.lines[0].bottom - second.lines[0].bottom) < slack
    return on_one_baseline or abs(above) < slack or abs(above + below) < 2 * slack


def _are_values(cells: Sequence[_Cell]) -> bool:
    texts = [cell.text for cell in cells]
    return _most(texts[1:] if texts[1:] and not is_bare_value(texts[0]) else texts, is_bare_value)


def is_bare_value(text: str) -> bool:
    is_number = not any(map(str.isalpha, text))
    is_short = len(text.split()) <= 2 and not ends_sentence(text) and not is_labelled(text)
    return is_number or is_value(text) or (is_short and value_kind(text) in ("number", "choice"))


def _is_fact(text: str) -> bool:
    """Whether it has both a label and a value, and so needs nothing from across the strip."""
    return is_labelled(text) or (is_entry(text) and not is_bare_value(text) and text[0].isupper())


def _is_prose(cell: _Cell) -> bool:
    text = cell.text
    if ends_sentence(text) and not text.endswith(".m."):
        return len(text.split()) > 2
    return len(text.split()) > _LONGEST_LABEL_WORDS or (
        states_something(text) and len(cell.lines) > 1
    )


def _most(things: Sequence[_Thing], test: Callable[[_Thing], object], share: float = 0.5) -> bool:
    return sum(bool(test(thing)) for thing in things) > share * len(things)
