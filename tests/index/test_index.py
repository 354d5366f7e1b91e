import pytest

from tests.fakes import FakeEmbedder
from tests.indexes import documents_of, index_of
from voicerag.index.index import build_index
from voicerag.index.pages import described

POOL = "# Pool\nThe pool is heated. It opens at noon.\n\nWe accept Visa at the pool."


def test_every_sentence_is_a_fact_tied_to_its_passage():
    index = index_of(pool=POOL, gym="# Gym\nBring a towel.")
    assert len(index.facts) == len(index.sentence_vectors) == 4
    assert len(index.passages) == len(index.passage_vectors) == 2
    assert [index.facts[row].passage for row in index.first_facts] == list(index.passages)


def test_the_vectors_cannot_be_changed():
    with pytest.raises(ValueError, match="read-only"):
        index_of(pool=POOL).sentence_vectors[0] = 0


def test_names_are_the_words_that_are_always_capitalised():
    assert index_of(pool=POOL).names == {"Visa"}


def test_a_contact_detail_is_described_by_its_kind():
    (passage,) = index_of(a="# Contact\nCall 555-0123.").passages
    assert described(passage, passage.text) == "Contact: Call 555-0123. (phone number)"


def test_after_an_edit_only_what_changed_is_embedded(tmp_path):
    build_index(documents_of(pool=POOL), FakeEmbedder(), tmp_path)
    embedder = FakeEmbedder()
    build_index(documents_of(pool=POOL, gym="# Gym\nBring a towel."), embedder, tmp_path)
    assert "Gym: Bring a towel." in embedder.embedded
    assert not any("pool" in text.lower() for text in embedder.embedded)


def test_no_documents_make_an_empty_index():
    assert build_index([], FakeEmbedder(), None).facts == ()
