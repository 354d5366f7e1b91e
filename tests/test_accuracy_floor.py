"""The real models on an untidy site. The floors lie a few turns under what is measured."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from voicerag.cli import build_app

pytestmark = pytest.mark.real

SITE = Path(__file__).parents[1] / "fixtures" / "evaluation" / "untidy"
PLAIN = ("direct", "table", "list")


def score(cases, *flags):
    arguments = ["eval", str(cases), "--kb", str(SITE / "kb"), "--json", *map(str, flags)]
    return json.loads(CliRunner().invoke(build_app(), arguments, catch_exceptions=False).stdout)


def test_the_defaults_answer_most_questions_rightly_and_briefly():
    summary = score(SITE)
    assert summary["right"] >= 0.72
    assert summary["wrong"] <= 0.16
    assert summary["answer_words"]["p50"] <= 30
    assert summary["answer_words"]["p95"] <= 70


def test_the_small_judge_answers_too(tmp_path):
    config = tmp_path / "voicerag.toml"
    config.write_text('[models]\njudge = "flan-t5-base"\n')
    summary = score(SITE, "--config", config, "--reply", "read")
    assert summary["right"] >= 0.6
    assert summary["wrong"] <= 0.24


def test_plain_questions_are_answered_over_a_phone_line(tmp_path):
    lines = (SITE / "cases.jsonl").read_text("utf-8").splitlines()
    cases = tmp_path / "cases.jsonl"
    cases.write_text("\n".join(line for line in lines if json.loads(line)["kind"] in PLAIN))
    summary = score(cases, "--phone", "--reply", "read")
    # The synthetic voice differs from run to run, so some words are misheard.
    assert summary["right"] >= 0.33
    assert summary["word_errors"] < 0.5
