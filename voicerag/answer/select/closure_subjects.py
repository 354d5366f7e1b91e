"""What a notice closes: the organisation, or a part of it, a road or a neighbour."""

import re
from collections import Counter
from datetime import date
from functools import cached_property

from voicerag.index.index import Fact, Index
from voicerag.index.places import SITE
from voicerag.text.dates import find_dates
from voicerag.text.days import DAY_PHRASE
from voicerag.text.patterns import splice
from voicerag.text.words import content_words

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
_PREMISES = (
    r"(?:branch|office|clinic|campus|location|cent(?:er|re)|site|surger(?:y|ie)|practice|building"
    r"|facilit(?:y|ie)|premise|door|reception|business)(?:e?s)?"
)
_ANY_PREMISES = re.compile(_PREMISES)
_WE = re.compile(r"\b(?:we|us|everything|all (?:our )?(?:services|departments))\b", _I)
_CLOSES_PREMISES = re.compile(rf"\b(?:close[ds]?|shuts?) (?:the|our) {_PREMISES}\b(?! \w+ing| car)")
_WAY_IN = r"(?:road|street|avenue|lane|highway|bridge|car park|parking(?: lot)?|garage)s?"
_WAY_CLOSED = re.compile(rf"\b({_WAY_IN})(?::| (?:closures?|is|are|will)\b)", _I)
_CLOSES_WAY = re.compile(
    r"\b(?:clos(?:e|ing|ure of)|shut) (?:(?!at |on |in |for )\w+ ){0,3}"
    rf"({_WAY_IN})\b(?! (?:{_PREMISES}|{SITE}))",
    _I,
)
_IS_WAY = re.compile(rf"\b(?:{_WAY_IN}|st|ave|rd)$")
_SAYS_NOTHING = re.compile(
    r"main|whole|entire|two|three|four|every|day|please|note|holidays?|public|bank|early|late|\d.*"
    r"|temporarily|currently|permanently|usually"
)
_FEWEST_MENTIONS = 3


def without_ways(name: str) -> str:
    """The Main Street Clinic does not close when Main Street does."""
    return re.sub(rf"\b{_WAY_IN}\b", "", name, flags=_I)


class Subjects:
    """A notice in doubt is the organisation's: a missed closure sends someone to a locked door."""

    def __init__(self, index: Index) -> None:
        self._index = index

    def others_in(self, notice: Fact) -> set[str]:
        """A noun for each thing that it is about. Empty if it is the organisation's own."""
        text = _LIST_COMMA.sub(" and", _ASIDE.sub("", notice.sentence))
        dates = find_dates(text, date(2000, 1, 1), self._index.places.country)
        text = DAY_PHRASE.sub(",", splice(text, ((one.start, one.end, ",") for one in dates)))
        others = set()
        for clause, verb in _CLAUSE.findall(text):
            if _WE.search(clause) or _CLOSES_PREMISES.search(text):
                return set(_CLOSES_WAY.findall(_REASON.sub("", text)))
            is_headline = not (_VERB.search(clause) or verb.lower().endswith("s"))
            for part in _AND.split(clause):
                subject = _WHERE.sub("", _VERB.split(_LEAD_IN.sub("", part))[0]).strip()
                if named := [w for w in content_words(subject) if not _SAYS_NOTHING.fullmatch(w)]:
                    if self._is_own(subject, named, notice):
                        return set()
                    if not is_headline or self._is_a_place(named):
                        others.add(named[-2] if _ANY_PREMISES.fullmatch(named[-1]) else named[-1])
            if not others:  # What is closed is not named, so a later "the lab is open" is an aside.
                break
        text = _REASON.sub("", f"{notice.passage.headings[-1]}: {notice.text}")
        way = _WAY_CLOSED.search(text) or _CLOSES_WAY.search(text)
        return others or ({way[1]} if way else set())

    def _is_own(self, subject: str, named: list[str], notice: Fact) -> bool:
        phrase, kind = " ".join(named), named[-1]
        if self._index.places.pattern.fullmatch(phrase) or all(map(_ANY_PREMISES.fullmatch, named)):
            return True
        if _IS_WAY.search(phrase) or phrase.endswith("post office"):
            return False
        is_our_kind = _ANY_PREMISES.fullmatch(kind) or self._is_commonest(kind)
        is_proper_name = subject.istitle() and not re.match(r"(?:The|Our|All|Both) ", subject)
        if self._is_commonest(phrase) or (is_our_kind and not is_proper_name):
            return True
        kinds = [kind, *(site for site, _ in self._sites.most_common(1))]
        names = [self._usual_name(each, notice) for each in kinds]
        if is_our_kind:
            return not any(names) or not set(named[:-1]).isdisjoint(names[0] or names[-1])
        initials = sorted(word[0] for word in names[-1])
        return set(named) <= names[-1] or sorted(phrase) == initials

    def _is_a_place(self, named: list[str]) -> bool:
        """As in "Pool closed", and unlike "Staff training closed" or "Emergency closing"."""
        if _IS_WAY.search(" ".join(named)) or re.fullmatch(f"{SITE}|{_PREMISES}", named[-1]):
            return True
        spoken_of = re.compile(rf"\b(?:the|our) {re.escape(named[-1])} (?:is|has|opens)\b", _I)
        return any(spoken_of.search(one.text) for one in self._index.passages)

    def _is_commonest(self, phrase: str) -> bool:
        least = max([*self._sites.values(), 1 if phrase in self._sites else _FEWEST_MENTIONS])
        return sum(f" {phrase} " in text for text in self._texts) >= least

    def _usual_name(self, kind: str, notice: Fact) -> set[str]:
        """The words of the commonest name such as "Elm Family Clinic", outside this notice."""
        full_name = re.compile(rf"\b(?:[A-Z][\w.]* (?:of )?)+{re.escape(kind.title())}\b")
        names = Counter(
            frozenset(content_words(name))
            for fact in self._index.facts
            for text in (*fact.passage.headings, "" if fact is notice else fact.sentence)
            if kind.title() in text
            for name in full_name.findall(text)
        )
        return next((set(name) for name, _ in names.most_common() if len(name) > 1), set())

    @cached_property
    def _texts(self) -> list[str]:
        whole = (" ".join((*one.headings, one.text)) for one in self._index.passages)
        return [f" {' '.join(content_words(text))} " for text in whole]

    @cached_property
    def _sites(self) -> Counter[str]:
        found = (sorted(set(re.findall(rf"\b(?:{SITE})\b", text))) for text in self._texts)
        return Counter(site for sites in found for site in sites)
