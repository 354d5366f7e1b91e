"""What a notice closes: the organisation, or a part of it, a road or a neighbour.

A notice in doubt is the organisation's, since a missed closure sends someone to a locked door.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from voicerag.index.passages import Passage
from voicerag.index.places import SITE, Places
from voicerag.text.days import DAY_PHRASE
from voicerag.text.words import content_stems, content_words, stem

_I = re.IGNORECASE
_CLAUSE = re.compile(r"([^,:;()|–—]*?)\b(clos(?:e[ds]?|ing)|shuts?|(?:re-?)?opens?)\b", _I)
_ASIDE = re.compile(r"(?:, [^,]+,| \([^)]+\))(?= (?:is|are|will)\b)")
_LIST_COMMA = re.compile(r",(?=(?:,?(?: \w+){1,3}){0,3},? and )")
_AND = re.compile(r" (?:and|&|as well as|including)\b|/")
_VERB = re.compile(
    r"\b(?:is|are|was|were|will|shall|has|have|must|may|does|do|needs?|remains?|stays?|\w+n['’]t)\b",
    _I,
)
_PLACED = "at|in|on|to|by|near|outside|behind|opposite|across"
# The subject starts at the last "the" that does not say where it is.
_LEAD_IN = re.compile(
    r"^.*(?:\b(?:that|so|because|but)\b| - )"
    rf"|^.*\b(?!(?:{_PLACED}|of|from) )\w+ (?=(?:the|our|all|both)\b)",
    _I,
)
_WHERE = re.compile(rf"(?<=\w) (?:{_PLACED}|next) .*")
_REASON = re.compile(r"\b(?:because|due to|owing to|while)\b[^,.]*", _I)
_PREMISES = re.compile(
    r"(?:branch|office|clinic|campus|location|cent(?:er|re)|site|surger(?:y|ie)|practice|building"
    r"|facilit(?:y|ie)|premise|door|reception|business)(?:e?s)?"
)
_WE = re.compile(r"\b(?:we|us|everything|all (?:our )?(?:services|departments))\b", _I)
_CLOSES_PREMISES = re.compile(rf"\b(?:close|shut)\w? (?:the|our) {_PREMISES.pattern}\b(?! car)")
WAY_IN = re.compile(
    r"\b(?:road|street|avenue|lane|highway|bridge|car park|parking(?: lot)?|garage)s?\b", _I
)
_WAY_CLOSED = re.compile(
    rf"({WAY_IN.pattern})(?::| (?:closures?|is|are|will)\b)"
    r"|\b(?:clos(?:e|ing|ure of)|shut) (?:(?!at |on |in |for )\w+ ){0,3}"
    rf"({WAY_IN.pattern})(?! (?:{_PREMISES.pattern}|{SITE}))",
    _I,
)
_NEVER_OURS = re.compile(rf"(?:{WAY_IN.pattern}|\b(?:st|ave|rd|post office))$")
_SAYS_NOTHING = re.compile(
    r"main|whole|entire|two|three|four|every|day|please|note|holidays?|public|bank|early|late|\d.*"
    r"|temporarily|currently|permanently|usually"
)
_FEWEST_MENTIONS = 3


@dataclass(frozen=True)
class Subject:
    """A name has capitals and no article. A headline has no verb, so it may give only a reason."""

    words: tuple[str, ...]
    is_name: bool = False
    is_headline: bool = False


def subjects_of(undated: str, in_context: str) -> tuple[Subject, ...]:
    """What stands before "closed" or "opens" in a sentence without its dates; none for "we"."""
    text = DAY_PHRASE.sub(",", _LIST_COMMA.sub(" and", _ASIDE.sub("", undated)))
    found: list[Subject] = []
    for clause, verb in _CLAUSE.findall(text):
        if _WE.search(clause) or _CLOSES_PREMISES.search(text):
            ways = _WAY_CLOSED.findall(_REASON.sub("", text))
            return tuple(Subject((way.lower(),)) for _, way in ways if way)
        is_headline = not (_VERB.search(clause) or verb.lower().endswith("s"))
        for part in _AND.split(clause):
            said = _WHERE.sub("", _VERB.split(_LEAD_IN.sub("", part))[0]).strip()
            if named := tuple(w for w in content_words(said) if not _SAYS_NOTHING.fullmatch(w)):
                is_name = said.istitle() and not re.match(r"(?:The|Our|All|Both) ", said)
                found.append(Subject(named, is_name, is_headline))
        if not found:  # What is closed is not named, so a later "the lab is open" is an aside.
            break
    if not found and (way := _WAY_CLOSED.search(_REASON.sub("", in_context))):
        return (Subject(((way[1] or way[2]).lower(),)),)
    return tuple(found)


class Organisation:
    """What the documents call their owner: its `kind`, such as "library", and its name."""

    def __init__(self, passages: Sequence[Passage], places: Places) -> None:
        self._places = places
        self._mentions = Counter(each for passage in passages for each in {*passage.stems})
        kind = max(content_words(SITE.replace("(?:er|re)", "er centre")), key=self._count)
        self._most = self._count(kind)
        full_name = re.compile(rf"\b(?:[A-Z][\w.]* (?:of )?)+{kind.title()}\b")
        texts = [text for each in passages for text in (*each.headings, each.text)]
        found = (name for text in texts if kind.title() in text for name in full_name.findall(text))
        names = Counter(tuple(content_words(name)) for name in found).most_common()
        self._name = next((name for name, _ in names if len(name) > 1), ())
        self._parts = {
            *re.findall(r"\b(?:[Tt]he|[Oo]ur) (\w+) (?:is|has|opens)\b", "|".join(texts))
        }

    def others_among(self, subjects: Iterable[Subject]) -> set[str]:
        """A stem for each thing that is closed; none if the organisation is among them."""
        others = []
        for subject in subjects:
            if self._is(subject):
                return set()
            *first, last = subject.words
            # As in "Pool closed", and unlike "Staff training closed".
            is_place = last in self._parts or re.fullmatch(f"{SITE}|{_PREMISES.pattern}", last)
            if is_place or not subject.is_headline or _NEVER_OURS.search(" ".join(subject.words)):
                others.append(first[-1] if _PREMISES.fullmatch(last) else last)
        return set(content_stems(" ".join(others)))

    def _is(self, subject: Subject) -> bool:
        named, phrase = subject.words, " ".join(subject.words)
        if self._places.pattern.fullmatch(phrase) or all(map(_PREMISES.fullmatch, named)):
            return True
        if _NEVER_OURS.search(phrase):
            return False
        least = max(self._most, 1 if re.fullmatch(SITE, named[-1]) else _FEWEST_MENTIONS)
        if _PREMISES.fullmatch(named[-1]) or self._count(named[-1]) >= least:
            return not (
                subject.is_name and self._name and {*self._name}.isdisjoint(named[:-1] or named)
            )
        return {*named} <= {*self._name} or phrase == "".join(word[0] for word in self._name)

    def _count(self, word: str) -> int:
        return self._mentions[stem(word)]
