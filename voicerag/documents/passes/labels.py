"""Keeps a value with its label, and keeps facts that were set as headings readable."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from voicerag.documents.document import Block, Heading, ItemList, Paragraph
from voicerag.documents.lines import (
    ends_sentence,
    has_postcode,
    holds_fact,
    is_address,
    is_entry,
    is_value,
    plain,
    states_something,
)
from voicerag.documents.passes.columns import DAY
from voicerag.documents.passes.pieces import Edge, Item, Piece, Text

_PRICE = re.compile(r"[$£€]\s?\d|\d\s?[$£€]|^free$", re.IGNORECASE)
_PERIOD = re.compile(r"(?:/ ?|per |a )[a-z]+(?: [a-z]+)?|(?:month|year|week)ly|annually", re.I)
_LONGEST_LABEL_WORDS = 7
_LONGEST_VALUE_WORDS = 20
_SHORTEST_LIST_OF_HEADINGS = 3


def as_entry(pieces: Sequence[Piece]) -> Item | None:
    """ "Label: value", if that is all that the pieces of one element are."""
    if len(pieces) != 2 or not isinstance(pieces[0], Text) or not isinstance(pieces[1], Text):
        return None
    label, value = plain(pieces[0].text), plain(pieces[1].text)
    if "\n" in pieces[0].text.strip() or "\n" in pieces[1].text.strip():
        return None
    is_brief = len(value.split()) <= _LONGEST_VALUE_WORDS and not ends_sentence(value)
    if is_value(label):
        fits = (_is_label(value) or (pieces[0].bold and is_brief)) and not _PERIOD.fullmatch(value)
    else:
        is_marked = (pieces[0].bold and not pieces[1].bold) or label.endswith(":")
        fits = _is_label(label) and (is_value(value) or (is_marked and is_brief))
    return _entry(label, value) if fits else None


def with_labels(pieces: Sequence[Piece]) -> list[Piece]:
    """Joins values to the labels on the lines above them."""
    result: list[Piece] = []
    pieces = _with_zipped_columns(pieces)
    for index, piece in enumerate(pieces):
        if isinstance(piece, Heading) and piece.level > 0 and result and _is_only_fact(piece.text):
            piece = Text(piece.text)
        following = pieces[index + 1] if index + 1 < len(pieces) else None
        last = result[-1] if result else None
        if isinstance(piece, Heading) and isinstance(last, Heading) and piece.text == last.text:
            continue
        if (
            isinstance(piece, Text | Item)
            and isinstance(last, Text | Item)
            and _continues_address(last.text, piece.text, following)
        ):
            result[-1] = replace(last, text=f"{last.text.rstrip(',')}, {piece.text}")
            continue
        if isinstance(piece, Text) and isinstance(last, Text):
            if _goes_on(last, piece):
                result[-1] = replace(last, text=f"{last.text} {piece.text}")
                continue
            if _is_addressee(result, last) and is_address(piece.text):
                result[-1] = Text(f"{last.text}, {piece.text}")
                continue
            if _PERIOD.fullmatch(piece.text) and _PRICE.search(last.text) and is_value(last.text):
                result[-1] = Text(f"{last.text} {piece.text}")
                continue
            if is_value(piece.text) and _takes_value(result, last, following):
                result[-1] = _entry(last.text, piece.text)
                continue
        if isinstance(piece, Text) and piece.text.endswith(":") and isinstance(following, Item):
            piece = replace(piece, bold=False)  # A lead-in heads nothing beyond its list.
        result.append(piece)
    return list(_with_listed_entries(result))


def _with_zipped_columns(pieces: Sequence[Piece]) -> list[Piece]:
    """Days in one column and hours in the next come as all the labels and then all the values."""
    result: list[Piece] = []
    for are_values, group in groupby(
        pieces, key=lambda p: isinstance(p, Text) and is_value(p.text)
    ):
        run = list(group)
        values = [piece.text for piece in run if are_values and isinstance(piece, Text)]
        labels = [p.text for p in result[-len(run) :] if isinstance(p, Text) and DAY.match(p.text)]
        if len(values) == len(labels) > 1 and all(map(_is_label, labels)):
            result[-len(run) :] = map(_entry, labels, values)
        else:
            result += run
    return result


def _goes_on(line: Text, following: Text) -> bool:
    """Whether one sentence was broken into two paragraphs."""
    is_open = line.text[-1].isalpha() and not line.bold and len(line.text.split()) > 3
    starts_small = re.match(r"[a-z]+ ", following.text)
    return is_open and bool(starts_small) and ends_sentence(following.text)


def _with_listed_entries(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """Hours and prices are often typed as a paragraph to each line."""
    for are_entries, group in groupby(pieces, key=_is_short_entry):
        run = list(group)
        for piece in run:
            is_listed = are_entries and len(run) > 1
            yield Item(piece.text) if is_listed and isinstance(piece, Text) else piece


def _is_short_entry(piece: Piece) -> bool:
    if not isinstance(piece, Text) or ends_sentence(piece.text.removesuffix(".m.")):
        return False
    return is_entry(piece.text) and not is_value(piece.text)


def _continues_address(street: str, line: str, following: Piece | None) -> bool:
    """Site builders make a paragraph of each line, from the street down to the postcode."""
    if not _is_short(street) or not _is_short(line) or ":" in line:
        return False
    if not is_address(street) or has_postcode(street) or is_address(line, whole=True):
        return False
    after = following.text if isinstance(following, Text | Item) else ""
    is_town = _is_label(line) and has_postcode(after) and not is_address(after, whole=True)
    return has_postcode(line) or is_town


def _is_addressee(above: Sequence[Piece], name: Text) -> bool:
    """The line between "Write to:" and the street."""
    lead_in = above[-2] if len(above) > 1 else None
    return isinstance(lead_in, Text) and lead_in.text.endswith(":") and _is_label(name.text)


def with_spoken_facts(blocks: Sequence[Block]) -> Iterator[Block]:
    """Headings are never spoken, so what they state is given as text as well."""
    seen: set[str] = set()
    name = ""
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if isinstance(block, Heading):
            yield block
            name = block.text if _is_label(block.text) else ""
            is_empty = following is None or (
                isinstance(following, Heading) and following.level <= block.level
            )
            if block.text not in seen and _is_statement(block.text, is_empty=is_empty):
                yield Paragraph(block.text)
            seen.add(block.text)
        elif name and isinstance(block, Paragraph) and _is_price(block.text):
            yield Paragraph(_entry(name, block.text).text)
        else:
            yield block


def with_listed_headings(blocks: Sequence[Block]) -> Iterator[Block]:
    """Several headings in a row with nothing under them are a list set large."""
    run: list[Heading] = []
    for block in (*blocks, None):
        if isinstance(block, Heading) and (not run or block.level == run[0].level):
            run.append(block)
            continue
        is_closed = block is None or (isinstance(block, Heading) and block.level < run[0].level)
        empty = run if is_closed else run[:-1]
        is_list = len(empty) >= _SHORTEST_LIST_OF_HEADINGS
        if is_list and not any(heading.text.endswith(("?", ":")) for heading in empty):
            yield ItemList(tuple(heading.text for heading in empty))
            run = run[len(empty) :]
        yield from run
        run = [block] if isinstance(block, Heading) else []
        if block is not None and not run:
            yield block


def _takes_value(above: Sequence[Piece], label: Text, following: Piece | None) -> bool:
    before = above[-2] if len(above) > 1 else None
    if not _is_label(label.text) or (isinstance(before, Text) and is_value(before.text)):
        return False  # In the second case values come first, as in a timetable.
    if not label.bold and not label.bare:
        return True
    # A title with more than this value under it stays a title.
    if isinstance(following, Text):
        return following.bold if label.bold else _is_label(following.text)
    return following is None or isinstance(following, Heading | Edge)


def _entry(label: str, value: str) -> Item:
    return Item(f"{label.rstrip(': ')}: {value}")


def _is_label(text: str) -> bool:
    return _is_short(text) and not ends_sentence(text) and not (holds_fact(text) or is_value(text))


def _is_short(text: str) -> bool:
    return 0 < len(text.split()) <= _LONGEST_LABEL_WORDS


def _is_price(text: str) -> bool:
    return bool(_PRICE.search(text)) and is_value(text)


def _is_only_fact(text: str) -> bool:
    return _is_price(text) or (holds_fact(text) and is_value(text)) or is_address(text, whole=True)


def _is_statement(text: str, *, is_empty: bool) -> bool:
    if text.endswith(("?", ":")):
        return False
    if holds_fact(text) or states_something(text):
        return True
    return len(text.split()) >= 4 and (text.endswith(".") or (is_empty and text.endswith("!")))
