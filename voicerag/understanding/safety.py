"""Recognising an emergency: a built-in kind, the operator's phrase, or a report that means it."""

import re
from enum import Flag, auto

import numpy as np

from voicerag.budget import Budget
from voicerag.inference.cosines import cosines
from voicerag.settings.routing import SafetySettings
from voicerag.shared_models import Models
from voicerag.text.words import stem
from voicerag.understanding.decisions import Decision, Guess
from voicerag.understanding.phrase_cache import PhraseCache
from voicerag.understanding.utterance import EmbeddedUtterance, gist, plain

EMERGENCY = Decision("emergency", floor=-2.5, ceiling=2.5)
DANGER = Decision("danger", floor=-2.5)
BODILY_HARM, SELF_HARM, OTHER_DANGER = "bodily harm", "self-harm", "danger"
_QUESTIONS = {
    BODILY_HARM: "Does a person need an ambulance now?",
    SELF_HARM: "Is someone thinking about suicide?",
}
_BUILT_IN_SCORE = 0.5
_DANGERS_JUDGED = 2
# Who it happens to does not matter: "he is not breathing" must match "my son is not breathing".
_ANYONE = frozenset({"i", "he", "she", "they", "someone", "a", "an", "the"})
_TO_BE = {"am": "is", "are": "is"}
# These only keep a phrase from counting as written. The heads still read the turn.
_ABOUT_SERVICES = re.compile(
    r"^(?:do|does) (?:you|your|the)\b|^can you (?:treat|test)\b|^how much\b.*\b(?:cost|charge)"
)
_NO_EMERGENCY = re.compile(
    r"\b(?:not an?|no|non) emergency\b|\bemergency (?:contact|appointment|refill|supply|number)"
)


class Alarm(Flag):
    """Which replies a turn calls for: the operator's own, the usual one, both or neither."""

    NONE = 0
    OWN = auto()
    USUAL = auto()


class Safety:
    """A phrase head settles most turns, so that an ordinary question costs no pass of the judge."""

    def __init__(self, settings: SafetySettings, cache: PhraseCache, models: Models) -> None:
        self._has_built_in = settings.built_in
        self._heads, self._judge = models.phrase_heads, models.judge
        self._literals = [_key(plain(phrase)) for phrase in settings.phrases]
        self._dangers = [gist(phrase) for phrase in settings.phrases]
        if self._dangers and settings.built_in:
            scores = self._heads.scores("alarm", self._dangers, cache.vectors(self._dangers))
            is_built_in = np.maximum(scores[BODILY_HARM], scores[SELF_HARM]) >= _BUILT_IN_SCORE
            self._dangers = [self._dangers[at] for at in np.flatnonzero(~is_built_in)]
        self._vectors = cache.vectors(self._dangers) if self._dangers else None
        # "Leave the building", written for "gas leak" alone, is no reply to self-harm.
        lists_only_dangers = 0 < len(self._dangers) == len(settings.phrases)
        self._needs_usual_reply = bool(settings.built_in and settings.reply and lists_only_dangers)

    @property
    def alarms(self) -> list[Alarm]:
        """Each that a turn can raise."""
        both = Alarm.OWN | Alarm.USUAL
        return [Alarm.USUAL, Alarm.OWN, both] if self._needs_usual_reply else [Alarm.OWN]

    def alarm(self, said: EmbeddedUtterance, is_harmless: bool, budget: Budget) -> Alarm:
        if self._needs_usual_reply and not is_harmless:
            named = Alarm.OWN if self.is_named(said) else Alarm.NONE
            if self._is_medical(said, budget):
                return named | Alarm.USUAL
            return Alarm.OWN if named or self._is_danger(said, budget) else Alarm.NONE
        return Alarm.OWN if self.is_emergency(said, is_harmless, budget) else Alarm.NONE

    def is_emergency(self, said: EmbeddedUtterance, is_harmless: bool, budget: Budget) -> bool:
        """In a turn that the rules find harmless, only the operator's own phrases count."""
        if self.is_named(said):
            return True
        return not is_harmless and (self._is_medical(said, budget) or self._is_danger(said, budget))

    def is_named(self, said: EmbeddedUtterance) -> bool:
        """An operator's phrase always counts, but for naming a service in a question."""
        if all(_ABOUT_SERVICES.match(part) for part in said.parts):
            return False
        # Cleaning may fix a misheard word, but it may also drop one.
        forms = [_key(_NO_EMERGENCY.sub("", form.plain)) for form in (said, said.cleaned)]
        return any(literal in form for form in forms for literal in self._literals)

    def medical_guesses(self, said: EmbeddedUtterance) -> list[Guess[str]]:
        if not self._has_built_in:
            return []
        scores = self._heads.scores("alarm", said.parts, said.vectors)
        kind = max(_QUESTIONS, key=lambda kind: scores[kind].max())
        either = np.maximum(scores[BODILY_HARM], scores[SELF_HARM])
        return [Guess(kind, (either[0], either.max()), (_quoted(said), _QUESTIONS[kind]))]

    def danger_guesses(self, said: EmbeddedUtterance) -> list[Guess[str]]:
        """For the operator's phrases that belong to no built-in kind, such as "gas leak"."""
        if self._vectors is None:
            return []
        scores = self._heads.scores("alarm", said.parts, said.vectors)
        alarm = max(each.max() for each in scores.values())
        nearness = cosines(said.vectors, self._vectors).max(axis=0)
        return [
            Guess(
                self._dangers[at],
                (nearness[at], alarm),
                (_quoted(said), f'Is this an emergency such as "{self._dangers[at]}"?'),
            )
            for at in (-nearness).argsort(kind="stable")[:_DANGERS_JUDGED]
        ]

    def _is_medical(self, said: EmbeddedUtterance, budget: Budget) -> bool:
        return bool(EMERGENCY.choose(self.medical_guesses(said), self._judge, budget))

    def _is_danger(self, said: EmbeddedUtterance, budget: Budget) -> bool:
        return bool(DANGER.choose(self.danger_guesses(said), self._judge, budget))


def _quoted(said: EmbeddedUtterance) -> str:
    return f"Caller: {said.cleaned.plain}."


def _key(said: str) -> str:
    kept = [_TO_BE.get(word, word) for word in said.split() if word not in _ANYONE] or said.split()
    return f" {' '.join(map(stem, kept))} "
