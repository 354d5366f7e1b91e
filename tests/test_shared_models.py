import subprocess
import sys

import pytest

from tests.dialog.scripted import GARAGE
from tests.fakes import FakeActs, FakeEmbedder, FakeJudge, FakePhraseHeads
from voicerag.engine import Engine
from voicerag.settings import Settings
from voicerag.shared_models import Models

READ = {"reply": {"mode": "read"}}
TYPED_TURN = """
import sys
from pathlib import Path
from tests.fakes import fake_models
from voicerag.assistant import Engine
from voicerag.settings import Settings

kb = Path(sys.argv[1])
settings = Settings(models={"cache": kb.parent / "cache"}, reply={"mode": "read"})
Engine(kb, settings, models=fake_models(settings)).dialog().ask("When does the garage open?")
heavy = {"sounddevice", "soundfile", "soxr", "av", "piper", "vosk", "llama_cpp"}
assert not heavy & set(sys.modules), heavy & set(sys.modules)
"""


@pytest.fixture
def kb(tmp_path):
    (tmp_path / "kb").mkdir()
    (tmp_path / "kb" / "hours.md").write_text("# Hours\n\nThe garage opens at 9 a.m.\n")
    return tmp_path / "kb"


@pytest.mark.parametrize(
    ("given", "roles"),
    [
        ({}, {"judge", "llm"}),
        (READ, {"judge"}),
        ({**READ, "safety": {"phrases": ["gas leak"], "reply": "Leave."}}, {"judge"}),
        ({**READ, "tasks": GARAGE["tasks"]}, {"judge", "llm"}),
    ],
)
def test_the_models_needed_are_found_at_the_start_and_never_in_a_turn(
    kb, monkeypatch, given, roles
):
    found = []

    def find(settings, role):
        found.append(role)
        return FakeJudge()

    monkeypatch.setattr("voicerag.shared_models.load_judge", lambda s: find(s, "judge"))
    monkeypatch.setattr("voicerag.inference.llm.load_llm", lambda s: find(s, "llm"))
    settings = Settings(**given, models={"cache": kb.parent / "cache"})
    models = Models(
        settings, embedder=FakeEmbedder(), acts=FakeActs(), phrase_heads=FakePhraseHeads()
    )
    engine = Engine(kb, settings, models=models)
    assert sorted(found) == sorted(roles)
    found.clear()
    for text in ("When does the garage open?", "leaking gas pipe", "cancel my service"):
        engine.dialog().ask(text)
    (kb / "sauna.md").write_text("It is hot.")
    assert engine.reloader.reload(settle_s=0) == [] and "sauna" in engine.snapshot.folder.paths
    assert not found


def test_a_typed_turn_imports_no_audio_library(kb):
    subprocess.run([sys.executable, "-c", TYPED_TURN, kb], check=True)


def test_a_misspelt_role_is_an_error():
    with pytest.raises(AttributeError, match="jugde"):
        Models(Settings(), jugde=FakeJudge())


def test_the_turn_model_can_be_done_without():
    assert Models(Settings(turns={"use_model": False})).turn_model is None
