import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.fakes import FakeEmbedder
from voicerag.understanding import phrase_cache
from voicerag.understanding.phrase_cache import PhraseCache
from voicerag.understanding.utterance import EmbeddedUtterance

GROUPS = [["call me back", "call me later"], ["wash my car", "wash the van"]]
OTHERS = ["I will call back", "I will call later", "my car is blue"]


def embedded(text):
    return EmbeddedUtterance(text, text, FakeEmbedder())


def scores(text, cache=None, groups=GROUPS, others=OTHERS):
    embedder = FakeEmbedder()
    return PhraseCache(embedder, cache).classifier(groups, others).scores(embedded(text))


def test_each_group_scores_its_own():
    call, wash = scores("wash my van")[0]
    assert call < 0.2 < 0.5 < wash


def test_small_words_tell_apart_turns_that_embed_alike():
    assert np.allclose(*FakeEmbedder().embed(["call me soon", "I will call soon"]))
    assert scores("I will call soon")[0, 0] < 0.3 < 0.5 < scores("call me soon")[0, 0]


def test_each_clause_is_scored_too():
    whole, first, second = scores("my car is blue, call me back")[:, 0]
    assert first < whole < second


def test_a_warm_start_neither_embeds_nor_learns(tmp_path, monkeypatch):
    learned = scores("call me soon", tmp_path)
    monkeypatch.setattr(PhraseCache, "_learn", None)
    assert np.array_equal(scores("call me soon", tmp_path), learned)


def test_an_edit_is_learned_and_embeds_only_what_is_new(tmp_path):
    before = scores("call me a taxi", tmp_path)
    embedder = FakeEmbedder()
    classifier = PhraseCache(embedder, tmp_path).classifier(GROUPS, [*OTHERS, "call me a taxi"])
    assert embedder.embedded == ["call me a taxi"]
    assert classifier.scores(embedded("call me a taxi"))[0, 0] < 0.2 < before[0, 0]


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-20], lambda data: data[:-500] + b"\xff" * 500]
)
def test_a_damaged_entry_is_learned_again(tmp_path, damage):
    learned = scores("call me soon", tmp_path)
    (entry,) = tmp_path.glob("contrasts-*/*")
    entry.write_bytes(damage(entry.read_bytes()))
    assert np.array_equal(scores("call me soon", tmp_path), learned)


def test_a_cache_that_cannot_be_written_only_costs_time(tmp_path):
    (tmp_path / "file").touch()
    assert np.array_equal(scores("call me", tmp_path / "file"), scores("call me"))


def test_very_long_lists_are_thinned_and_no_group_is_lost(monkeypatch):
    monkeypatch.setattr(phrase_cache, "MOST_PHRASES_LEARNED", 10)
    others = [f"order part {number}" for number in range(40)]
    classifier = PhraseCache(FakeEmbedder()).classifier(GROUPS, others)
    assert len(classifier.vectors) == 10
    assert classifier.membership.any(axis=0).all()


@given(text=st.text(max_size=30), example=st.text(max_size=10) | st.just("um"))
def test_any_text_gets_finite_scores(text, example):
    assert np.isfinite(scores(text, groups=[[example]], others=[])).all()


def test_a_turn_leads_only_if_its_nearest_phrase_is_the_groups():
    embedder = FakeEmbedder()
    classifier = PhraseCache(embedder).classifier(GROUPS, OTHERS)
    assert classifier.lead(embedded("wash a van"), 1) > 0
    assert classifier.lead(embedded("a blue car"), 1) < 0
