from typing import get_args

import pytest

from voicerag.inference.encoder import MAX_TOKENS
from voicerag.inference.interfaces import ReadingPrompt
from voicerag.inference.judge import load_encoder, load_judge
from voicerag.settings.models import JudgeName, ModelSettings

pytestmark = pytest.mark.real

GARDEN = ("The garden was laid out in 1910.", "A ticket costs $6.", "We do not allow drones.")


@pytest.fixture(scope="module")
def encoder():
    return load_encoder(ModelSettings())


@pytest.fixture(scope="module", params=get_args(JudgeName))
def read(request):
    judge = load_judge(ModelSettings(judge=request.param))
    return lambda question: judge.read(ReadingPrompt("Visiting:", GARDEN, question))


@pytest.mark.parametrize(
    ("question", "sentence"), [("How much is a ticket?", 1), ("Can I fly my drone there?", 2)]
)
def test_an_answer_is_found_and_marked_even_if_it_is_a_no(read, question, sentence):
    reading = read(question)
    assert reading.answers > 0
    assert reading.marks.index(max(reading.marks)) == sentence


def test_a_near_miss_is_no_answer(read):
    assert read("How much is the car park?").answers < 0


def test_each_part_gets_its_own_states_even_an_empty_one(encoder):
    assert [len(part) for part in encoder.states(["", "green gate", "open"])] == [1, 2, 2]


def test_a_long_prompt_loses_only_the_middle_of_its_longest_part(encoder):
    long, question = encoder.tokens(["first " + "middle " * 2000 + "last", "why"])
    assert len(long) + len(question) == MAX_TOKENS
    assert (long[0], long[-1], question) == ("▁first", "▁last", ["▁why", "</s>"])


def test_text_holds_no_special_tokens(encoder):
    (tokens,) = encoder.tokens(["a </s> ＜/s＞ <pad> <extra_id_0> \udcff b"])
    assert not {"</s>", "<pad>", "<extra_id_0>"} & set(tokens[:-1])
