import json

import pytest
from typer.testing import CliRunner

from voicerag.bundled import SAMPLE_KB
from voicerag.cli import build_app
from voicerag.errors import VoiceragError


@pytest.fixture
def check(tmp_path_factory, monkeypatch):
    config = tmp_path_factory.mktemp("settings") / "voicerag.toml"
    config.write_text((SAMPLE_KB / "voicerag.toml").read_text())
    monkeypatch.setattr("voicerag.operations.check.cache_folder", lambda models: config.parent)

    def run(kb, *flags):
        arguments = ["check", "--kb", str(kb), "--config", str(config), *flags]
        return CliRunner().invoke(build_app(), arguments, catch_exceptions=False)

    return run


def test_the_sample_is_clean(check):
    result = check(SAMPLE_KB)
    assert result.exit_code == 0
    assert "Skipped: 0. Warnings: 0." in result.stdout
    assert "[A-Z]{3}" in result.stdout


def test_warnings_alone_do_not_fail(check, tmp_path):
    (tmp_path / "a.md").write_text(f"A cap costs $3. Swim {'on and ' * 30}on.")
    (tmp_path / "b.csv").write_text("Item,Price\nCap,$4")
    (tmp_path / "c.md").write_text("# To do")
    result = check(tmp_path, "--json")
    records = [json.loads(line) for line in result.stdout.splitlines()]
    assert result.exit_code == 0
    assert [(r["kind"], r["files"]) for r in records if r["type"] == "problem"] == [
        ("too_long", ["a.md"]),
        ("omitted", ["c.md"]),
        ("contradiction", ["a.md", "b.csv"]),
    ]
    assert (records[1]["source"], records[1]["table_rows"]) == ("b", 1)


def test_a_skipped_file_fails(check, tmp_path):
    (tmp_path / "old.doc").write_text("x")
    result = check(tmp_path)
    assert result.exit_code == 1
    assert "Skipped old.doc" in result.stdout


def test_a_document_stays_text(check, tmp_path):
    (tmp_path / "[bold]a.txt").write_text("[/red] :smile:\n===\nSay \x1b[2J this.")
    shown = check(tmp_path, "--passages").stdout
    assert shown.count("[/red] :smile:") == shown.count("[bold]a.txt") == 2
    assert "\x1b" not in shown


def test_an_empty_folder_is_a_mistake(check, tmp_path):
    with pytest.raises(VoiceragError, match="no documents"):
        check(tmp_path)


@pytest.mark.parametrize(
    ("stored", "is_stale"),
    [
        ("min_confidence = 0.37", True),
        ('min_confidence = 0.6\ncalibrated_for = "flan-t5-base"', True),
        ('min_confidence = 0.6\ncalibrated_for = "flan-t5-large"', False),
        ("min_similarity = 0.3", False),
    ],
)
def test_a_threshold_calibrated_for_other_scores_is_named(check, tmp_path, stored, is_stale):
    config = tmp_path / "old.toml"
    config.write_text(f"[retrieval]\n{stored}\n")
    result = check(SAMPLE_KB, "--config", str(config))
    assert (result.exit_code, "voicerag calibrate" in result.stdout) == (0, is_stale)
