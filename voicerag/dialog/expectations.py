"""What a caller is likely to say, for the recogniser and for choosing among its guesses."""

from collections import Counter
from functools import cached_property

from voicerag.index.index import Index
from voicerag.index.search import Hit, search
from voicerag.inference.interfaces import Embedder
from voicerag.query.sound_alikes import SoundAlikes
from voicerag.speech.word_model import WordModel
from voicerag.tasks.progress import Progress
from voicerag.text.words import content_words, stem

_TOPICS = 8
_SHORTEST_LETTERS, _LONGEST_LETTERS = 3, 20
_NEAR_PASSAGES = 4
_NEAR_WORDS = 14
_LIKELY_ANSWERS = 2
_MOST_SOUND_ALIKES = 15
# Whisper writes in the manner of its prompt. Without these, a faint "What's" becomes "Watch".
_SAMPLE_QUESTIONS = "I have some questions. What's the cost? What are the times? Can I come?"


class Expectations:
    def __init__(self, name: str, index: Index, embedder: Embedder) -> None:
        self._name, self._index, self._embedder = name, index, embedder

    def prompt(self, awaiting: Progress | None = None) -> str:
        """It is read before every turn, so it is short. A list of words here can mislead."""
        if awaiting is None:
            return f"{self._listed([])} How can I help?".strip()
        if wanted := awaiting.wanted:
            return f"{wanted.question} {wanted.format.sample_speech}".strip()
        return "Is that right?"

    def bias(self, spoken: str) -> float:
        return self._word_model(spoken)

    def warm_up(self) -> None:
        """Or the next caller would wait for the lists of words."""
        self.bias(self.prompt_after("Ready?"))

    def prompt_after(self, heard: str) -> str:
        """With the words of the passages nearest to `heard`, and those that sound like its own."""
        hits = self._search(heard, _NEAR_PASSAGES)
        near = dict.fromkeys(word for hit in hits for word in _plain_words(_gist(hit)))
        alike = self._sound_alikes.of(heard)[:_MOST_SOUND_ALIKES]
        expected = [*self._topics, *list(near)[:_NEAR_WORDS], *alike]
        return f"{self._listed(expected)} {_SAMPLE_QUESTIONS}".strip()

    def likely_answers(self, heard: str) -> list[str]:
        hits = self._search(heard, _LIKELY_ANSWERS)
        return [hit.facts[int(hit.closeness.argmax())].text for hit in hits]

    def nearness(self, text: str) -> float:
        """The search score of the nearest passage."""
        return max((hit.score for hit in self._search(text, 1)), default=0)

    def _search(self, text: str, count: int) -> list[Hit]:
        return search(self._index, {text: 1}, self._embedder, count=count, hybrid=True)

    def _listed(self, expected: list[str]) -> str:
        listed = ": ".join(filter(None, (self._name, ", ".join(dict.fromkeys(expected)))))
        return listed and f"{listed}."

    @cached_property
    def _word_model(self) -> WordModel:
        passages = (" ".join((*each.headings[-1:], each.text)) for each in self._index.passages)
        return WordModel((self._name, *passages))

    @cached_property
    def _passage_counts(self) -> Counter[str]:
        passages = self._index.passages
        return Counter(word for passage in passages for word in _plain_words(passage.text))

    @cached_property
    def _topics(self) -> list[str]:
        """The words found in most passages, one of each stem, beyond those of the name."""
        topics = dict.fromkeys(map(stem, content_words(self._name)), "")
        enough = len(topics) + _TOPICS
        for word, _ in self._passage_counts.most_common():
            topics.setdefault(stem(word), word)
            if len(topics) == enough:
                break
        return list(filter(None, topics.values()))

    @cached_property
    def _sound_alikes(self) -> SoundAlikes:
        return SoundAlikes({word: self._passage_counts[word] or 1 for word in self._index.words})


def _gist(hit: Hit) -> str:
    return " ".join((*hit.passage.headings[-1:], hit.facts[int(hit.closeness.argmax())].sentence))


def _plain_words(text: str) -> list[str]:
    found = dict.fromkeys(content_words(text))
    return [w for w in found if w.isalpha() and _SHORTEST_LETTERS <= len(w) <= _LONGEST_LETTERS]
