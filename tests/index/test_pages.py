import os
import pickle

import numpy as np
import pytest

from tests.fakes import FakeEmbedder
from voicerag.bundled import SAMPLE_KB
from voicerag.documents.document import Document, Heading, Paragraph, Table
from voicerag.documents.folder import read_folder
from voicerag.index import pages
from voicerag.index.index import build_index
from voicerag.models.cache_entry import keep
from voicerag.models.remembered import recall

BANDS = Table(("Weight", "Price"), (("Under 20 lbs", "$40"), ("20 to 50 lbs", "$55.50")))
SEASON = Paragraph("From May to October we open at 8 a.m. We are closed on Easter Monday.")


@pytest.fixture(scope="module")
def documents():
    return (
        *read_folder(SAMPLE_KB).documents,
        Document("dogs", (Heading(1, "Dogs"), BANDS, SEASON)),
    )


def page(name, text):
    return Document(name, (Heading(1, name), Paragraph(text)))


def assert_same(one, other):
    facts = [[(f.text, f.scope, f.stems) for f in index.facts] for index in (one, other)]
    assert facts[0] == facts[1]
    assert (one.words, one.names, one.places) == (other.words, other.names, other.places)
    assert [n.fact.text for n in one.notices] == [n.fact.text for n in other.notices]
    for vectors in ("passage_vectors", "fact_norms", "sentence_vectors", "faq_vectors"):
        assert np.array_equal(getattr(one, vectors), getattr(other, vectors))


def test_a_later_start_works_nothing_out_again(documents, tmp_path, monkeypatch):
    first = build_index(documents, FakeEmbedder(), tmp_path)
    monkeypatch.delattr(pages, "passages_of")
    monkeypatch.delattr(pages, "facts_of")
    assert_same(build_index(documents, FakeEmbedder(), tmp_path), first)


def test_an_edit_redoes_one_page_and_gives_the_index_of_a_fresh_start(documents):
    earlier, embedder = build_index(documents, FakeEmbedder(), None), FakeEmbedder()
    edited = (page("Sauna", "It is hot."), *documents[1:])
    index = build_index(edited, embedder, None, earlier=earlier)
    assert all("It is hot." in text for text in embedder.embedded)
    assert all(index.pages[each] is earlier.pages[each] for each in documents[1:])
    assert_same(index, build_index(edited, FakeEmbedder(), None))


def test_a_second_branch_changes_what_is_known_of_the_first(tmp_path):
    north, south = (page(n, f"The {n} branch opens at 9 a.m.") for n in ("Northgate", "Southgate"))
    earlier = build_index([north], FakeEmbedder(), tmp_path)
    assert not earlier.facts[0].scope.places
    for known in (None, earlier):
        index = build_index([north, south], FakeEmbedder(), tmp_path, earlier=known)
        assert index.facts[0].scope.places == {"Northgate"}


def test_an_entry_that_is_not_data_is_passed_over(tmp_path):
    keep(entry := tmp_path / "entry", pickle.dumps(os.getcwd))
    assert recall(entry) is None
