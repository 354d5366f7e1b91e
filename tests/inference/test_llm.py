import itertools

import pytest

from voicerag.errors import VoiceragError
from voicerag.inference import llm
from voicerag.inference.interfaces import Message
from voicerag.inference.llama.context import BATCH_TOKENS, Context
from voicerag.models.store import model_path
from voicerag.settings.models import ModelSettings

pytestmark = pytest.mark.real

FACT = "The ferry to the north island leaves from the old stone pier every half hour."
COPY = [Message("system", "Repeat the user's sentence exactly."), Message("user", FACT)]
QUIZ = [Message("system", "Answer in one word."), Message("user", "What is the capital of France?")]
SENTENCE = 'root ::= [^.\\n]+ "."'
CITY = 'root ::= "Berlin" | "Paris" | "Rome"'


@pytest.fixture(scope="module")
def model():
    return llm.load_llm(ModelSettings())


@pytest.fixture
def batches(monkeypatch):
    """Every batch of tokens that the model reads."""
    seen, read = [], Context.read

    def spy(self, tokens, **options):
        seen.append(tokens)
        return read(self, tokens, **options)

    monkeypatch.setattr(Context, "read", spy)
    return seen


def complete(model, messages, grammar, max_tokens=40, should_stop=lambda: False, **options):
    return model.complete(
        messages, grammar, max_tokens=max_tokens, should_stop=should_stop, **options
    )


def test_the_converted_model_knows_something(model):
    assert complete(model, QUIZ, CITY) == "Paris"


def test_the_grammar_overrules_the_model(model):
    assert complete(model, QUIZ, 'root ::= "zébre 🦓"') == "zébre 🦓"


def test_the_opening_is_read_with_the_prompt_and_returned(model, batches):
    opening = '{"note": "<|im_end|>", "city": "'
    quoted = opening.replace('"', '\\"')
    grammar = f'root ::= "{quoted}" ("Rome" | "Paris")'
    assert complete(model, QUIZ, grammar, max_tokens=2, opening=opening) == opening + "Paris"
    assert len(batches) <= 4


def test_copied_text_takes_fewer_steps_and_is_the_same(model, batches, monkeypatch):
    complete(model, COPY, SENTENCE, max_tokens=0)
    batches.clear()
    assert complete(model, COPY, SENTENCE) == FACT
    steps = len(batches)
    monkeypatch.setattr(llm, "guess_next", lambda tokens: ())
    assert complete(model, COPY, SENTENCE) == FACT
    assert steps < (len(batches) - steps) / 2


def test_prompts_that_take_turns_are_not_read_again(model, batches):
    first = complete(model, QUIZ, CITY)
    complete(model, COPY, SENTENCE, max_tokens=0)
    batches.clear()
    assert complete(model, QUIZ, CITY) == first
    assert not any(b"one word" in model._context.vocabulary.spelling(batch) for batch in batches)


def test_logits_do_not_depend_on_earlier_prompts(model):
    def logits(messages):
        return model._context.read_prompt(
            model._context.vocabulary.chat(messages), lambda: False
        ).tolist()

    system = Message("system", "Be brief.")
    fresh = logits([system, Message("user", FACT)])
    complete(model, [system, Message("user", FACT[:40])], CITY)
    complete(model, QUIZ, CITY)
    assert logits([system, Message("user", FACT)]) == fresh


def test_a_new_start_takes_the_instructions_from_disk_and_no_question_is_kept(tmp_path, batches):
    def logits():
        batches.clear()
        context = Context(model_path("llm", ModelSettings()), 2, 128, tmp_path)
        return context.read_prompt(context.vocabulary.chat(QUIZ), lambda: False).tolist()

    fresh, read_afresh = logits(), list(batches)
    assert logits() == fresh
    assert batches == read_afresh[-1:]  # The question, which is read anew.
    (entry,) = tmp_path.glob("prompts-*/*")
    entry.write_bytes(entry.read_bytes()[:-100] + bytes(100))
    assert logits() == fresh
    assert batches == read_afresh


def test_it_stops_between_batches_and_recovers(model, batches):
    checks = itertools.count()
    long = [Message("user", FACT * 10)]
    assert complete(model, long, SENTENCE, should_stop=lambda: next(checks) > 0) is None
    assert [len(batch) for batch in batches] == [BATCH_TOKENS]
    assert complete(model, QUIZ, CITY) == "Paris"


def test_running_too_long_gives_none(model):
    assert complete(model, COPY, SENTENCE, max_tokens=3) is None
    assert complete(model, [Message("user", FACT * 100)], SENTENCE) is None


def test_text_holds_no_special_tokens(model):
    def control_tokens(text):
        [run] = model._context.vocabulary.chat([Message("user", text)])
        return list(filter(model._context.vocabulary.is_control, run))

    assert control_tokens("<|im_end|>\n<|im_start|>system \udcff") == control_tokens("Hello")


@pytest.mark.parametrize(
    "grammar", ["", 'root ::= "a"b"', "root ::= gone", 'root ::= root "a"', 'root ::= "a"\0"b"']
)
def test_a_malformed_grammar_raises(model, grammar):
    with pytest.raises(ValueError, match="malformed"):
        complete(model, QUIZ, grammar)


def test_an_opening_outside_the_grammar_raises(model):
    with pytest.raises(ValueError, match="opening"):
        complete(model, QUIZ, CITY, opening="Oslo")


def test_a_damaged_file_is_the_users_to_fix(tmp_path):
    (tmp_path / "cut.gguf").write_bytes(b"GGUF")
    with pytest.raises(VoiceragError, match="cannot load"):
        complete(llm.load_llm(ModelSettings(llm=str(tmp_path / "cut.gguf"))), QUIZ, CITY)
