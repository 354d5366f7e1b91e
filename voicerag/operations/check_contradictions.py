"""Finds two prices, times, periods or phone numbers given for what seems one thing."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field

from voicerag.index.passages import Passage
from voicerag.index.speakable import Sentence, closed
from voicerag.text.days import DAY_PHRASE, days_in
from voicerag.text.quantities import Quantity, find_quantities
from voicerag.text.words import content_stems, words

_NOUNS = {"money": "prices", "time": "times", "duration": "periods", "phone": "phone numbers"}
# Words that say how a figure is given, not what it is for.
_FRAMING = frozenset(
    content_stems(
        """cost price fee charge rate pay amount take last ready need usually typically normally now
        currently please call phone number line reach open close hours time office get give"""
    )
)
_CLAUSE_BREAK = re.compile(r";|,? (?:and|but|while) ")
_FREE = re.compile(r"(?:\b(?:is|are|price|cost|fee)|:) free\W*$", re.IGNORECASE)
_CLOSED = re.compile(r"\bclosed\b", re.IGNORECASE)
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+")
_LIMITS = frozenset({"before", "after", "under", "over", "not", "no", "most", "more"})
_EARLIER_CLAIMS_COMPARED = 50


@dataclass(frozen=True)
class Contradiction:
    about: str
    sources: tuple[str, str]
    sentences: tuple[str, str]
    headings: tuple[str, str] = field(compare=False)


@dataclass(frozen=True)
class _Claim:
    passage: Passage
    entry: Sentence
    sentence: str
    kind: str
    role: str
    subject: frozenset[Hashable]
    days: frozenset[int]
    figures: tuple[Quantity, ...]


def find_contradictions(passages: Sequence[Passage], organisation: str = "") -> list[Contradiction]:
    """Only sentences that name their subject in the same words are compared."""
    names = {stem for p in passages for stem in content_stems(" ".join(_NAME.findall(p.text)))}
    framing = _FRAMING | set(content_stems(organisation))
    earlier: dict[Hashable, list[_Claim]] = defaultdict(list)
    found = []
    for claim in (claim for passage in passages for claim in _claims(passage, framing)):
        alike = earlier[claim.kind, claim.role, claim.subject]
        for other in alike[:_EARLIER_CLAIMS_COMPARED]:
            if _disagree(other, claim) and _are_about_one_thing(other, claim, names - framing):
                sources = (other.passage.source, claim.passage.source)
                sentences = (other.sentence, claim.sentence)
                headings = (other.passage.headings[-1], claim.passage.headings[-1])
                found.append(Contradiction(_NOUNS[claim.kind], sources, sentences, headings))
                break
        alike.append(claim)
    return list(dict.fromkeys(found))


def _claims(passage: Passage, framing: frozenset[str]) -> Iterator[_Claim]:
    for entry in passage.sentences:
        sentence = closed(entry.text)
        clauses = _CLAUSE_BREAK.split(sentence)
        stand_alone = all(re.search(r"\b(?:is|are|costs?|takes?)\b", c) for c in clauses)
        for clause in clauses if stand_alone else [sentence]:
            quantities = find_quantities(clause)
            for kind, role, figures in _figures(clause, quantities):
                others = {quantity.key for quantity in quantities if quantity.kind != kind}
                about = _subject_words(clause, quantities, kind) - framing
                if re.match(r"(?:it|they|th[ei]se?|that)\b", clause, re.IGNORECASE) or (
                    not about and kind != "time"
                ):
                    about |= set(content_stems(passage.headings[-1])) - framing
                    about = about or {sentence}
                subject = frozenset(about | others)
                yield _Claim(
                    passage, entry, sentence, kind, role, subject, days_in(clause), figures
                )


def _figures(
    clause: str, quantities: Sequence[Quantity]
) -> Iterator[tuple[str, str, tuple[Quantity, ...]]]:
    """Kind, role and figures; "free" and "closed" are claims with no figure."""
    for kind in _NOUNS:
        figures = tuple(quantity for quantity in quantities if quantity.kind == kind)
        if kind == "time" and len(figures) == 2:
            yield from ((kind, "from", figures[:1]), (kind, "until", figures[1:]))
        elif kind == "time" and len(figures) == 1:
            ends = re.search(r"\b(?:clos\w+|until|till|ends?)\b", clause, re.IGNORECASE)
            yield kind, "until" if ends else "from", figures
        elif kind == "time" and not figures and _CLOSED.search(clause) and days_in(clause):
            yield kind, "from", ()
        elif figures or (kind == "money" and _FREE.search(clause)):
            yield kind, "", figures


def _subject_words(clause: str, quantities: Sequence[Quantity], kind: str) -> set[str]:
    for quantity in reversed(quantities):
        clause = f"{clause[: quantity.start]} {clause[quantity.end :]}"
    clause = DAY_PHRASE.sub(" ", _FREE.sub("", clause) if kind == "money" else clause)
    return set(content_stems(clause)) | _LIMITS.intersection(words(clause))


def _disagree(first: _Claim, second: _Claim) -> bool:
    if first.figures and second.figures and len(first.figures) != len(second.figures):
        return False
    pairs = list(zip(first.figures, second.figures, strict=False))
    if any(a.per and b.per and a.per != b.per for a, b in pairs):
        return False
    if not pairs:
        return first.figures != second.figures
    return not all(a.stated_by(b) or b.stated_by(a) for a, b in pairs)


def _are_about_one_thing(first: _Claim, second: _Claim, names: set[str]) -> bool:
    if (first.days or second.days) and not first.days & second.days:
        return False
    if first.sentence == second.sentence or _are_two_entries(first, second):
        return False
    one, other = (set(content_stems(" ".join(c.passage.headings))) for c in (first, second))
    if (one - other) & names and (other - one) & names:
        return False  # Two branches, people or products.
    # Sections of one document that are worded alike are parallel, as summer and winter hours are.
    # So are those of one name under different headings, as each department's "Hours".
    are_namesakes = first.passage.headings[-1] == second.passage.headings[-1] and one != other
    is_parallel = first.passage.source == second.passage.source and (
        are_namesakes or (one - other and other - one)
    )
    return not (is_parallel and (not first.subject or _wording(first) == _wording(second)))


def _are_two_entries(first: _Claim, second: _Claim) -> bool:
    """The entries of one list or table are for different cases, as a timetable's slots are."""
    one, other = first.entry, second.entry
    if first.passage.source != second.passage.source or not (one.is_entry and other.is_entry):
        return False
    is_one_block = first.passage.section is second.passage.section and one.block == other.block
    are_slots = all(claim.figures and claim.figures[0].start == 0 for claim in (first, second))
    return are_slots or (is_one_block and (one.label != other.label or not one.label))


def _wording(claim: _Claim) -> list[str]:
    return re.findall(r"[a-z]{3,}", DAY_PHRASE.sub(" ", claim.sentence).lower())
