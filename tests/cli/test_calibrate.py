import json

import pytest
from typer.testing import CliRunner

from tests.evaluation.results import result, write_ferry
from voicerag.cli import build_app
from voicerag.settings import Settings
from voicerag.settings.load import load_settings


def run(*arguments):
    return CliRunner().invoke(build_app(), list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def calibrate(monkeypatch, tmp_path):
    cases = write_ferry(tmp_path)

    def with_scores(answerable, unanswerable, *flags):
        results = [result(confidence=answerable), result(expect="refuse", confidence=unanswerable)]
        monkeypatch.setattr("voicerag.cli.scoring.score", lambda *_, **__: (results, Settings()))
        return run("calibrate", cases, *flags)

    return with_scores


def test_what_it_prints_is_a_settings_file(calibrate, tmp_path):
    done = calibrate(0.9, 0.71)
    (tmp_path / "voicerag.toml").write_text(done.stdout)
    assert load_settings(tmp_path, None).retrieval.min_confidence == 0.81
    assert done.exit_code == 0
    assert "Too few cases" in done.stderr


def test_a_rate_out_of_reach_exits_1(calibrate):
    done = calibrate(0.4, 0.9, "--json")
    assert (done.exit_code, json.loads(done.stdout)["reached"]) == (1, False)
    assert calibrate(0.4, 0.9, "--max-wrong", 0.5).exit_code == 0


@pytest.mark.real
def test_eval_gives_the_rates_that_calibrate_promised(tmp_path):
    cases = write_ferry(tmp_path)
    printed = run("calibrate", cases).stdout
    assert "right 100.0%, wrong 0.0%" in printed
    (tmp_path / "kb" / "voicerag.toml").write_text(printed)
    assert "calibrate" not in run("check", "--kb", tmp_path / "kb").stdout
    summary = json.loads(run("eval", cases, "--reply", "read", "--json").stdout)
    assert (summary["right"], summary["wrong"]) == (1, 0)
