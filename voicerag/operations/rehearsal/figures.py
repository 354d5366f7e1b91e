"""A question for each price and opening time that the pages hold."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from voicerag.index.passages import Passage
from voicerag.index.speakable import Sentence
from voicerag.operations.rehearsal.approved import Approved
from voicerag.text.days import DAY_NAMES, DAY_PHRASE, days_in
from voicerag.text.opening import OPENING
from voicerag.text.patterns import FLAGS
from voicerag.text.quantities import Quantity, find_quantities
from voicerag.text.words import FUNCTION_WORDS, words
from voicerag.turn import Turn

_LONGEST_NAME_WORDS = 6
# Larger sums are budgets and appeals.
_HIGHEST_PRICE = 10_000
_FEE = re.compile(r"\b(?:costs?|price[sd]?|fees?|charge[sd]?|rates?|deposit|per)\b", FLAGS)
_GENERIC = re.compile(
    r"(?:[\W\d]|\b(?:our|and|the|prices?|pricing|list|structure|fees?|rates?|costs?|charges|schedule|opening"
    r"|open|hours|times|contact|home|details|amount|information|faqs?|rules|regulations)\b)*",
    FLAGS,
)
_IN_NAMES = frozenset(words("a an the of and or for to on per up one may before after over under"))
_CLAUSE_BREAK = re.compile(r"[;(]|, | / | (?:and|or|but) ")
# How a clause names what a price is for, with the price as "¤".
_NAMINGS = tuple(
    re.compile(each, FLAGS)
    for each in (
        r"\b(?:fee|cost|price|charge) (for [^¤]+?) (?:is|are) ¤",
        r"\b(?:an?|the) ((?:[\w-]+ ){1,3}(?:fee|charge|deposit)) of ¤",
        r"¤\)? ((?:[\w-]+ ){1,2}(?:fee|charge|deposit))\b",
        r"^([^¤]+?) (?:is|are|costs?)(?: \w+ly| just| from)? ¤",
        r"¤ (for [^¤]+?)\W*$",
    )
)
_WHAT_OPENS = re.compile(
    r"(?:^|, |\bthe )([^\d,:]+?)(?:: |(?: is| are| will| stays?| be| now)* (?:open|close))", FLAGS
)
_QUALIFIES = re.compile(r"(?:for|before|after)\b|(?:hour|dai|night|week|month|year)ly$", FLAGS)
_FOR_WHOM = re.compile(
    r"[\d<>]|(?:one|two|three|four|five|six|under|over|up to) "
    r"|(?:family|individual|single|couple|adult|child|children|junior|senior|student)s?$",
    FLAGS,
)


@dataclass(frozen=True)
class Probe:
    """A question to rehearse. One that was made from a page has the `figures` to be reached.

    A price has no `question` if its sentence does not show what it is for.
    """

    question: str
    kind: Literal["common", "price", "hours", "own"]
    source: str = ""
    sentence: str = ""
    figures: tuple[Quantity, ...] = ()

    def findings(self, turn: Turn, approved: Approved | None) -> dict[str, Any]:
        """`was` is the approved reply, if this one differs. An approved reply misses nothing."""
        was = approved.reply if approved and approved.differs_from(turn) else None
        is_approved = approved is not None and was is None
        return {
            "kind": self.kind,
            "page": self.source,
            "sentence": self.sentence,
            "missing": [] if is_approved else self.missing_from(turn.reply),
            "is_approved": is_approved,
            "was": was,
        }

    def missing_from(self, reply: str) -> list[str]:
        said = find_quantities(reply) if self.figures else []
        return [mine.text for mine in self.figures if not any(map(mine.stated_by, said))]


def figure_probes(passages: Sequence[Passage]) -> list[Probe]:
    """A figure that several pages give for one thing is asked for once."""
    probes: dict[str, Probe] = {}
    for passage in passages:
        for sentence in (each for each in passage.sentences if each.kinds & {"money", "time"}):
            for probe in (*_prices(passage, sentence), *_hours(passage, sentence)):
                first = probes.setdefault(probe.question.casefold() or probe.sentence, probe)
                if probe.kind == "price" and probe.missing_from(first.sentence):
                    probes[probe.sentence] = replace(probe, question="")
    return list(probes.values())


def _prices(passage: Passage, sentence: Sentence) -> Iterator[Probe]:
    is_listed = sentence.is_entry or sentence.is_fragment
    clauses = [("", each) for each in _CLAUSE_BREAK.split(sentence.text)]
    for column, text in sentence.cells or clauses:
        prices = tuple(each for each in find_quantities(text) if each.kind == "money")
        if not prices or (prices[0].number or 0) >= _HIGHEST_PRICE:
            continue
        marked = f"{text[: prices[0].start]}¤{text[prices[0].end :]}".strip()
        names = [found[1] for naming in _NAMINGS if (found := naming.search(marked))]
        names = [] if sentence.cells else [*names, marked.partition("¤")[0] * is_listed]
        name, topic = next(filter(None, map(_name, [sentence.label, *names])), ""), _topic(passage)
        asked = _how_much(name, _name(column), topic) if name else ""
        if topic and not name and _FEE.search(sentence.text):
            is_fee = _FEE.search(topic)
            asked = (
                f"what {_is(topic)} {_the(topic)}" if is_fee else f"what do you charge for {topic}"
            )
        question = asked and f"{asked[0].upper()}{asked[1:]}?"
        yield Probe(question, "price", passage.source, sentence.text, prices)


def _how_much(name: str, column: str, topic: str) -> str:
    """ "Weekly" and "two people" need their heading, and "flu shot" does not."""
    if not (_QUALIFIES.match(name) or _FOR_WHOM.match(name)):
        if _FEE.search(column):
            return f"what's {_the(column)} for {_the(name)}"
        return f"how much {_is(name)} {_the(name)} {column and _for(column)}".strip()
    what = _the(column) if _FEE.search(column) else f"it {column and _for(column)}".strip()
    return f"{topic and f'for {topic}, '}how much is {what} {_for(name)}"


def _hours(passage: Passage, sentence: Sentence) -> Iterator[Probe]:
    text, heading = sentence.text, passage.headings[-1]
    times = tuple(each for each in find_quantities(text) if each.kind == "time")
    days = days_in(text) or days_in(heading)
    is_listed = days and (sentence.is_entry or sentence.is_fragment) and OPENING.search(heading)
    if not (times and (is_listed or OPENING.search(text))):
        return
    day = f" on {DAY_NAMES[min(days)]}" if 0 < len(days) < len(DAY_NAMES) else ""
    named = (_name(each[1]) for each in _WHAT_OPENS.finditer(DAY_PHRASE.sub(",", text)))
    name = next(filter(None, named), "")
    if OPENING.search(name):
        question = f"What are {_the(name)}{day}?"
    elif name:
        question = f"When {_is(name)} {_the(name)} open{day}?"
    elif days or re.match(r"we\b|open|hours", text, FLAGS):
        question = f"When are you open{day}?"
    else:
        return
    yield Probe(question, "hours", passage.source, text, times[:2])


def _topic(passage: Passage) -> str:
    """A heading such as "1 on 1" or "May to October" needs the one above it."""
    *above, nearest = ["", *filter(None, map(_name, passage.headings[-2:]))]
    needs_more = any(above) and re.search(r"\d", nearest)
    return f"{above[-1]}, {nearest}" if needs_more else nearest


def _name(text: str) -> str:
    """As it would be said. Empty unless it is a short noun phrase that names something."""
    name = re.sub(r"\(.*?\)", "", text).strip(" :.,-–—*!")
    said = words(name)
    is_phrase = len(said) <= _LONGEST_NAME_WORDS and not FUNCTION_WORDS & set(said) - _IN_NAMES
    has_price = any(each.kind == "money" for each in find_quantities(name))
    if not is_phrase or has_price or _GENERIC.fullmatch(name) or said[-1] in _IN_NAMES:
        return ""
    return name.lower() if name.isupper() or name[1:].islower() else name


def _the(name: str) -> str:
    has_article = re.match(r"(?:an?|the) ", name, FLAGS)
    return f"{name[0].lower()}{name[1:]}" if has_article else f"the {name}"


def _for(name: str) -> str:
    return f"{name[0].lower()}{name[1:]}" if _QUALIFIES.match(name) else f"for {name}"


def _is(name: str) -> str:
    return "are" if re.search(r"[^sui]s$", name) else "is"
