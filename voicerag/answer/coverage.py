"""How far a question's words and a text's words account for each other.

A near miss is close to its paragraph as a whole, yet holds one word that nothing there comes near.
"""

import numpy as np
from numpy.typing import NDArray

from voicerag.answer.question import Question
from voicerag.inference.cosines import cosines
from voicerag.knowledge.index import Index
from voicerag.text.words import content_words, stem

# Words that shape a request without saying what it is about.
_FRAMING = frozenset(
    """able allowed available bring check close come cost early far fee get go going help know late
    like long make many need number offer okay old open please price right see take tell thing time
    use want way""".split()  # noqa: SIM905
)


class Coverage:
    def __init__(self, question: Question, text: str, index: Index) -> None:
        stated = list(filter(str.isalpha, dict.fromkeys(content_words(text))))
        # A day put in for "Monday to Friday" may be in no document, and can only match exactly.
        known = np.array([word in index.row_of_word for word in stated], bool)
        vectors = index.word_vectors[[index.row_of_word.get(word, 0) for word in stated]]
        likeness = cosines(question.word_vectors, vectors) * known
        for row, asked in enumerate(question.words):
            likeness[row, [stem(asked) == stem(word) for word in stated]] = 1
        telling = [word not in _FRAMING for word in question.words]
        self.of_asked = likeness.max(axis=1, initial=0)[telling]
        self.of_stated = likeness.max(axis=0, initial=0)
        self._asked_rarity = _rarities(question.words, index)[telling]

    @property
    def worst_miss(self) -> float:
        """The rarest question word that the text has nothing like, from 0 to 1."""
        return float(((1 - self.of_asked) * self._asked_rarity).max(initial=0))

    @property
    def asked_share(self) -> float:
        return _weighted_mean(self.of_asked, self._asked_rarity)


def _rarities(among: tuple[str, ...], index: Index) -> NDArray[np.float64]:
    return np.array([index.rarity(stem(word)) for word in among])


def _weighted_mean(values: NDArray[np.float32], weights: NDArray[np.float64]) -> float:
    """One half where there is nothing to go by."""
    return float(values @ weights / weights.sum()) if weights.sum() else 0.5
