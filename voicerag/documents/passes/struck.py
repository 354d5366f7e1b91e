"""Takes out what is hidden or struck out, with what only made sense beside it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, takewhile

from voicerag.documents.passes.tables import is_name, is_withdrawn_entry
from voicerag.documents.tree import Cell, Grid, Line, Node, Span, lines_in, with_children

_WAS = re.compile(r"(^|[.,;:!] |\()\s*(?:was|formerly|previously):?\s*$", re.IGNORECASE)


def without_struck(nodes: Sequence[Node]) -> Iterator[Node]:
    """A struck-out heading takes its section along, and a struck-out name its row or its value."""
    withdrawn_level = 0
    for node in nodes:
        if withdrawn_level:
            levels = (line.heading_level for line in lines_in([node]))
            if not any(level is not None and level <= withdrawn_level for level in levels):
                continue
            withdrawn_level = 0
        if not any(span.struck or span.hidden for line in lines_in([node]) for span in line.spans):
            yield node
            continue
        if isinstance(node, Grid):
            node = replace(node, rows=[_standing(row) for row in node.rows])
        if not isinstance(node, Line):
            yield with_children(node, without_struck)
        elif node.heading_level and _is_struck_name([node]):
            withdrawn_level = node.heading_level
        else:
            label = "".join(span.text for span in takewhile(lambda span: span.struck, node.spans))
            if not (label and is_withdrawn_entry(label, node.text.strip("\n"))):
                yield replace(node, spans=_shown(node.spans))


def _is_struck_name(nodes: Sequence[Node]) -> bool:
    lines = list(lines_in(nodes))
    struck = "".join(span.text for line in lines for span in line.spans if span.struck)
    return is_name(struck) and not any(line.text.strip() for line in lines)


def _standing(row: Sequence[Cell]) -> Sequence[Cell]:
    """The cells of a withdrawn row keep their places, for merged cells below them."""
    is_withdrawn = bool(row) and _is_struck_name(row[0].nodes)
    return [replace(cell, nodes=()) for cell in row] if is_withdrawn else row


def _shown(spans: Sequence[Span]) -> list[Span]:
    """ "Was $6, now $8" must not be said as "Was, now $8"."""
    kept: list[Span] = []
    left_over = ""
    for are_struck, group in groupby((s for s in spans if not s.hidden), lambda s: s.struck):
        if not are_struck:
            first, *rest = group
            kept += [replace(first, text=first.text.lstrip(left_over)), *rest]
            left_over = ""
        elif kept and (was := _WAS.search(kept[-1].text)):
            start = kept[-1].text[: was.start()]
            text, left_over = (start.rstrip(), ")") if was[1] == "(" else (start + was[1], " ,;")
            kept[-1] = replace(kept[-1], text=text)
    return kept
