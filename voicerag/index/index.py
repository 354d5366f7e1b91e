"""An immutable snapshot of the documents, ready to search."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rank_bm25 import BM25Okapi

from voicerag.documents.document import Document
from voicerag.index.facts import Fact, facts_of
from voicerag.index.notices import Notice, notices_of
from voicerag.index.passages import Passage, passages_of
from voicerag.index.places import Places, find_places
from voicerag.index.subjects import Organisation
from voicerag.index.vectors import cached_vectors
from voicerag.inference.interfaces import Embedder, Vectors
from voicerag.settings.country import DEFAULT_COUNTRY
from voicerag.text.words import content_stems, content_words

_DETAILS = {
    "email address": re.compile(r"\w@\w"),
    "website": re.compile(r"https?://|\bwww\."),
    "phone number": re.compile(r"\b\d{3,5}[-. ]\d{4,6}\b"),
    "address": re.compile(
        r"\b\d+ (?:[A-Z]\w*\.? ){1,3}"
        r"(?:St|Street|Ave|Avenue|Rd|Road|Lane|Drive|Way|Blvd|Boulevard)\b"
        r"|\b[A-Z]{2} \d{5}\b|\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b"
    ),
}


@dataclass(frozen=True, eq=False)
class Index:
    """A passage's facts start at its row of `first_facts`, and a section's follow one another.

    `faq_rows` are the passages that open the answer to a FAQ, whose question is in `faq_vectors`.
    """

    passages: tuple[Passage, ...]
    facts: tuple[Fact, ...]
    first_facts: NDArray[np.intp]
    passage_vectors: Vectors
    fact_vectors: Vectors
    sentence_vectors: Vectors
    faq_rows: NDArray[np.intp]
    faq_vectors: Vectors
    keywords: Any
    words: frozenset[str]
    names: frozenset[str]
    places: Places
    notices: tuple[Notice, ...]
    organisation: Organisation

    def holds_phrase(self, phrase: str) -> bool:
        return any(phrase in fact.sentence.lower() for fact in self.facts)


def build_index(
    documents: Iterable[Document],
    embedder: Embedder,
    cache: Path | None,
    country: str = DEFAULT_COUNTRY,
) -> Index:
    pages = [passages_of(document) for document in documents]
    passages = tuple(passage for page in pages for passage in page)
    places = find_places(passages, country)
    facts = tuple(fact for page in pages for fact in facts_of(page, places))
    whole = [described(passage, passage.text) for passage in passages]
    headed = [described(fact.passage, fact.text) for fact in facts]
    faqs = {row: p.question for row, p in enumerate(passages) if p.question and not p.span.start}
    # The empty text at the end gives even an empty folder vectors of the right width.
    texts = [*whole, *headed, *(fact.sentence for fact in facts), *faqs.values(), ""]
    vectors = cached_vectors(texts, embedder, cache)
    vectors.flags.writeable = False
    ends = np.cumsum([len(whole), len(facts), len(facts)])
    by_passage, by_fact, by_sentence, by_question = np.split(vectors[:-1], ends)
    stems = [content_stems(text) or [""] for text in whole]
    return Index(
        passages,
        facts,
        np.cumsum([0, *(len(passage.span) for passage in passages)])[:-1],
        by_passage,
        by_fact,
        by_sentence,
        faq_rows=np.array(list(faqs), np.intp),
        faq_vectors=by_question,
        keywords=BM25Okapi(stems or [[""]]),
        words=frozenset(word for text in whole for word in content_words(text) if word.isalpha()),
        names=_names(passages),
        places=places,
        notices=notices_of(facts, country),
        organisation=Organisation(passages, places),
    )


def described(passage: Passage, text: str) -> str:
    """A text under its headings, with the names of the contact details that it only shows."""
    shown = "".join(f" ({name})" for name, pattern in _DETAILS.items() if pattern.search(text))
    return f"{'. '.join(heading.rstrip('.') for heading in passage.headings)}: {text}{shown}"


def _names(passages: Iterable[Passage]) -> frozenset[str]:
    """Words that are capitalised inside a sentence, and never written in lower case."""
    text = " ".join(passage.text for passage in passages)
    ordinary = set(re.findall(r"\b[a-z]+\b", text))
    capitalised = re.findall(r"(?<=[a-z,] )[A-Z][A-Za-z]+", text)
    return frozenset(name for name in capitalised if name.lower() not in ordinary)
