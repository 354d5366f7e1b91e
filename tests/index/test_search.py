import pytest

from tests.fakes import FakeEmbedder
from tests.indexes import index_of
from voicerag.index.index import build_index
from voicerag.index.search import search


@pytest.fixture(scope="module")
def index():
    return index_of(
        pool="# Pool\nThe pool is heated. Goggles cost $4.",
        gym="# Gym\nBring a towel to the gym.",
        cafe="# Cafe\nThe cafe sells soup.",
        desk="# Desk\nLost keys go to reception.",
    )


def found(index, query, *, count=3, hybrid=False, **others):
    return search(index, {query: 1, **others}, FakeEmbedder(), count=count, hybrid=hybrid)


@pytest.mark.parametrize("hybrid", [False, True])
def test_the_nearest_sentence_comes_first(index, hybrid):
    hits = found(index, "What do goggles cost?", hybrid=hybrid)
    assert hits[0].facts[hits[0].closeness.argmax()].sentence == "Goggles cost $4."
    assert len(hits) == 3
    assert 1 >= hits[0].similarity > hits[2].similarity


def test_a_keyword_lifts_only_the_passage_that_holds_it(index):
    plain, lifted = (found(index, "soup", hybrid=hybrid) for hybrid in (False, True))
    assert lifted[0].score > plain[0].score
    assert lifted[1].score == plain[1].score


def test_an_earlier_question_settles_a_tie():
    index = index_of(a="# Sauna\nEntry costs $4.", b="# Steam\nEntry costs $5.")
    for earlier, source in (("sauna", "a"), ("steam", "b")):
        assert found(index, "What does entry cost?", **{earlier: 0.25})[0].passage.source == source


@pytest.mark.parametrize("hybrid", [False, True])
def test_small_and_empty_indexes_and_queries_are_searched(index, hybrid):
    assert len(found(index, "the", count=99, hybrid=hybrid)) == len(index.passages)
    assert len(found(index_of(a="Soup is hot."), "soup", hybrid=hybrid)) == 1
    assert found(build_index([], FakeEmbedder(), None), "soup", hybrid=hybrid) == []
