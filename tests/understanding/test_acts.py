import json
from pathlib import Path

import pytest

from scripts.training.acts import written_examples
from tests.fakes import FakeActs
from voicerag.settings import Settings
from voicerag.shared_models import Models
from voicerag.understanding.acts import Act, ActClassifier, Move
from voicerag.understanding.utterance import Utterance, plain

HELD_OUT = Path(__file__).parents[2] / "fixtures" / "acts" / "held-out.jsonl"
CASES = [json.loads(line) for line in HELD_OUT.read_text("utf-8").splitlines()]


@pytest.mark.parametrize(
    ("text", "last_move", "act"),
    [
        ("Okay.", Move.OFFERED, Act.YES),
        ("Okay.", Move.TOLD, Act.REMARK),
        ("Yeah, okay, thanks.", Move.OFFERED, Act.THANKS),
        ("Yes, thanks.", Move.OFFERED, Act.YES),
        ("No thanks, bye.", Move.OFFERED, Act.GOODBYE),
    ],
)
def test_closed_words_need_no_model(text, last_move, act):
    assert ActClassifier(None).classify(Utterance(text), last_move).act is act


def test_the_chances_of_like_acts_count_together():
    model = FakeActs({"sort it out": {"question": 0.4, "order": 0.35, "complaint": 0.25}})
    understood = ActClassifier(model).classify(Utterance("sort it out"), Move.TOLD)
    assert (understood.act, understood.is_sure) == (Act.ORDER, False)


def test_no_held_out_turn_is_among_the_examples():
    learnt = {plain(example.text) for example in written_examples()}
    assert not [case["text"] for case in CASES if plain(case["text"]) in learnt]


@pytest.mark.real
def test_the_trained_head_on_turns_that_it_never_met():
    classifier = ActClassifier(Models(Settings()).acts)
    found = [
        (case, classifier.classify(Utterance(case["text"]), Move(case.get("after", "told"))))
        for case in CASES
    ]
    wrong = [(case, got) for case, got in found if got.act not in case["acts"]]
    assert len(wrong) <= 0.07 * len(CASES), wrong
    lost = [case for case, got in wrong if case["acts"] == ["question"] and got.is_sure]
    assert len(lost) <= 1, lost


@pytest.mark.real
@pytest.mark.parametrize("text", ["", "?!", "…", "\U0001f600", "word " * 400])
def test_the_trained_head_gives_a_chance_to_every_act_for_any_text(text):
    chances = Models(Settings()).acts.chances(text, Move.TOLD)
    assert set(chances) == set(Act) and sum(chances.values()) == pytest.approx(1, abs=1e-4)
