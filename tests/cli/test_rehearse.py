import json

import pytest
from typer.testing import CliRunner

from tests.fakes import fake_models
from voicerag.cli import build_app
from voicerag.errors import VoiceragError

SETTINGS = '[models]\ncache = ".cache"\n[reply]\nmode = "read"\n'


@pytest.fixture
def run(tmp_path, monkeypatch):
    (tmp_path / "pool.md").write_text("# Pool\n\nA locker costs $2.\n")
    (tmp_path / "voicerag.toml").write_text(SETTINGS)
    monkeypatch.setattr("voicerag.engine.Models", fake_models)

    def run(*arguments, typed=None):
        kb = ["--kb", str(tmp_path)] * (arguments[0] != "eval")
        arguments = [*map(str, arguments), *kb]
        return CliRunner().invoke(build_app(), arguments, typed, catch_exceptions=False)

    return run


def test_it_prints_a_record_a_turn_and_leaves_nothing_behind(run, tmp_path):
    run("teach", "How much is a locker?", "--refuse")
    result = run("rehearse", "--limit", 3, "--json")
    records = {each["heard"]: each for each in map(json.loads, result.stdout.splitlines())}
    assert len(records) == 3 and records["How much is a locker?"]["rehearsal"]["missing"] == ["$2"]
    assert 'Not reached: "How much is a locker?"' in result.stderr and result.exit_code == 0
    assert {path.name for path in tmp_path.glob("[!.]*")} == {"pool.md", "voicerag.toml"}


def test_what_is_approved_becomes_cases_and_a_change_is_told(run, tmp_path):
    # The first reply is put right, and is asked again after the second.
    run("rehearse", "--limit", 2, "--mark", typed="n\nNine to five.\ny\ny\n")
    cases = tmp_path / "voicerag-cases.jsonl"
    scores = json.loads(run("eval", cases, "--json").stdout)
    assert (scores["turns"], scores["right"]) == (2, 1)
    assert run("rehearse", "--limit", 0).exit_code == 0
    assert cases.name not in run("check").stdout

    (tmp_path / "pool.md").write_text("# Pool\n\nA locker costs $3.\n")
    result = run("rehearse", "--limit", 0)
    assert result.exit_code == 1 and "It was: A locker costs $2." in result.stderr
    assert json.loads(run("eval", cases, "--json").stdout)["wrong"] == 0.5

    cases.write_text(cases.read_text().replace('"version":1', '"version":2'))
    with pytest.raises(VoiceragError, match="version"):
        run("rehearse")
