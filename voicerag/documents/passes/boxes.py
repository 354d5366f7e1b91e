"""Tick boxes, ticks and crosses: a list gives what is ticked, and the rest is said with a no."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from voicerag.documents.document import Heading
from voicerag.documents.lines import BOX, NEGATING, as_item, ends_sentence, plain
from voicerag.documents.marks import CROSSED_BOXES, CROSSES, EMPTY_BOXES, TICKED, TICKS, UNTICKED
from voicerag.documents.passes.pieces import Item, Piece, Text
from voicerag.documents.tree import Omission
from voicerag.text.sentences import split_sentences

_MARK = re.compile(f"({BOX})", re.MULTILINE)
# Apart, these are bullets or blanks. A line with both of a pair offers a choice.
_PAIRS = [
    (re.compile(filled), re.compile(empty))
    for filled, empty in (
        ("[◉●🔘](?![●○])", "(?<![●○])[○⚪]"),
        ("■", "□"),
        (r"\([xX]\)", r"\( \)"),
        (r"\[\*\]", r"\[ \]"),
        (r"(?<!\S)_+[xX]_+(?!\S)", r"(?<!\S)__+(?!\S)"),
    )
]
# These are bullets too, unless the list has ticks.
_SQUARES = "□◻❏❑▢"
_CHECKLIST = re.compile(
    r"\b(?:check ?list|to.?do|bring|pack(?:ing)?|remember|steps|before you\w*|will need)\b", re.I
)
_ANSWER = re.compile(r"(?:yes|no)(?:[,.]|$)", re.IGNORECASE)
_VERDICT = re.compile(r"yes|no|n/a", re.IGNORECASE)


@dataclass(frozen=True)
class _Box:
    mark: str
    item: Item
    level: float
    """The depth of the item that bears the mark."""


def with_boxes_read(pieces: Sequence[Piece]) -> list[Piece]:
    parts = [part for piece in pieces for part in _parts(piece)]
    is_filled = any(isinstance(p, _Box) and p.mark in TICKS + CROSSED_BOXES for p in parts)
    result: list[Piece] = []
    heading = ""
    for are_boxes, group in groupby(_with_nested(parts), key=lambda part: isinstance(part, _Box)):
        if are_boxes:
            last = result[-1] if result else None
            lead = plain(last.text) if isinstance(last, Text | Heading | Item) else ""
            boxes = [box for box in group if isinstance(box, _Box)]
            result += _listed(boxes, lead, heading, is_filled=is_filled)
            continue
        for piece in (part for part in group if not isinstance(part, _Box)):
            heading = piece.text if isinstance(piece, Heading) else heading
            result.append(piece)
    return result


def with_boxes_said(cell: str) -> str:
    """A cell or a heading, where no list can stand: "yes", "no", or "Cash, Cards; Checks: no"."""
    lead, boxes = _split(cell)
    if not boxes:
        return cell
    marks = {mark for mark, _ in boxes}
    chosen = [label or "yes" for mark, label in boxes if _is_yes(mark, marks)]
    if all(_VERDICT.fullmatch(label) for _, label in boxes) and not chosen:
        # "☐ Yes ☐ No" was left unanswered, but "✗ No" is an answer.
        return f"{lead} no".strip() if marks <= set(CROSSES) else ""
    refused = [
        _denial(mark, label).rstrip(".") if label else "no"
        for mark, label in boxes
        if not _is_yes(mark, marks) and not _VERDICT.fullmatch(label)
    ]
    return f"{lead} {'; '.join(filter(None, [', '.join(chosen), *refused]))}".strip()


def _parts(piece: Piece) -> Iterator[Piece | _Box]:
    if not isinstance(piece, Text | Item | Heading) or not _has_boxes(piece.text):
        yield piece
    elif isinstance(piece, Heading):
        yield replace(piece, text=with_boxes_said(plain(piece.text)))
    else:
        for has_boxes, lines in groupby(_lines(piece.text), key=lambda line: bool(_split(line)[1])):
            if has_boxes:
                yield from (part for line in lines for part in _line_parts(line, piece))
            else:
                yield replace(piece, text="\n".join(lines))


def _lines(text: str) -> list[str]:
    """A box's label may wrap, or stand on the line after it."""
    lines: list[str] = []
    for line in filter(None, map(plain, text.split("\n"))):
        goes_on = lines and _MARK.match(lines[-1]) and not _MARK.match(line)
        if goes_on and (line[0].islower() or _MARK.fullmatch(lines[-1])):
            lines[-1] += f" {line}"
        else:
            item = as_item(line)
            lines.append(item.text if item and _MARK.match(item.text) else line)
    return lines


