import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.fakes import FakeJudge
from voicerag.answer.checks.claim import Claim
from voicerag.answer.checks.lexical import lexical_support
from voicerag.answer.checks.premise import premise_of
from voicerag.answer.checks.suite import (
    SUPPORT_RULES,
    rule_checks,
    support_of,
)
from voicerag.evaluation.claims import balanced_accuracy, read_claims
from voicerag.inference.judge import load_judge
from voicerag.settings.models import ModelSettings

FIXTURES = Path(__file__).parents[3] / "fixtures" / "claims.jsonl"
CLAIMS = read_claims(FIXTURES)
HOURS = "We open at 7 a.m. Monday through Friday. On Saturday we open at 10 a.m."
PIECES = st.from_regex(
    r"No,|yes|not|only|if|\$3|9 a\.m\.|to|and|but|Saturday|closed|free|[:;?.#|\né]", fullmatch=True
)


def failed(question, evidence, answer):
    return {
        check.name for check in rule_checks(Claim(question, evidence, answer)) if not check.passed
    }


@pytest.mark.parametrize("record", [r for r in CLAIMS if r.supported], ids=lambda record: record.id)
def test_no_rule_stops_a_right_paraphrase(record):
    assert all(rule(record.claim).passed for rule in SUPPORT_RULES)


def test_rules_alone_stop_a_wrong_day_place_item_or_number():
    kinds = ("day", "unit", "item", "place", "edge", "bound", "caller", "condition")
    lines = map(json.loads, FIXTURES.read_text().splitlines())
    wanted = {line["id"] for line in lines if line["kind"] in kinds}
    stopped = [not support_of(r.claim, FakeJudge()).supported for r in CLAIMS if r.id in wanted]
    assert sum(stopped) >= 0.9 * len(stopped) > 0


@pytest.mark.real
def test_the_real_judge_and_the_rules_agree_with_the_labels():
    judge = load_judge(ModelSettings())
    found = [(record.supported, support_of(record.claim, judge).supported) for record in CLAIMS]
    assert balanced_accuracy(found) >= 0.9


@pytest.mark.parametrize(
    ("check", "question", "evidence", "answer"),
    [
        ("quantities", "Is it $9?", "A map costs $4.", "A map costs $9."),
        ("quantities", "How much?", "Paper is $1 per page.", "Paper is $1 per box."),
        ("quantities", "How many?", "Bring up to 2 guests.", "Bring at least 2 guests."),
        ("scope", "When do you open on Saturday?", HOURS, "We open at 7 a.m."),
        ("completeness", "Is tea free?", "Tea is not free.", "Tea is free."),
        ("conditions", "Refunds?", "We refund tickets if it rains.", "We refund tickets."),
        ("lexical", "Is there a lift?", "Dogs are welcome.", "Breakfast is served."),
        ("verdict", "Do you run a tour?", "We run a tour.", "Yes, we run a tour."),
        ("completeness", "How much is a tour?", "A night tour costs $8.", "A tour costs $8."),
        ("completeness", "How many?", "Bring up to 2 guests.", "Bring 2 guests."),
        ("completeness", "Boots?", "Riders must wear boots.", "Riders wear boots."),
        ("completeness", "When do you open on Saturday?", HOURS, "We open at 10 a.m."),
        ("fluency", "How much?", "A map costs $4.", "A map is $4 for $4."),
    ],
)
def test_each_rule_names_its_fault(check, question, evidence, answer):
    assert check in failed(question, evidence, answer)


def test_another_days_hours_may_be_left_out():
    assert not failed("When do you open on Saturday?", HOURS, "On Saturday we open at 10 a.m.")


@pytest.mark.parametrize(
    ("answer", "is_asked"),
    [
        ("Yes, we sell maps at the gate.", True),
        ("At the gate.", True),
        ("We sell maps at the gate.", False),
    ],
)
def test_the_head_reads_the_question_with_an_answer_that_leans_on_it(answer, is_asked):
    judge = FakeJudge(lambda prompt: -3.0)
    support = support_of(Claim("Hello. Any maps?", "We sell maps at the gate.", answer), judge)
    (prompt,) = judge.prompts
    assert ("Any maps?" in prompt, "Hello" in prompt) == (is_asked, False)
    assert [check.name for check in support.checks if not check.passed] == ["entailment"]


def test_the_judge_is_told_which_day_a_range_holds():
    claim = Claim("When on Wednesday?", HOURS, "We open at 7 a.m.")
    assert premise_of(claim).startswith("We open at 7 a.m. Wednesday.")


def test_lexical_support_weighs_answer_and_question():
    assert lexical_support(Claim("Hello", "Maps are sold.", "Maps are sold.")) == pytest.approx(0.7)
    assert lexical_support(Claim("Maps sold?", "Maps are sold.", "Tea")) == pytest.approx(0.3)


@given(*[st.lists(PIECES, max_size=12).map(" ".join) | st.text(max_size=20)] * 3)
def test_any_text_gets_a_score_that_agrees_with_the_finding(question, evidence, answer):
    claim = Claim(question, evidence, answer)
    support = support_of(claim, FakeJudge())
    assert 0 <= support.score <= 1
    assert support.supported == (support.score > 0.5)
    assert len(rule_checks(claim)) == 7
