"""Unanswered questions, grouped by meaning."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from voicerag.inference.interfaces import Vectors
from voicerag.operations.review.records import Record, as_asked, day_of, is_refusal
from voicerag.text.words import words

SAME_MEANING = 0.7
MOST_WORDINGS_COMPARED = 20_000
_BLOCK_ROWS = 256

Embed = Callable[[Sequence[str]], Vectors]


@dataclass(frozen=True)
class Unanswered:
    """`question` is the commonest wording, and `conversations` has the latest first."""

    times: int
    question: str
    also_asked_as: list[str]
    nearest_source: str | None
    day: str
    conversations: list[str]


def unanswered(
    records: Sequence[Record], embed: Embed, counts: Callable[[Record], bool] = is_refusal
) -> list[Unanswered]:
    """The most frequent first. Each distinct wording is embedded once."""
    by_wording = defaultdict(list)
    for record in filter(counts, reversed(records)):
        by_wording[tuple(words(as_asked(record)))].append(record)
    wordings = sorted(by_wording.values(), key=len, reverse=True)
    compared, rarest = wordings[:MOST_WORDINGS_COMPARED], wordings[MOST_WORDINGS_COMPARED:]
    groups = defaultdict(list)
    if compared:
        vectors = embed([as_asked(wording[0]) for wording in compared])
        for wording, leader in zip(compared, leaders_of(vectors), strict=True):
            groups[leader].append(wording)
    found = map(_described, [*groups.values(), *([wording] for wording in rarest)])
    return sorted(found, key=lambda group: group.times, reverse=True)


def leaders_of(vectors: Vectors, threshold: float = SAME_MEANING) -> list[int]:
    """For each row, the nearest earlier leader within `threshold`; failing that it leads itself.

    Members are compared with the leader alone, so a group cannot drift through a chain of
    neighbours, and memory grows with the rows rather than with their square.
    """
    leaders: list[int] = []
    leads = np.zeros(len(vectors), dtype=bool)
    for start in range(0, len(vectors), _BLOCK_ROWS):
        end = start + _BLOCK_ROWS
        for row, similarities in enumerate(vectors[start:end] @ vectors[:end].T, start):
            to_leaders = np.where(leads[:end], similarities, -np.inf)
            nearest = int(to_leaders.argmax())
            leads[row] = to_leaders[nearest] < threshold
            leaders.append(row if leads[row] else nearest)
    return leaders


def _described(wordings: list[list[Record]]) -> Unanswered:
    turns = [record for wording in wordings for record in wording]
    turns.sort(key=lambda record: record["at"], reverse=True)
    sources = Counter(best["source"] for record in turns for best in record["candidates"][:1])
    question, *others = (as_asked(wording[0]) for wording in wordings)
    return Unanswered(
        times=len(turns),
        question=question,
        also_asked_as=others,
        nearest_source=sources.most_common(1)[0][0] if sources else None,
        day=day_of(turns[0]),
        conversations=list(dict.fromkeys(record["conversation"] for record in turns)),
    )
