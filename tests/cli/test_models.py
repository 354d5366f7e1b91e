import json
import shutil

import pytest
import typer
from typer.testing import CliRunner

from tests.models.caches import fill, flip_a_bit
from voicerag.cli.models import run
from voicerag.errors import VoiceragError
from voicerag.models import fetching
from voicerag.models.catalogue import ROLES, listed_entries
from voicerag.settings.models import ModelSettings


def invoke(monkeypatch, kb, *arguments, exits=0):
    monkeypatch.setenv("VOICERAG_CACHE", str(kb / "cache"))
    app = typer.Typer()
    app.command()(run)
    result = CliRunner().invoke(app, ["--kb", str(kb), *arguments], catch_exceptions=False)
    assert result.exit_code == exits
    return result


def test_listing_says_what_is_missing_and_writes_nothing(monkeypatch, tmp_path):
    result = invoke(monkeypatch, tmp_path, "--json")
    records = [json.loads(line) for line in result.stdout.splitlines()]
    played = [role for role in ROLES if role != "second_recogniser"]
    assert [record["role"] for record in records if record["chosen"]] == played
    assert not any(record["ready"] for record in records)
    assert "MB to download" in result.stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("settings", ["", "recogniser = 'whisper-base.en'"])
def test_no_name_is_broken_at_80_columns(monkeypatch, tmp_path, settings):
    (tmp_path / "voicerag.toml").write_text(f"[models]\n{settings}\n")
    monkeypatch.setenv("COLUMNS", "80")
    rows = [line.split() for line in invoke(monkeypatch, tmp_path).stdout.splitlines()]
    for entry in listed_entries():
        assert any(entry.name in row and entry.licence.split()[0] in row for row in rows)
    assert ["*"] not in rows


@pytest.mark.parametrize(
    ("settings", "recognisers"),
    [
        ("second_recogniser = 'whisper-small.en'", ["parakeet-tdt-0.6b-v3"]),
        ("recogniser = 'whisper-base.en'", ["whisper-base.en", "whisper-small.en"]),
    ],
)
def test_a_second_recogniser_is_fetched_only_for_whisper(
    monkeypatch, tmp_path, settings, recognisers
):
    (tmp_path / "voicerag.toml").write_text(f"[models]\n{settings}\n")
    fetched = []
    monkeypatch.setattr(fetching, "fetch", fetched.extend)
    invoke(monkeypatch, tmp_path, "--fetch")
    assert [entry.name for entry in fetched if entry.role == "recogniser"] == recognisers


def test_fetch_gets_only_the_chosen_models_that_are_missing(monkeypatch, tmp_path):
    own = tmp_path / "[red]own.gguf"
    own.touch()
    (tmp_path / "voicerag.toml").write_text(f"[models]\nllm = '{own}'\n")
    fetched = []
    monkeypatch.setattr(fetching, "fetch", fetched.extend)
    monkeypatch.setenv("COLUMNS", "400")
    result = invoke(monkeypatch, tmp_path, "--fetch")
    # These two roles are played by an LLM and a recogniser.
    assert {entry.role for entry in fetched} == set(ROLES) - {
        "turn_model",
        "second_recogniser",
    }
    assert [entry.name for entry in fetched if entry.role == "llm"] == ["SmolLM2-135M-Instruct"]
    assert len(fetched) == len(ROLES) - 2
    assert "[red]own.gguf *" in result.stdout


def test_a_damaged_model_is_listed_fails_verifying_and_is_fetched_alone(monkeypatch, tmp_path):
    monkeypatch.setenv("VOICERAG_CACHE", str(tmp_path / "cache"))
    weights = fill(ModelSettings())
    invoke(monkeypatch, tmp_path, "--verify")
    flip_a_bit(weights["flan-t5-large"])
    result = invoke(monkeypatch, tmp_path, "--verify", "--json", exits=1)
    records = map(json.loads, result.stdout.splitlines())
    assert {r["name"]: r["damaged"] for r in records if r["damaged"]} == {
        "flan-t5-large": ["model.bin"]
    }
    assert "flan-t5-large is damaged: model.bin" in result.stderr
    fetched = []
    monkeypatch.setattr(fetching, "fetch", fetched.extend)
    invoke(monkeypatch, tmp_path, "--fetch")
    assert [entry.name for entry in fetched] == ["flan-t5-large"]


def test_a_bundle_carries_all_but_the_operators_own_models(monkeypatch, tmp_path):
    monkeypatch.setenv("VOICERAG_CACHE", str(tmp_path / "cache"))
    fill(ModelSettings())
    (tmp_path / "own.gguf").touch()
    (tmp_path / "voicerag.toml").write_text("[models]\nllm = 'own.gguf'\n")
    bundle = str(tmp_path / "models.zip")
    assert "Your own llm is not in it" in invoke(monkeypatch, tmp_path, "--export", bundle).stderr
    shutil.rmtree(tmp_path / "cache")
    result = invoke(monkeypatch, tmp_path, "--import", bundle, "--json")
    records = list(map(json.loads, result.stdout.splitlines()))
    assert all(record["ready"] == record["chosen"] for record in records)


def test_a_mistyped_folder_does_not_stand_for_the_default_models(monkeypatch, tmp_path):
    with pytest.raises(VoiceragError, match="There is no folder"):
        invoke(monkeypatch, tmp_path / "typo")
