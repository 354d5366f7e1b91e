"""Finds the lists and questions that were only typed, and turns pieces into blocks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import regex

from voicerag.documents.document import Block, Heading, ItemList, Paragraph, Table
from voicerag.documents.grouping import gathered
from voicerag.documents.lines import (
    as_item,
    ends_sentence,
    holds_fact,
    is_address,
    is_entry,
    is_labelled,
    is_value,
    join_lines,
    plain,
)
from voicerag.documents.passes.columns import DAY
from voicerag.documents.passes.pieces import Item, Piece, Text

_ASKED = re.compile(r"^(?:Q|Question)\s?\d*\s?[:.)]\s+", re.IGNORECASE)
_ANSWERED = re.compile(r"^(?:A|Answer)\s?\d*\s?[:.)]\s+")
_OPENING_QUESTION = re.compile(r"([^.?!]{5,200}\?)(?:\s+(.+))?")
_NUMBERED_QUESTION = re.compile(r"^\d{1,2}[.)] (?=.*\?$)")
# Ticks and crosses mean yes and no, so they stay.
_ICON = r"(?![©®™✔✅☑❌✖])[\p{Extended_Pictographic}\p{Emoji_Modifier}\ue000-\uefff\uf100-\uf8ff→←]"
_ICONS = regex.compile(rf"(?<!\w ?)(?:{_ICON})+|(?:{_ICON})+(?! ?\w)|(?![→←]){_ICON}")
_ICON_BULLET = regex.compile(rf"^(?:{_ICON})+ ?")
_LONGEST_LABEL_WORDS = 8
# In characters. Each nested item repeats it.
_LONGEST_LEAD_IN = 500


def with_lines_split(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """Each text on one line, and without its icons."""
    for piece in pieces:
        if isinstance(piece, Text):
            yield from _split_at_breaks(piece)
        elif not isinstance(piece, Heading | Item):
            yield piece
        elif text := _without_icons(piece.text):
            yield replace(piece, text=text)


def as_blocks(pieces: Sequence[Piece | Paragraph]) -> Iterator[Block]:
    for are_items, group in groupby(pieces, key=lambda piece: isinstance(piece, Item)):
        if are_items:
            yield from _lists([piece for piece in group if isinstance(piece, Item)])
        else:
            yield from (piece for piece in group if isinstance(piece, Heading | Paragraph | Table))


def _without_icons(text: str) -> str:
    return plain(text if text.isascii() else _ICONS.sub(" ", text)).replace(" : ", ": ")


def _split_at_breaks(piece: Text) -> Iterator[Piece]:
    """Line breaks are wrapping, unless the lines are a list."""
    lines = [line for line in map(plain, piece.text.split("\n")) if line]
    if len(lines) > 1:
        lines = [_ICON_BULLET.sub("• ", line) for line in lines]
    lines = _with_values([line for line in map(_without_icons, lines) if line])
    if len(lines) > 2 and (all(map(is_value, lines)) or all(map(_is_day, lines))):
        yield from (replace(piece, text=line) for line in lines)  # One column of two.
        return
    is_list = sum(map(_is_listed, lines)) > 1 and not _ASKED.match(lines[0])
    for group in gathered(lines, lambda group, line: not (is_list and _ends_item(group, line))):
        item = as_item(text := join_lines(group))
        is_listed = is_list and _is_listed(group[0])
        # Alone, a bold line with a number is a heading.
        if item and item.bullet and (is_listed or not (item.bullet.ordered and piece.bold)):
            yield Item(item.text, item.bullet.ordered)
        else:
            yield Item(text) if is_listed else replace(piece, text=text)


def _is_day(line: str) -> bool:
    return bool(DAY.match(line)) and _is_label(line) and not any(map(str.isdigit, line))


def _ends_item(item: list[str], following: str) -> bool:
    """An address goes on over several lines, but a phone number or a price does not."""
    if _is_listed(following):
        return True
    if not _is_listed(item[0]) or following[0].islower() or item[-1].endswith(","):
        return False
    return ends_sentence(following) or (holds_fact(item[-1]) and not is_address(" ".join(item)))


def _with_values(lines: list[str]) -> list[str]:
    """Lines that alternate between a day and its hours, say, are joined in pairs."""
    lead, rest = lines[: len(lines) % 2], lines[len(lines) % 2 :]
    labels, values = rest[::2], rest[1::2]
    if len(values) < 2 or not all(map(is_value, values)) or not all(map(_is_label, labels)):
        return lines
    return lead + [f"{a.rstrip(':')}: {b}" for a, b in zip(labels, values, strict=True)]


def _is_listed(line: str) -> bool:
    return as_item(line) is not None or is_entry(line) or is_labelled(line)


def with_questions(pieces: Sequence[Piece]) -> list[Piece]:
    """In a page of questions and answers, each question stands alone, as a heading would."""
    texts = [piece.text for piece in pieces if isinstance(piece, Text)]
    asked = sum(bool(_OPENING_QUESTION.fullmatch(text)) for text in texts)
    is_faq = asked >= max(2, len(texts) / 3)
    result: list[Piece] = []
    follows_question = False
    for piece in pieces:
        if isinstance(piece, Heading):
            piece = replace(piece, text=_NUMBERED_QUESTION.sub("", _ASKED.sub("", piece.text)))
        elif isinstance(piece, Text):
            is_marked = _ASKED.match(text := _NUMBERED_QUESTION.sub("", piece.text))
            text = _ASKED.sub("", _ANSWERED.sub("", text) if follows_question else text)
            found = _OPENING_QUESTION.fullmatch(text) if is_faq or is_marked else None
            if found and found[2] and (is_marked or not follows_question):
                result.append(replace(piece, text=found[1], bare=True))
                text = _ANSWERED.sub("", found[2])
            piece = replace(piece, text=text, bare=piece.bare or bool(found and not found[2]))
        result.append(piece)
        follows_question = isinstance(piece, Heading | Text) and piece.text.endswith("?")
    return result


def _lists(items: Sequence[Item]) -> Iterator[ItemList]:
    """Nested items take their parent's label, so that each can be said alone."""
    flat: list[Item] = []
    parents: list[Item] = []
    for item, following in zip(items, [*items[1:], None], strict=True):
        while parents and parents[-1].depth >= item.depth:
            parents.pop()
        labels = [parent.text.rstrip(":") for parent in parents if _is_label(parent.text)]
        is_parent = following is not None and following.depth > item.depth
        if not (is_parent and _is_label(item.text)):
            ordered = (parents[0] if parents else item).ordered
            flat.append(Item(": ".join([*labels, item.text]), ordered))
        parents.append(item)
    for ordered, group in groupby(flat, key=lambda item: item.ordered):
        yield ItemList(tuple(item.text for item in group), ordered)


def _is_label(text: str) -> bool:
    if text.endswith(":"):
        return len(text) <= _LONGEST_LEAD_IN
    is_short = len(text.split()) <= _LONGEST_LABEL_WORDS
    return is_short and not ends_sentence(text) and not is_entry(text)
