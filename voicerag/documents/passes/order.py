"""The passes that give a reader's tree its meaning, in order, the same for every format."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from voicerag.documents.document import Block
from voicerag.documents.passes import boxes, headings, labels, outline
from voicerag.documents.passes.calendars import with_calendars_dated
from voicerag.documents.passes.crosses import mark_crosses
from voicerag.documents.passes.layout import flatten
from voicerag.documents.passes.lone_boxes import with_labels_joined
from voicerag.documents.passes.oversize import without_oversize
from voicerag.documents.passes.struck import without_struck
from voicerag.documents.passes.superscripts import resolve_superscripts
from voicerag.documents.tree import Node, Omission

PASSES: tuple[Callable[[Sequence[Any]], Iterable[Any]], ...] = (
    # On the tree of spans.
    without_struck,
    resolve_superscripts,
    with_calendars_dated,
    flatten,
    # On a flat list of pieces.
    without_oversize,
    with_labels_joined,
    mark_crosses,
    boxes.with_boxes_read,
    outline.with_lines_split,
    outline.with_questions,
    labels.with_labels,
    headings.find_headings,
    outline.as_blocks,
    # On the document's blocks.
    labels.with_listed_headings,
    labels.with_spoken_facts,
)


def interpret(nodes: Iterable[Node]) -> tuple[tuple[Block, ...], list[str]]:
    """The blocks, and a word on whatever the reader or a pass left out."""
    parts: list[Any] = list(nodes)
    omissions: list[str] = []
    for run in PASSES:
        parts = list(run(parts))
        omissions += [part.what for part in parts if isinstance(part, Omission)]
        parts = [part for part in parts if not isinstance(part, Omission)]
    return tuple(parts), omissions
