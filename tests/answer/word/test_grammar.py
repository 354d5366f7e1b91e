import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.fakes import FakeLanguageModel
from voicerag.answer.checks.claim import Claim
from voicerag.answer.records import Evidence
from voicerag.answer.word.grammar import json_opening
from voicerag.answer.word.phrase import phrase
from voicerag.answer.word.prose import prose_choices

# In a process of its own, since llama.cpp may abort on a bad grammar.
PARSER = """
import json, sys
from voicerag.inference.llama.grammar import parsed_grammar
from voicerag.inference.llm import load_llm
from voicerag.settings.models import ModelSettings

vocabulary = load_llm(ModelSettings())._context.vocabulary
for line in sys.stdin:
    grammar, text = json.loads(line)
    with parsed_grammar(vocabulary, grammar) as rules:
        print(json.dumps(all(map(rules.advance, vocabulary.tokens(text)))), flush=True)
"""
AWKWARD = st.lists(
    st.sampled_from(
        ['"', "\\", "\n", "\0", "\ud800", " ", ": ", "é", "😀", "[", "|", "#", "$4", "a"]
    )
    | st.text(max_size=3),
    max_size=10,
).map("".join)
ROW = Evidence("Loan time: 10 days.", "hire", is_row=True)


@pytest.fixture(scope="module")
def allows():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", PARSER], text=True, **pipes) as parser:

        def ask(question, evidence, answer):
            llm, claim = FakeLanguageModel(None), Claim(question, evidence.text, "")
            phrase(llm, claim, evidence, lambda: False)
            ((_, grammar),) = llm.calls
            opening = json_opening(evidence.source, evidence.text)
            print(json.dumps([grammar, opening + answer]), file=parser.stdin, flush=True)
            return json.loads(parser.stdout.readline())

        yield ask


@pytest.mark.real
@given(question=AWKWARD, text=AWKWARD, source=AWKWARD, is_row=st.booleans())
def test_llama_cpp_parses_the_grammar_of_any_text(allows, question, text, source, is_row):
    assert allows(question, Evidence(f"Item: we do not {text}", source, is_row=is_row), "")


@pytest.mark.real
@pytest.mark.parametrize(
    ("answer", "allowed"),
    [
        ("The loan time is 10", True),  # Code adds the rest, which leaves no choice.
        ("The loan time is 12", False),
        ("The loan time is twelve", False),
        ("The loan time is 10 weeks.", False),
        ("The crane time is 10", False),
    ],
)
def test_no_number_or_thing_can_be_written_that_the_evidence_lacks(allows, answer, allowed):
    question = "Can I keep a ladder or a crane for twelve days, or 12 weeks?"
    assert allows(question, ROW, answer + '"}') is allowed


@given(source=AWKWARD, text=AWKWARD)
def test_the_opening_is_json_that_cites_before_it_answers(source, text):
    assert list(json.loads(json_opening(source, text) + '"}')) == ["source", "evidence", "answer"]


@pytest.mark.parametrize(
    ("question", "evidence", "said"),
    [
        ("Can I swim?", "You may swim, but do not dive.", "You may swim, but don't dive."),
        ("Can I drive?", "You may feel dizzy.", "You may feel dizzy."),
        ("Diving?", "You must not dive.", "You must not dive."),
        (
            "Open on Sunday?",
            "We open on Friday. We are closed on Sunday.",
            "We're closed on Sunday.",
        ),
    ],
)
def test_prose_keeps_its_order_and_sense(question, evidence, said):
    assert "".join(choice[0] for choice in prose_choices(Claim(question, evidence, ""))) == said
