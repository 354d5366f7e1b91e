"""How much of its wording an answer shares with the evidence, by TF-IDF."""

import math
from collections import Counter

from voicerag.answer.checks.claim import Claim
from voicerag.answer.checks.terms import LIGHT_STEMS, topic_stems
from voicerag.text.sentences import split_sentences
from voicerag.text.words import content_stems
from voicerag.turn import Check

ALPHA = 0.7
PUBLISHED_THRESHOLD = 0.55


def lexical_support(claim: Claim) -> float:
    """alpha * cos(answer, evidence) + (1 - alpha) * cos(question, evidence), from 0 to 1."""
    documents = [*split_sentences(claim.evidence), claim.question, claim.statement]
    frequency = Counter(stem for text in documents for stem in set(content_stems(text)))

    def vector(text: str) -> dict[str, float]:
        weights = {
            stem: count * (1 + math.log((1 + len(documents)) / (1 + frequency[stem])))
            for stem, count in Counter(content_stems(text)).items()
        }
        length = math.hypot(*weights.values())
        return {stem: weight / length for stem, weight in weights.items()}

    evidence = vector(claim.evidence)

    def cosine(text: str) -> float:
        return sum(weight * evidence.get(stem, 0) for stem, weight in vector(text).items())

    return ALPHA * cosine(claim.statement) + (1 - ALPHA) * cosine(claim.question)


def check_lexical(claim: Claim) -> Check:
    """Alone it is a weak test, so it fails only at nothing shared."""
    support = lexical_support(claim)
    bare = not topic_stems(claim.statement) - LIGHT_STEMS
    return Check("lexical", support > 0 or bare, f"shared wording {support:.2f}")
