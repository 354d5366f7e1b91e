import numpy as np
import pytest

from tests.fakes import FakeJudge
from voicerag.budget import Budget
from voicerag.inference.heads import Linear
from voicerag.understanding import decisions
from voicerag.understanding.decisions import Decision, Guess


@pytest.fixture(autouse=True)
def prior_is_the_signal(monkeypatch):
    monkeypatch.setattr(decisions, "load_head", lambda _: Linear(np.ones(1), 0).tensors())


@pytest.mark.parametrize(
    ("prior", "verdict", "chosen", "passes"),
    [(-3, 9, None, 0), (3, -9, "it", 0), (-1, 1.5, "it", 1), (1, -1.5, None, 1)],
)
def test_the_judge_is_asked_only_in_doubt(prior, verdict, chosen, passes):
    judge, guesses = FakeJudge(lambda _: verdict), [Guess("it", (prior,), ("Is it?",))]
    assert Decision("head", -2, 2).choose(guesses, judge, Budget()) == chosen
    assert len(judge.prompts) == passes


def test_the_first_accepted_guess_ends_the_judging():
    judge = FakeJudge(lambda prompt: -1 if prompt == "a" else 1)
    guesses = [Guess(name, (0,), (name,)) for name in "abc"]
    assert Decision("head").choose(guesses, judge, Budget()) == "b"
    assert judge.prompts == ["a", "b"]
