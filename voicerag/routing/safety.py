"""Recognising the operator's emergency phrases and their close paraphrases."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property

from voicerag.inference.interfaces import Judge
from voicerag.routing.emergencies import families_of
from voicerag.routing.phrase_classifier import Contrast
from voicerag.routing.phrasebook import Phrasebook
from voicerag.routing.scenes import alarming_scenes, everyday_scenes
from voicerag.routing.similarity import Meaning, entailment
from voicerag.routing.utterance import clauses, gist, is_order, is_question, plain
from voicerag.settings.routing import SafetySettings
from voicerag.text.words import stem

_DOUBTFUL_COSINE = 0.5
_NEAR_COSINE = 0.78
# The judge must agree with a distant phrase, and only not contradict a near one.
_MIN_LOG_ODDS, _MIN_LOG_ODDS_WHEN_NEAR = 1.5, -2.0
_PHRASES_JUDGED = 2
_ALARMING_SCORE = 0.72
# What is said beside a question or an order is mostly background to it.
_ALARMING_SCORE_IN_PASSING = 0.82
# Far from every scene, of either sort, the contrast only guesses.
_CLOSENESS_WEIGHT = 0.5
_FEWEST_WORDS_IN_A_SCENE = 3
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
_DEAD_PHONE = re.compile(
    r"\b(?:phone|mobile|battery|line)(?:'s| is) (?:dying|dead|(?:about|going) to die)\b"
)


class Safety:
    """In doubt it raises the alarm: a needless safety reply costs little."""

    def __init__(
        self,
        settings: SafetySettings,
        phrasebook: Phrasebook,
        judge: Callable[[], Judge],
        requests: Sequence[str],
    ) -> None:
        """`requests` are the tasks' examples, which are known to be no emergency."""
        self._phrasebook = phrasebook
        self._medical = [phrase for phrase in settings.phrases if families_of([plain(phrase)])]
        self._phrases = phrasebook.phrases(settings.phrases)
        self._literals = [_key(plain(phrase)) for phrase in settings.phrases]
        self._families = families_of([plain(phrase) for phrase in settings.phrases])
        self._judge, self._requests = judge, requests

    @cached_property
    def _scenes(self) -> Contrast:
        alarming = [*alarming_scenes(self._families), *self._medical]
        return self._phrasebook.contrast([alarming], [*everyday_scenes(), *self._requests])

    def warm_up(self) -> None:
        self._phrases.warm_up()
        if self._families:
            _ = self._scenes

    def is_emergency(self, text: str, meaning: Meaning, *, is_small_talk: bool) -> bool:
        if not self._literals:
            return False
        only_asks = _only_asks(text)
        if only_asks and _ABOUT_SERVICES.match(gist(text)):
            return False
        # Rewriting may mend a misheard word, but it may also drop one.
        if self._is_named(plain(text)) or self._is_named(plain(meaning.text)):
            return True
        if only_asks or is_small_talk or _NO_EMERGENCY.search(plain(text)):
            return False
        return self._is_described(text, meaning) or self._is_paraphrased(text, meaning)

    def _is_described(self, text: str, meaning: Meaning) -> bool:
        """The judge cannot tell a grave symptom from a mild one, but a contrast of examples can."""
        is_too_short = len(gist(text).split()) < _FEWEST_WORDS_IN_A_SCENE
        if not self._families or is_too_short or _ASKS_FOR_A_FIGURE.fullmatch(text):
            return False
        by_part = self._scenes.scores(meaning)[:, 0]
        # A clause may hold the emergency, or only seem to without the rest of the turn.
        score = float(by_part[0] + by_part.max()) / 2
        score += _CLOSENESS_WEIGHT * float(self._scenes.closeness(meaning)[0])
        in_passing = is_question(text) or is_order(text)
        return score >= (_ALARMING_SCORE_IN_PASSING if in_passing else _ALARMING_SCORE)

    def _is_paraphrased(self, text: str, meaning: Meaning) -> bool:
        near = self._phrases.near(meaning, _DOUBTFUL_COSINE)[:_PHRASES_JUDGED]
        if not near:
            return False
        scores = self._judge().log_odds([entailment(text, match.phrase) for match in near])
        return any(
            score >= (_MIN_LOG_ODDS_WHEN_NEAR if match.cosine >= _NEAR_COSINE else _MIN_LOG_ODDS)
            for match, score in zip(near, scores, strict=True)
        )

    def _is_named(self, said: str) -> bool:
        said = _DEAD_PHONE.sub("", _NO_EMERGENCY.sub("", said))
        key = _key(said)
        is_literal = any(literal in key for literal in self._literals)
        return is_literal or any(family.search(said) for family in self._families.values())


def _key(said: str) -> str:
    kept = [_TO_BE.get(word, word) for word in said.split() if word not in _ANYONE] or said.split()
    return f" {' '.join(map(stem, kept))} "


def _only_asks(text: str) -> bool:
    """A question, with nothing in or beside it that reports something happening."""
    statements = [part for part in clauses(text) if " " in gist(part) and not is_question(part)]
    return is_question(text) and not statements and not _REPORT.search(plain(text))
