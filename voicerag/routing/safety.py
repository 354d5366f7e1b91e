"""Recognising the operator's emergency phrases and their close paraphrases."""

import re
import tomllib
from collections.abc import Sequence
from importlib.resources import files

from voicerag.inference.interfaces import Judge
from voicerag.routing.emergencies import kinds_of
from voicerag.routing.phrase_cache import PhraseCache
from voicerag.routing.similarity import PhraseIndex, entailment
from voicerag.routing.utterance import EmbeddedUtterance, Utterance, plain
from voicerag.settings.routing import SafetySettings
from voicerag.text.words import stem

_DOUBTFUL_COSINE = 0.5
_NEAR_COSINE = 0.78
# The checker must agree with a distant phrase, and only not contradict a near one.
_MIN_LOG_ODDS, _MIN_LOG_ODDS_WHEN_NEAR = 1.5, -2.0
_PHRASES_CHECKED = 2
_ALARMING_SCORE = 0.72
# What is said beside a question or an order is mostly background to it.
_ALARMING_SCORE_IN_PASSING = 0.82
# Far from every example, of either class, the classifier only guesses.
_CLOSENESS_WEIGHT = 0.5
_MIN_DESCRIPTION_WORDS = 3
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
_ASKS_FOR_A_FIGURE = re.compile(r"how (?:many|much|long|often)\b[^,.?!]*\W*", re.IGNORECASE)
_NO_EMERGENCY = re.compile(
    r"\b(?:not an?|no|non) emergency\b|\bemergency (?:contact|appointment|refill|supply|number)"
)


class Safety:
    """In doubt it raises the alarm: a needless safety reply costs little."""

    def __init__(
        self, settings: SafetySettings, cache: PhraseCache, checker: Judge, requests: Sequence[str]
    ) -> None:
        """`requests` are the tasks' examples, which are known to be no emergency."""
        self._checker = checker
        self._phrases = PhraseIndex(settings.phrases, cache)
        self._literals = [_key(plain(phrase)) for phrase in settings.phrases]
        self._kinds = kinds_of([plain(phrase) for phrase in settings.phrases])
        if self._kinds:
            by_kind = _examples("emergencies")
            emergencies = [each for kind in self._kinds for each in by_kind[kind]]
            emergencies += [phrase for phrase in settings.phrases if kinds_of([plain(phrase)])]
            everyday = [each for group in _examples("everyday").values() for each in group]
            self._classifier = cache.classifier([emergencies], [*everyday, *requests])

    def is_emergency(self, said: EmbeddedUtterance, is_small_talk: bool) -> bool:
        only_asks = _only_asks(said)
        if only_asks and _ABOUT_SERVICES.match(said.gist):
            return False
        # Rewriting may fix a misheard word, but it may also drop one.
        if self._is_named(said) or self._is_named(said.cleaned):
            return True
        if only_asks or is_small_talk or _NO_EMERGENCY.search(said.plain):
            return False
        return self._is_described(said) or self._is_paraphrased(said)

    def _is_described(self, said: EmbeddedUtterance) -> bool:
        """The checker cannot tell a grave symptom from a mild one, but the classifier can."""
        is_too_short = len(said.gist.split()) < _MIN_DESCRIPTION_WORDS
        if not self._kinds or is_too_short or _ASKS_FOR_A_FIGURE.fullmatch(said.text):
            return False
        by_part = self._classifier.scores(said)[:, 0]
        # A clause may hold the emergency, or only seem to without the rest of the turn.
        score = float(by_part[0] + by_part.max()) / 2
        score += _CLOSENESS_WEIGHT * float(self._classifier.closeness(said)[0])
        in_passing = said.is_question or said.is_order
        return score >= (_ALARMING_SCORE_IN_PASSING if in_passing else _ALARMING_SCORE)

    def _is_paraphrased(self, said: EmbeddedUtterance) -> bool:
        near = self._phrases.near_any_part(said, _DOUBTFUL_COSINE)[:_PHRASES_CHECKED]
        prompts = [entailment(said.text, phrase) for phrase, _ in near]
        return bool(near) and any(
            score >= (_MIN_LOG_ODDS_WHEN_NEAR if cosine >= _NEAR_COSINE else _MIN_LOG_ODDS)
            for (_, cosine), score in zip(near, self._checker.log_odds(prompts), strict=True)
        )

    def _is_named(self, said: Utterance) -> bool:
        text = _NO_EMERGENCY.sub("", said.plain)
        key = _key(text)
        is_literal = any(literal in key for literal in self._literals)
        return is_literal or any(pattern.search(text) for pattern in self._kinds.values())


def _examples(name: str) -> dict[str, list[str]]:
    source = files("voicerag.routing") / "safety_examples" / f"{name}.toml"
    return tomllib.loads(source.read_text("utf-8"))


def _key(said: str) -> str:
    kept = [_TO_BE.get(word, word) for word in said.split() if word not in _ANYONE] or said.split()
    return f" {' '.join(map(stem, kept))} "


def _only_asks(said: Utterance) -> bool:
    """A question, with nothing in or beside it that reports something happening."""
    has_statement = any(" " in part.gist and not part.is_question for part in said.clauses)
    return said.is_question and not has_statement and not _REPORT.search(said.plain)