def _line_parts(line: str, piece: Text | Item) -> Iterator[Piece | _Box]:
    lead, boxes = _split(line)
    item = piece if isinstance(piece, Item) else Item("")
    if all(not label or _VERDICT.fullmatch(label) for _, label in boxes):
        said = with_boxes_said(line)
        yield replace(piece, text=f"{said}." if said and lead else said)
        return
    if lead:
        yield Text(lead)
    yield from (_Box(mark, replace(item, text=label), item.depth) for mark, label in boxes if label)


def _split(line: str) -> tuple[str, list[tuple[str, str]]]:
    """What leads up to the boxes of a line, and each one's mark and label."""
    line = _with_pairs_marked(line)
    first, *rest = (part.strip(" ,;|") for part in _MARK.split(line))
    marks, labels = [_usual(mark) for mark in rest[::2]], rest[1::2]
    if not marks:
        return line, []
    labels[-1] = labels[-1] if labels[-1].strip(".!") else ""
    is_in_prose = ends_sentence(first.removesuffix(".m.")) or labels[0][:1].islower()
    if first[-1:] not in ":?" and is_in_prose and set(marks) <= set(TICKS):
        return line, []  # In a sentence, a tick is an ornament.
    if first and not labels[-1] and not (len(marks) == 1 and first.endswith((":", "?"))):
        lead, colon, first = first.rstrip(":").rpartition(": ")  # Each box follows its label.
        labels = [label.rstrip(":") for label in (first, *labels[:-1])]
        return lead + colon.strip(), list(zip(marks, labels, strict=True))
    if first and len(marks) == 1 and not first.endswith((":", "?")) and labels[0][0].islower():
        return line, []  # A sentence that speaks of the sign.
    lead = first if not first or first.endswith((":", "?", ".", "!")) else f"{first}:"
    return lead, list(zip(marks, labels, strict=True))


def _has_boxes(text: str) -> bool:
    return any(_MARK.search(_with_pairs_marked(line)) for line in text.split("\n"))


def _with_pairs_marked(line: str) -> str:
    if "●" in line and not re.search("[:?] [●○]", line):
        return line  # Two levels of bullets, run together in a cell.
    for filled, empty in _PAIRS:
        if filled.search(line) and empty.search(line):
            line = empty.sub(UNTICKED, filled.sub(TICKED, line))
    return line


def _usual(mark: str) -> str:
    if len(mark) == 1:
        return mark
    return TICKED if mark[1:-1].strip(" _") else UNTICKED


def _with_nested(parts: Sequence[Piece | _Box]) -> Iterator[Piece | _Box]:
    """An item under a box shares its mark."""
    above: _Box | None = None
    for part in parts:
        if above and isinstance(part, Item) and part.depth > above.item.depth:
            yield replace(above, item=part)
        else:
            above = part if isinstance(part, _Box) else None
            yield part


def _listed(boxes: Sequence[_Box], lead: str, heading: str, *, is_filled: bool) -> Iterator[Piece]:
    marks = {box.mark for box in boxes}
    is_negated = bool(NEGATING.search(lead))
    is_blank = marks <= set(EMPTY_BOXES)
    is_checklist = is_blank and _CHECKLIST.search(lead if is_filled else f"{heading} {lead}")
    if is_checklist or (is_negated and marks <= set(CROSSES)):
        yield from (box.item for box in boxes)
    elif is_blank and not is_filled and len(boxes) > 1 and not marks <= set(_SQUARES):
        yield Omission(
            f'the empty boxes from "{boxes[0].item.text[:40]}" on were left out, as a blank form; '
            "tick those that apply, or make them bullets"
        )
    else:
        beside: dict[float, set[str]] = {}
        for box in boxes:
            beside.setdefault(box.level, set()).add(box.mark)
        yield from (box.item for box in boxes if _is_yes(box.mark, beside[box.level]))
        # Under "Closed on:", a bare "Monday: no" would say the opposite.
        is_needed = lead.endswith(":") and (is_negated or "closed" in lead.lower())
        opening = f"{lead.rstrip(':')} " * is_needed
        for box in boxes:
            # Of "Yes" and "No", the ticked one says it all.
            if not _is_yes(box.mark, beside[box.level]) and not _ANSWER.match(box.item.text):
                yield Text(opening + _denial(box.mark, box.item.text))


def _is_yes(mark: str, marks: Collection[str]) -> bool:
    if mark in CROSSED_BOXES:
        return set(TICKS).isdisjoint(marks)
    if mark in _SQUARES:
        return set(TICKS + CROSSED_BOXES).isdisjoint(marks) and "■" not in marks
    return mark in TICKS or mark == "■"


def _denial(mark: str, label: str) -> str:
    if mark in CROSSES and (NEGATING.search(label) or "closed" in label.lower()):
        return label  # "✗ No smoking" says it already.
    # Later sentences tell more of what is not on offer, and alone would read as a yes.
    first = next(iter(split_sentences(label)), label)
    return f"{first if first.endswith('.m.') else first.rstrip('.!:')}: no."
