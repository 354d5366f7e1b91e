"""Which of the organisation's own details a question asks for, as against another party's."""

import re

from voicerag.budget import Budget
from voicerag.index.places import SITE
from voicerag.inference.heads import load_head
from voicerag.query.relative_days import without_day
from voicerag.shared_models import Models
from voicerag.text.patterns import any_of
from voicerag.text.words import content_stems
from voicerag.understanding.decisions import Decision, Guess
from voicerag.understanding.utterance import EmbeddedUtterance

ABOUT = Decision("about", floor=0, ceiling=0)
DETAILS = ("address", "phone", "email", "website", "contact", "hours")
_STANDS_FOR = {"contact": ("phone", "email")}
_YOU = re.compile(r"\b(?:you|your|y'all)\b")
_VERB_FOR_YOU = {"is": "are ", "does": "do ", "has": "have "}
_MIN_SCORE_OF_SECOND = 0.2


class AboutClassifier:
    def __init__(self, organisation: str, models: Models) -> None:
        self._embedder, self._heads = models.embedder, models.phrase_heads
        self._judge, self._own_names = models.judge, _own_names(organisation)
        self._known = set(load_head("about-stems")["stems"].tobytes().decode().split())

    def wanted(self, asked: str, budget: Budget) -> tuple[str, ...]:
        return ABOUT.choose([self.guess(asked)], self._judge, budget) or ()

    def guess(self, asked: str) -> Guess[tuple[str, ...]]:
        text = self._own_names.sub(_as_you, asked)
        said = EmbeddedUtterance(text, text, self._embedder)
        scores = self._heads.scores("about", said.parts, said.vectors)
        name = max(DETAILS, key=lambda name: scores[name][0] + scores[name].max())
        part = said.parts[int(scores[name].argmax())]
        # A word that no example has, such as "plumber", may say whose details are meant.
        unknown = {stem for stem in content_stems(without_day(part)) if stem.isalpha()}
        unknown -= self._known
        names_another = bool(unknown) and not _YOU.search(part)
        signals = (scores[name][0], scores[name].max(), bool(unknown), names_another)
        chosen = [name, *self._also_asked(text)]
        details = (detail for name in chosen for detail in _STANDS_FOR.get(name, (name,)))
        return Guess(tuple(dict.fromkeys(details)), signals)

    def _also_asked(self, text: str) -> list[str]:
        """As in "your address and phone number"."""
        found = []
        for part in re.split(r",| and | or ", text) if re.search(" and | or ", text) else ():
            said = EmbeddedUtterance(part, part, self._embedder)
            scores = self._heads.scores("about", said.parts, said.vectors)
            score, name = max((scores[name][0], name) for name in DETAILS)
            if score >= _MIN_SCORE_OF_SECOND and set(content_stems(part)) <= self._known:
                found.append(name)
        return found


def _own_names(organisation: str) -> re.Pattern[str]:
    """Its name, and "the library" only if that is what its name says that it is."""
    name = re.sub(r"(?i)^the ", "", organisation)
    kinds = ["business", "company", "organisation", "organization", *name.split()[-1:]]
    kinds += re.findall(rf"(?i)\b(?:{SITE})\b", name)
    whole = rf"|(?:the )?{re.escape(name)}" if name else ""
    named = rf"(?:(?:the|your|this) {any_of(kinds)}{whole})"
    return re.compile(rf"(?i)\b(?:(?P<verb>is|does|has) )?{named}(?P<owns>['’]?s)?\b")


def _as_you(named: re.Match[str]) -> str:
    verb = named["verb"] or ""
    if named["owns"]:
        return f"{verb} your".strip()
    return f"{_VERB_FOR_YOU.get(verb.lower(), '')}you"
