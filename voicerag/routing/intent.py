"""Whether a turn asks for a declared task, rather than about it or for something like it."""

from collections.abc import Sequence
from dataclasses import replace

from voicerag.budget import Budget
from voicerag.inference.interfaces import Judge
from voicerag.routing.analysis import Analyst
from voicerag.routing.candidates import Candidate, Candidates, Intent
from voicerag.routing.intent_weights import BIAS, WEIGHTS
from voicerag.routing.look_alikes import wants_facts
from voicerag.routing.phrase_cache import PhraseCache
from voicerag.routing.utterance import EmbeddedUtterance, gist
from voicerag.text.words import content_stems
from voicerag.turn import Analysis

DOUBTFUL_LOG_ODDS, SURE_LOG_ODDS = 0.5, 0.75
# Checker scores rarely exceed this. Skip a candidate that would fail even with it.
_BEST_LIKELY_SCORE = 4.0

Classified = tuple[Intent | None, Analysis | None]


class IntentClassifier:
    """Rules settle most turns; then the checker; and the LLM only when the checker is in doubt."""

    def __init__(
        self, intents: Sequence[Intent], cache: PhraseCache, checker: Judge, analyst: Analyst
    ) -> None:
        self._intents, self._checker, self._analyst = intents, checker, analyst
        self._candidates = Candidates(intents, cache)
        self._listed: dict[str, Intent | None] = {
            **{gist(each): None for intent in intents for each in intent.counterexamples},
            **{gist(each): intent for intent in intents for each in intent.examples},
        }

    def classify(self, said: EmbeddedUtterance, budget: Budget) -> Classified:
        for form in (said.gist, said.cleaned.gist):
            if form in self._listed:
                return self._listed[form], None
        for intent in () if wants_facts(said.cleaned) else reversed(self._intents):
            rules = self._candidates.rules[intent.name]
            if any(map(rules.is_example, said.parts)) and not rules.excludes(said.cleaned):
                return intent, None
        candidate = self._candidates.nearest(said)
        if candidate is None or candidate.is_excluded:
            return None, None
        log_odds = self._score(candidate, budget)
        if DOUBTFUL_LOG_ODDS <= log_odds < SURE_LOG_ODDS:
            return self._consult(said.cleaned.text, candidate.intent, budget)
        return candidate.intent if log_odds >= SURE_LOG_ODDS else None, None

    def _score(self, candidate: Candidate, budget: Budget) -> float:
        """The log-odds that the task is wanted, checking only for as long as it still could be."""
        features = {**candidate.features, **dict.fromkeys(candidate.prompts, _BEST_LIKELY_SCORE)}
        log_odds = BIAS + sum(WEIGHTS[name] * value for name, value in features.items())
        for name, prompt in candidate.prompts.items():
            if log_odds < DOUBTFUL_LOG_ODDS:
                break
            budget.raise_if_cancelled()
            (score,) = self._checker.log_odds([prompt])
            log_odds += WEIGHTS[name] * (score - _BEST_LIKELY_SCORE)
        return log_odds

    def _consult(self, text: str, likeliest: Intent, budget: Budget) -> Classified:
        analysis = self._analyst.analyse(text, self._intents, budget)
        if analysis is None:
            return None, None
        proposed = analysis.task if analysis.in_scope else None
        subjects = self._candidates.rules[likeliest.name].subjects
        is_grounded = not subjects.isdisjoint(content_stems(analysis.words))
        intent = likeliest if proposed == likeliest.name and is_grounded else None
        return intent, replace(analysis, disagreed=bool(proposed) and intent is None)
