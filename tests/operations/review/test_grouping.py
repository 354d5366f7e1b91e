import numpy as np
import pytest

from tests.fakes import FakeEmbedder
from tests.operations.review.turns import answer, findings, records, turn
from voicerag.dialog.router import REPEATED_REFUSALS
from voicerag.inference.embedder import load_embedder
from voicerag.operations.review.grouping import leaders_of, unanswered
from voicerag.settings import Settings
from voicerag.turn import Candidate


def test_the_most_frequent_come_first_under_their_commonest_wording():
    lift, vans = findings(
        turn("Do you hire vans?"),
        turn("Is there a lift?", conversation="first", candidates=(Candidate("access", "", 0, 0),)),
        turn("Is there a lift?", conversation="first"),
        turn("Do you have a lift?", conversation="second", day="2031-03-05"),
    ).unanswered
    assert (lift.times, lift.question, vans.times) == (3, "Is there a lift?", 1)
    assert (lift.also_asked_as, lift.nearest_source) == (["Do you have a lift?"], "access")
    assert (lift.day, lift.conversations) == ("2031-03-05", ["second", "first"])


def test_only_refusals_count_and_a_follow_up_is_shown_rewritten():
    groups = findings(
        answer(),
        turn("A person, please", "handoff", reason="asked for a person"),
        turn("And vans?", "handoff", query="Do you hire vans?", reason=REPEATED_REFUSALS),
    ).unanswered
    assert [group.question for group in groups] == ["Do you hire vans?"]


def test_an_offer_is_unanswered_unless_it_was_taken_up():
    found = findings(
        turn("Is there a lift?", "clarify", offer="passage"),
        turn("Yes.", "answered", query="Is there a lift?"),
        turn("Do you hire vans?", "clarify", offer="passage"),
    )
    assert [group.question for group in found.unanswered] == ["Do you hire vans?"]
    assert found.total.questions == 2


def test_a_wording_is_embedded_once_and_the_rarest_past_the_limit_not_at_all(monkeypatch):
    monkeypatch.setattr("voicerag.operations.review.grouping.MOST_WORDINGS_COMPARED", 1)
    embedder = FakeEmbedder()
    groups = unanswered(records(turn("a lift"), turn("A lift?"), turn("Vans?")), embedder.embed)
    assert (embedder.embedded, [group.times for group in groups]) == (["A lift?"], [2, 1])


def test_a_group_does_not_drift_through_neighbours():
    angles = np.radians([0, 40, 80, 44])
    assert leaders_of(np.column_stack([np.cos(angles), np.sin(angles)]), 0.7) == [0, 0, 2, 2]


def test_leaders_are_found_across_blocks():
    assert leaders_of(np.tile(np.eye(300), (2, 1))) == [*range(300)] * 2


@pytest.mark.real
def test_the_real_embedder_joins_paraphrases_and_parts_topics():
    texts = ("Do you do flu shots?", "Can I get the flu vaccine?", "Do you take dental insurance?")
    groups = unanswered(records(*map(turn, texts)), load_embedder(Settings().models).embed)
    assert [group.times for group in groups] == [2, 1]
