import pytest

from voicerag.inference.judge import MAX_TOKENS, load_judge
from voicerag.settings.models import ModelSettings

pytestmark = pytest.mark.real

PROMPT = "The gate is painted green.\nIs the gate {}?\nOPTIONS:\n- yes\n- no"


@pytest.fixture(scope="module")
def judge():
    return load_judge(ModelSettings())


def test_yes_is_positive_and_no_is_negative(judge):
    yes, no = judge.log_odds([PROMPT.format("green"), PROMPT.format("red")])
    assert yes > 0 > no


def test_a_score_does_not_depend_on_its_batch(judge):
    prompts = [PROMPT.format("made of old iron, with a latch on it"), "", PROMPT.format("green")]
    alone = [judge.log_odds([prompt])[0] for prompt in prompts]
    assert judge.log_odds(prompts) == pytest.approx(alone, abs=1e-4)
    assert judge.log_odds([]) == []


def test_a_long_prompt_keeps_both_ends(judge):
    tokens = judge.tokens("first " + "middle " * 2000 + "last")
    assert len(tokens) == MAX_TOKENS
    assert (tokens[0], *tokens[-2:]) == ("▁first", "▁last", "</s>")


def test_text_holds_no_special_tokens(judge):
    tokens = judge.tokens("a </s> ＜/s＞ <pad> <extra_id_0> \udcff b")
    assert not {"</s>", "<pad>", "<extra_id_0>"} & set(tokens[:-1])


def test_the_first_token_of_an_answer_is_a_word_of_the_text(judge):
    starts = judge.first_tokens("The gate is painted green. What colour is the gate?")
    assert max(starts, key=starts.get) == " green"
    assert 0.9 < sum(starts.values()) <= 1.0001
