"""An immutable snapshot of the documents, ready to search."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rank_bm25 import BM25Okapi

from voicerag.documents.document import Document, Heading
from voicerag.index.dating import Dating
from voicerag.index.editions import copies, with_editions
from voicerag.index.facts import Fact
from voicerag.index.notices import Notice
from voicerag.index.pages import Page, pages_of
from voicerag.index.passages import Passage
from voicerag.index.places import Places
from voicerag.index.subjects import Organisation
from voicerag.index.vectors import cached_vectors
from voicerag.inference.interfaces import Embedder, Vectors
from voicerag.settings.country import DEFAULT_COUNTRY


@dataclass(frozen=True, eq=False)
class Index:
    """A passage's facts start at its row of `first_facts`, and a section's follow one another.

    A fact's meaning is the sum of its sentence's vector and that of its passage, at `fact_rows`.
    That finds answers as well as embedding each sentence under its headings, which is slow.
    `faq_rows` are the passages that open the answer to a FAQ, whose question is in `faq_vectors`.
    `copies` are the rows that repeat another, which the search passes over.
    `names` are capitalised inside a sentence, and never written in lower case.
    """

    pages: dict[Document, Page]
    passages: tuple[Passage, ...]
    datings: tuple[Dating, ...]
    copies: NDArray[np.intp]
    facts: tuple[Fact, ...]
    first_facts: NDArray[np.intp]
    passage_vectors: Vectors
    sentence_vectors: Vectors
    fact_rows: NDArray[np.intp]
    fact_norms: Vectors
    faq_rows: NDArray[np.intp]
    faq_vectors: Vectors
    keywords: Any
    words: frozenset[str]
    names: frozenset[str]
    places: Places
    notices: tuple[Notice, ...]
    organisation: Organisation
    vectors: dict[str, Vectors]

    @cached_property
    def titles(self) -> dict[str, str]:
        """By id: a document's first main heading, or else what its first passage stands under."""
        return {each.source: each.headings[0] for each in reversed(self.passages)} | {
            document.id: block.text
            for document in self.pages
            for block in reversed(document.blocks)
            if isinstance(block, Heading) and block.level == 1
        }


def build_index(
    documents: Iterable[Document],
    embedder: Embedder,
    cache: Path | None,
    country: str = DEFAULT_COUNTRY,
    earlier: Index | None = None,
) -> Index:
    """`earlier`, made with the same embedder, only saves work."""
    by_document, places = pages_of(documents, country, cache, earlier.pages if earlier else {})
    pages = by_document.values()
    passages = tuple(passage for page in pages for passage in page.passages)
    facts = tuple(fact for page in pages for fact in page.facts)
    datings = with_editions(passages, [dating for page in pages for dating in page.datings])
    faqs = {row: p.question for row, p in enumerate(passages) if p.question and not p.span.start}
    texts = [
        *(text for page in pages for text in page.passage_texts),
        *(fact.sentence for fact in facts),
        *faqs.values(),
        "",  # It gives even an empty folder vectors of the right width.
    ]
    vectors = _embedded(texts, embedder, cache, earlier.vectors if earlier else {})
    ends = np.cumsum([len(passages), len(facts)])
    by_passage, by_sentence, by_question = np.split(vectors[:-1], ends)
    sizes = [len(passage.span) for passage in passages]
    fact_rows = np.repeat(np.arange(len(passages)), sizes)
    ordinary = {word for page in pages for word in page.clues.lower_case}
    return Index(
        by_document,
        passages,
        datings,
        np.array(copies(passages, datings), np.intp),
        facts,
        np.cumsum([0, *sizes])[:-1],
        by_passage,
        by_sentence,
        fact_rows,
        fact_norms=np.linalg.norm(by_sentence + by_passage[fact_rows], axis=1),
        faq_rows=np.array(list(faqs), np.intp),
        faq_vectors=by_question,
        keywords=BM25Okapi([stems for page in pages for stems in page.stems] or [[""]]),
        words=frozenset(word for page in pages for word in page.words),
        names=frozenset(n for page in pages for n in page.capitalised if n.lower() not in ordinary),
        places=places,
        notices=tuple(notice for page in pages for notice in page.notices),
        organisation=Organisation(passages, places),
        vectors=dict(zip(texts, vectors, strict=True)),
    )


def _embedded(
    texts: Sequence[str], embedder: Embedder, cache: Path | None, known: dict[str, Vectors]
) -> Vectors:
    if not known:
        vectors = cached_vectors(texts, embedder, cache)
    else:
        missing = [text for text in texts if text not in known]
        known = known | dict(zip(missing, cached_vectors(missing, embedder, cache), strict=True))
        vectors = np.array([known[text] for text in texts])
    vectors.flags.writeable = False
    return vectors
