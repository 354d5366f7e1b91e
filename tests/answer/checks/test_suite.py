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
    judge_checks,
    rule_checks,
    support_of,
)
from voicerag.evaluation.claims import balanced_accuracy, read_claims
from voicerag.inference.judge import load_judge
from voicerag.settings.models import ModelSettings

CLAIMS = read_claims(Path(__file__).parents[3] / "fixtures" / "claims.jsonl")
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


def test_rules_alone_stop_nine_in_ten_wrong_claims():
    stopped = [not support_of(r.claim, FakeJudge()).supported for r in CLAIMS if not r.supported]
    assert sum(stopped) >= 0.9 * len(stopped)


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
        ("polarity", "Is tea free?", "Tea is not free.", "Tea is free."),
        ("conditions", "Refunds?", "We refund tickets if it rains.", "We refund tickets."),
        ("lexical", "Is there a lift?", "Dogs are welcome.", "Breakfast is served."),
        ("verdict", "Do you run a tour?", "We run a tour.", "Yes, we run a tour."),
        ("completeness", "How much is a tour?", "A night tour costs $8.", "A tour costs $8."),
        ("completeness", "How many?", "Bring up to 2 guests.", "Bring 2 guests."),
        ("completeness", "Boots?", "Riders must wear boots.", "Riders wear boots."),
        ("completeness", "When do you open on Saturday?", HOURS, "We open at 10 a.m."),
        ("fluency", "How much?", "A map costs $4.", "A map is $4 for $4."),
        ("fluency", "Who?", "Guides train new helpers.", "Helpers train guides."),
    ],
)
def test_each_rule_names_its_fault(check, question, evidence, answer):
    assert check in failed(question, evidence, answer)


def test_another_days_hours_may_be_left_out():
    assert not failed("When do you open on Saturday?", HOURS, "On Saturday we open at 10 a.m.")


def test_a_reply_that_answers_worse_than_its_evidence_fails():
    claim = Claim("Where are maps?", "Maps are sold at the gate.", "Maps are sold.")
    judge = FakeJudge(lambda prompt: -3.0 if "Sentence: Maps are sold." in prompt else 5.0)
    assert [c.name for c in judge_checks(claim, judge) if not c.passed] == ["relevance"]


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
    assert len(rule_checks(claim)) == 8
