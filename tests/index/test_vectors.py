import numpy as np
import pytest

from tests.fakes import FakeEmbedder
from voicerag.index import vectors
from voicerag.index.vectors import cached_vectors

TEXTS = ["a pool", "a gym", "a pool"]
VECTORS = FakeEmbedder().embed(TEXTS)


def test_each_text_is_embedded_once_ever(tmp_path):
    embedder = FakeEmbedder()
    for _ in range(2):
        assert np.array_equal(cached_vectors(TEXTS, embedder, tmp_path), VECTORS)
    assert embedder.embedded == ["a pool", "a gym"]


def test_another_model_does_not_use_the_cached_vectors(tmp_path):
    cached_vectors(TEXTS, FakeEmbedder(), tmp_path)
    other = FakeEmbedder()
    other.identity = "other"
    cached_vectors(TEXTS, other, tmp_path)
    assert other.embedded == ["a pool", "a gym"]


def test_a_damaged_cache_is_warned_of_and_costs_only_time(tmp_path, caplog):
    cached_vectors(TEXTS, FakeEmbedder(), tmp_path)
    (file,) = tmp_path.iterdir()
    file.write_bytes(b"not a database" * 100)
    assert np.array_equal(cached_vectors(TEXTS, FakeEmbedder(), tmp_path), VECTORS)
    assert file.name in caplog.text


def test_a_cache_folder_that_cannot_be_made_costs_only_time(tmp_path):
    (tmp_path / "file").touch()
    assert np.array_equal(cached_vectors(TEXTS, FakeEmbedder(), tmp_path / "file"), VECTORS)


def test_interrupted_indexing_resumes_with_its_bar_off_standard_output(tmp_path, capsys):
    class Interrupted(FakeEmbedder):
        def embed(self, texts):
            if self.embedded:
                raise KeyboardInterrupt
            return super().embed(texts)

    texts = [f"text {number}" for number in range(500)]
    first, second = Interrupted(), FakeEmbedder()
    with pytest.raises(KeyboardInterrupt):
        cached_vectors(texts, first, tmp_path)
    cached_vectors(texts, second, tmp_path)
    assert first.embedded + second.embedded == texts
    assert capsys.readouterr().out == ""


def embedded(texts, cache):
    cached_vectors(texts, embedder := FakeEmbedder(), cache)
    return embedder.embedded


def test_the_oldest_vectors_make_room_unless_they_are_asked_for(tmp_path, monkeypatch):
    monkeypatch.setattr(vectors, "MOST_VECTORS", 3)
    embedded(["used again", "stale", "recent"], tmp_path)
    embedded(["used again", "new"], tmp_path)
    texts = ["used again", "stale", "recent", "new"]
    assert embedded(texts, tmp_path) == ["stale"]
    assert embedded(texts, tmp_path) == []


def test_a_phrase_does_not_evict_a_site_that_is_over_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(vectors, "MOST_VECTORS", 3)
    embedded(site := list("abcdefgh"), tmp_path)
    embedded(["phrase"], tmp_path)
    assert embedded(site, tmp_path) == ["a"]


def test_the_file_stops_growing(tmp_path, monkeypatch):
    monkeypatch.setattr(vectors, "MOST_VECTORS", 50)
    sizes = []
    for day in range(15):
        embedded([f"text {day} {number}" for number in range(50)], tmp_path)
        sizes.append((tmp_path / "vectors-v1.sqlite").stat().st_size)
    assert sizes[-1] < 1.1 * sizes[2]
