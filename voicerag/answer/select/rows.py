"""Cutting a table row down to the columns that were asked about."""

import re

from voicerag.answer.select.alternatives import without_other_bands
from voicerag.answer.select.question import Question
from voicerag.index.facts import Fact
from voicerag.index.speakable import Sentence, row_of
from voicerag.text.days import days_in
from voicerag.text.quantities import find_quantities
from voicerag.text.words import content_stems

# "How late are you open?" names the column that does not answer it.
_UNTRUSTED = frozenset(content_stems("open close start end time day hours"))
_CONDITION = re.compile(
    r"\b(?:only|if|unless|except|not|closed|must|requir\w+|restrict\w+|notes?)\b", re.I
)


def narrowed(fact: Fact, question: Question) -> Sentence:
    """A row keeps all its cells unless the question names some of its columns."""
    row = without_other_bands(fact, question)
    columns = [set(content_stems(name)) for name, _ in row.cells]
    if len(columns) < 2:
        return row
    asked = question.stems - set.intersection(*columns) - _UNTRUSTED - set(content_stems(row.label))
    wanted = [
        bool(column & asked or days_in(name) & question.scope.days)
        for (name, _), column in zip(row.cells, columns, strict=True)
    ]
    kinds = [{each.kind for each in find_quantities(cell)} for _, cell in row.cells]
    named = {
        kind for found, is_wanted in zip(kinds, wanted, strict=True) if is_wanted for kind in found
    }
    if not any(wanted):
        return row
    # A figure of another kind may be what is asked for: "how much is the judo room?"
    kept = (
        cell
        for cell, is_wanted, found in zip(row.cells, wanted, kinds, strict=True)
        if is_wanted
        or found - named
        or (_CONDITION.search(" ".join(cell)) and not days_in(cell[0]))
    )
    return row_of(row.label, kept, row.block)
