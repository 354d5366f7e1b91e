from hypothesis import given
from hypothesis import strategies as st

from tests.fakes import FakeJudge
from voicerag.budget import Budget
from voicerag.understanding.logistic import VERDICT_LIMIT, Guess, Logistic

MODEL = Logistic(bias=-1, weights={"cheap": 2, "a": 0.5, "b": -0.25}, threshold=0.5)


@given(cheap=st.integers(-4, 4), a=st.integers(-9, 9), b=st.integers(-9, 9))
def test_skipping_the_judge_never_changes_the_decision(cheap, a, b):
    judge, guess = (
        FakeJudge({"A": a, "B": b}.get),
        Guess("it", {"cheap": cheap}, {"a": "A", "b": "B"}),
    )
    a, b = (max(-VERDICT_LIMIT, min(each, VERDICT_LIMIT)) for each in (a, b))
    is_accepted = -1 + 2 * cheap + 0.5 * a - 0.25 * b >= 0.5
    assert (MODEL.choose([guess], judge, Budget()) == "it") == is_accepted
    assert not judge.prompts or abs(cheap) < 3
