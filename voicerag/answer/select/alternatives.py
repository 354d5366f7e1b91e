"""Of rows or rules that differ by a band, ruling out those that are for somebody else.

A band that misses the caller's value is ruled out only by an alternative that holds it, so that
a lone limit is still said.
"""

from collections.abc import Sequence
from dataclasses import replace

from voicerag.answer.select.question import Question
from voicerag.index.bands import PRICED, Option
from voicerag.index.facts import Fact
from voicerag.index.speakable import Sentence, row_of
from voicerag.text.bands import Dimension
from voicerag.text.words import content_stems


def out_of_band(question: Question, fact: Fact) -> str | None:
    """Why the fact is ruled out, if it is for another age, date or the like."""
    found = (_ruled_out(own, rivals, question) for own, rivals in fact.rivalries)
    return next((f"another {dimension}" for dimension in found if dimension), None)


def is_in_band(question: Question, fact: Fact) -> bool:
    """Whether the fact has a band of its own, which holds a value that the caller gave."""
    verdicts = (_verdicts(own, question) for own, _ in fact.rivalries if own.positions)
    return any(each and all(each.values()) for each in verdicts)


def without_other_bands(fact: Fact, question: Question) -> Sentence:
    """Its row without the columns whose names are bands that miss the caller's value."""
    row, options = fact.passage.section[fact.position], [each for each in fact.columns if each]
    kept = tuple(
        cell
        for cell, column in zip(row.cells, fact.columns, strict=True)
        if not (column and _ruled_out(column, options, question))
    )
    if kept == row.cells:
        return row
    return replace(row, text=row_of(row.label, kept, row.block).text, cells=kept)


def _ruled_out(own: Option, options: Sequence[Option], question: Question) -> Dimension | None:
    missed = [each for each, holds in _verdicts(own, question).items() if not holds]
    for other in options if missed and not own.is_limit else ():
        verdicts = _verdicts(other, question)
        if all(verdicts.values()) and _is_alternative(own, other, question):
            for dimension in missed:
                if dimension in verdicts:
                    return dimension
    return None


def _verdicts(option: Option, question: Question) -> dict[Dimension, bool]:
    """For each dimension that both speak of, whether the option holds the caller's value."""
    return {
        dimension: any(band.meets(value) for band in option.bands for value in values)
        for dimension, values in question.circumstances.items()
        if any(band.dimension == dimension for band in option.bands)
    }


def _is_alternative(own: Option, other: Option, question: Question) -> bool:
    """The rink's season is no alternative to the pool's, for a caller who asks about the pool."""
    families, shared = {own.family, other.family}, own.stems & other.stems
    # "Under 4s go free" may stand in prose beside a list of prices.
    if len(families) > 1 and not ("prose" in families and PRICED in shared):
        return False
    if families == {"prose"} and not shared:
        return False
    if other.subject and other.subject <= own.stems and families == {"prose"}:
        return True
    asked = question.stems.union(content_stems(" ".join(question.earlier)))
    return not asked & own.subject - other.stems
