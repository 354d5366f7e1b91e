"""Recognising an emergency: the operator's own phrase, or a report that means one."""

import re
from collections.abc import Iterator

from voicerag.budget import Budget
from voicerag.inference.interfaces import Judge
from voicerag.settings.routing import SafetySettings
from voicerag.text.words import stem
from voicerag.understanding.built_in_examples import built_in_examples
from voicerag.understanding.emergencies import PATTERNS, SELF_HARM
from voicerag.understanding.logistic import Guess, yes_or_no
from voicerag.understanding.phrase_cache import PhraseCache
from voicerag.understanding.similarity import PhraseIndex
from voicerag.understanding.utterance import EmbeddedUtterance, Utterance, plain
from voicerag.understanding.weights import BODILY_HARM, DANGER, SUICIDE

# Below these the judge is not asked, so that an ordinary question costs nothing.
_SUSPECT_SCORE = 0.25
_SUSPECT_COSINE, _SUSPECT_COSINE_OF_A_QUESTION = 0.1, 0.3
_DANGERS_JUDGED = 2
# Who it happens to does not matter: "he is not breathing" must match "my son is not breathing".
_ANYONE = frozenset({"i", "he", "she", "they", "someone", "a", "an", "the"})
_TO_BE = {"am": "is", "are": "is"}
_SOMEBODY = r"(?:i|he|she|we|they|some(?:one|body)|(?:my|our|his|her) \w+(?: \w+)?)"
_REPORT = re.compile(
    rf"(?<!\bif )(?<!\bwhen )(?<!\bdo )(?<!\bcan )\b{_SOMEBODY} "
    r"(?:am|is|are|has|have(?! to| a question)|just|feels?|think|keeps?|took|(?:can|will) not"
    r"|\w{2,}[^e]ed)\b|\bam i \w+ing\b|\bright now\b"
)
_ABOUT_SERVICES = re.compile(
    r"^(?:do|does) (?:you|your|the)\b|^can you (?:treat|test)\b|^how much\b.*\b(?:cost|charge)"
)
_NO_EMERGENCY = re.compile(
    r"\b(?:not an?|no|non) emergency\b|\bemergency (?:contact|appointment|refill|supply|number)"
)


class Safety:
    """Patterns and learned examples are signals; the judge is weighed with them."""

    def __init__(self, settings: SafetySettings, cache: PhraseCache, judge: Judge) -> None:
        self._judge = judge
        self._literals = [_key(plain(phrase)) for phrase in settings.phrases]
        self._kinds = PATTERNS if settings.built_in else {}
        dangers = [
            phrase
            for phrase in settings.phrases
            if not any(ways.search(plain(phrase)) for ways in self._kinds.values())
        ]
        self._dangers = PhraseIndex(dangers, cache) if dangers else None
        if self._kinds:
            by_kind = built_in_examples("emergencies")
            bodily = [each for kind in self._kinds if kind != SELF_HARM for each in by_kind[kind]]
            self_harm = by_kind[SELF_HARM] if SELF_HARM in self._kinds else []
            everyday = [each for group in built_in_examples("everyday").values() for each in group]
            self._classifier = cache.classifier([bodily, self_harm], everyday)

    def is_emergency(self, said: EmbeddedUtterance, is_harmless: bool, budget: Budget) -> bool:
        """In a turn that the rules find harmless, only the operator's own phrases count."""
        if self.is_named(said):
            return True
        if is_harmless:
            return False
        medical = self.medical_guess(said)
        model = SUICIDE if medical and medical.meant == SELF_HARM else BODILY_HARM
        if medical and model.choose([medical], self._judge, budget):
            return True
        return bool(DANGER.choose(self.danger_guesses(said), self._judge, budget))

    def is_named(self, said: EmbeddedUtterance) -> bool:
        """An operator's phrase always counts, but for naming a service in a question."""
        if _only_asks(said) and _ABOUT_SERVICES.match(said.gist):
            return False
        return any(literal in _key(text) for text in _forms(said) for literal in self._literals)

    def medical_guess(self, said: EmbeddedUtterance) -> Guess[str] | None:
        if not self._kinds:
            return None
        matched = {
            kind for kind, ways in self._kinds.items() if any(map(ways.search, _forms(said)))
        }
        by_group = self._classifier.scores(said)
        by_part = by_group.sum(axis=1)
        if not matched and by_part.max() < _SUSPECT_SCORE:
            return None
        bodily, self_harm = by_group.max(axis=0)
        is_self_harm = SELF_HARM in matched or (not matched and self_harm > bodily)
        features = {
            "score": float(by_part[0]),
            "part_score": float(by_part.max()),
            "closeness": float(self._classifier.closeness(said).max()),
            "only_asks": _only_asks(said),
        }
        if is_self_harm:
            prompts = {"is_suicidal": _of(said, "Might someone be thinking about suicide?")}
            return Guess(SELF_HARM, features, prompts)
        prompts = {
            "needs_ambulance": _of(said, "Should someone call an ambulance right now?"),
            "is_emergency": _of(said, "Is this a medical emergency?"),
        }
        features["has_pattern"] = bool(matched)
        features["denies_emergency"] = bool(_NO_EMERGENCY.search(said.plain))
        return Guess("bodily harm", features, prompts)

    def danger_guesses(self, said: EmbeddedUtterance) -> Iterator[Guess[str]]:
        """For the operator's phrases that belong to no built-in kind, such as "gas leak"."""
        floor = _SUSPECT_COSINE_OF_A_QUESTION if _only_asks(said) else _SUSPECT_COSINE
        near = self._dangers.near_any_part(said, floor) if self._dangers else []
        for phrase, cosine in near[:_DANGERS_JUDGED]:
            prompts = {
                "reports": _of(said, f'Is the caller reporting this emergency: "{phrase}"?'),
                "is_dangerous": _of(said, "Is this a dangerous situation?"),
                "is_sign": _of(said, f'Could this be a sign of "{phrase}"?'),
            }
            yield Guess(phrase, {"cosine": cosine, "only_asks": _only_asks(said)}, prompts)


def _of(said: Utterance, question: str) -> str:
    return yes_or_no(f'A caller says: "{said.text}" {question}')


def _forms(said: EmbeddedUtterance) -> set[str]:
    """Rewriting may fix a misheard word, but it may also drop one."""
    return {_NO_EMERGENCY.sub("", form.plain) for form in (said, said.cleaned)}


def _key(said: str) -> str:
    kept = [_TO_BE.get(word, word) for word in said.split() if word not in _ANYONE] or said.split()
    return f" {' '.join(map(stem, kept))} "


def _only_asks(said: Utterance) -> bool:
    """A question, with nothing in or beside it that reports something happening."""
    has_statement = any(" " in part.gist and not part.is_question for part in said.clauses)
    return said.is_question and not has_statement and not _REPORT.search(said.plain)
