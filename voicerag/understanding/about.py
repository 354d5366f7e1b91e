"""Which of the organisation's own details a question asks for, as against another party's."""

import re

from voicerag.budget import Budget
from voicerag.inference.interfaces import Judge
from voicerag.knowledge.places import SITE
from voicerag.query.relative_days import without_day
from voicerag.text.patterns import any_of
from voicerag.text.words import content_stems
from voicerag.understanding.built_in_examples import built_in_examples
from voicerag.understanding.logistic import Guess, Logistic, yes_or_no
from voicerag.understanding.phrase_cache import PhraseCache
from voicerag.understanding.utterance import EmbeddedUtterance
from voicerag.understanding.weights import ABOUT

_ASKED_FOR = {
    "address": "where our business is located",
    "phone": "our main phone number",
    "email": "our email address",
    "website": "the address of our website",
    "contact": "our contact details",
    "hours": "when our business is open",
}
_STANDS_FOR = {"contact": ("phone", "email")}
_YOU = re.compile(r"\b(?:you|your|y'all)\b")
_VERB_FOR_YOU = {"is": "are ", "does": "do ", "has": "have "}
_MIN_SCORE, _MIN_SCORE_OF_SECOND = 0.2, 0.6


class AboutClassifier:
    def __init__(
        self, organisation: str, cache: PhraseCache, judge: Judge, model: Logistic = ABOUT
    ) -> None:
        self._embedder, self._judge, self._model = cache.embedder, judge, model
        examples = built_in_examples("about")
        groups = [examples[name] for name in _ASKED_FOR]
        self._classifier = cache.classifier(groups, examples["other"])
        self._known = {stem for group in groups for each in group for stem in content_stems(each)}
        self._own_names = _own_names(organisation)

    def wanted(self, asked: str, budget: Budget) -> tuple[str, ...]:
        return self._model.choose(self.guesses(asked), self._judge, budget) or ()

    def guesses(self, asked: str) -> list[Guess[tuple[str, ...]]]:
        text = self._own_names.sub(_as_you, asked)
        said = EmbeddedUtterance(text, text, self._embedder)
        by_part = self._classifier.scores(said)
        whole, best = by_part[0], by_part.max(axis=0)
        at = int((whole + best).argmax())
        if best[at] < _MIN_SCORE:
            return []
        names, part = list(_ASKED_FOR), said.parts[int(by_part[:, at].argmax())]
        # A word that no example has, such as "plumber", may say whose details are meant.
        unknown = {stem for stem in content_stems(without_day(part)) if stem.isalpha()}
        unknown -= self._known
        features = {
            "score": float(whole[at]),
            "part_score": float(best[at]),
            "lead": self._classifier.lead(said, at),
            "has_unknown_word": bool(unknown),
            "names_another": bool(unknown) and not _YOU.search(part),
        }
        question = f'A caller says: "{text}" Is the caller asking {_for(names[at])}?'
        chosen = [names[at], *self._also_asked(text)]
        details = (detail for name in chosen for detail in _STANDS_FOR.get(name, (name,)))
        return [Guess(tuple(dict.fromkeys(details)), features, {"asks": yes_or_no(question)})]

    def _also_asked(self, text: str) -> list[str]:
        """As in "your address and phone number"."""
        names, found = list(_ASKED_FOR), []
        for part in re.split(r",| and | or ", text) if re.search(" and | or ", text) else ():
            scores = self._classifier.scores(EmbeddedUtterance(part, part, self._embedder))[0]
            at = int(scores.argmax())
            if scores[at] >= _MIN_SCORE_OF_SECOND and set(content_stems(part)) <= self._known:
                found.append(names[at])
        return found


def _for(name: str) -> str:
    what = _ASKED_FOR[name]
    return what if what.startswith(("where", "when")) else f"for {what}"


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
