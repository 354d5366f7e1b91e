import json
import os
import pty
import shutil
import subprocess
import sys
import time

import pytest

from tests.models.caches import fill, flip_a_bit
from voicerag.errors import VoiceragError
from voicerag.models import integrity
from voicerag.models.catalogue import chosen_name
from voicerag.models.inventory import inventory
from voicerag.models.local import chosen_names
from voicerag.models.manifest import checksum, whole_manifest
from voicerag.models.store import DamagedModel, model_path
from voicerag.settings.models import ModelSettings
from voicerag.speech.recognition import load_recogniser
from voicerag.speech.synthesis import load_voice

SETTINGS = ModelSettings()
VOICE = SETTINGS.voice


@pytest.fixture
def weights(publisher):
    return fill(SETTINGS)


@pytest.fixture
def read(monkeypatch):
    """The files that are read in full."""
    paths = []
    monkeypatch.setattr(integrity, "checksum", lambda path: paths.append(path) or checksum(path))
    return paths


def checked_ago(folder, seconds):
    os.utime(folder / integrity.RECORD, (time.time() - seconds,) * 2)


def as_first_release(folder):
    sizes = whole_manifest(folder).sizes
    (folder / "manifest.json").write_text(json.dumps({"version": 1, "bytes": sizes}))
    (folder / integrity.RECORD).unlink()


def rot(path, monkeypatch):
    """As a failing disk does it: the file's times do not change."""
    states = integrity._states(path.parent, whole_manifest(path.parent))
    real = integrity._states
    monkeypatch.setattr(
        integrity, "_states", lambda f, m: states if f == path.parent else real(f, m)
    )
    flip_a_bit(path)
    checked_ago(path.parent, 60)


@pytest.mark.parametrize("role", chosen_names(SETTINGS))
def test_one_wrong_bit_in_any_model_is_named_and_nothing_is_fetched(weights, publisher, role):
    name = chosen_name(role, SETTINGS)
    flip_a_bit(weights[name])
    with pytest.raises(DamagedModel, match=rf"{name} is damaged.*{weights[name].name}.*--fetch"):
        model_path(role, SETTINGS)
    assert {model.name for model in inventory(SETTINGS) if model.damaged} == {name}
    assert publisher.requests == []


def test_an_ordinary_start_reads_no_weights(weights, read):
    checked_ago(weights[VOICE].parent, 60)
    model_path("voice", SETTINGS)
    assert read == []


def test_a_copied_cache_is_read_once(weights, read, tmp_path, monkeypatch):
    shutil.copytree(tmp_path / "cache", tmp_path / "copy", copy_function=shutil.copy)
    monkeypatch.setenv("VOICERAG_CACHE", str(tmp_path / "copy"))
    path = model_path("voice", SETTINGS)
    checked_ago(path.parent, 60)
    model_path("voice", SETTINGS)
    assert read.count(path) == 1


def test_silent_decay_is_found_by_verifying_and_then_stays_known(weights, monkeypatch):
    rot(weights[VOICE], monkeypatch)
    model_path("voice", SETTINGS)
    assert [model.name for model in inventory(SETTINGS, thorough=True) if model.damaged] == [VOICE]
    with pytest.raises(DamagedModel):
        model_path("voice", SETTINGS)


def test_silent_decay_is_found_within_a_month(weights, monkeypatch):
    rot(weights[VOICE], monkeypatch)
    checked_ago(weights[VOICE].parent, 31 * 24 * 3600)
    with pytest.raises(DamagedModel):
        model_path("voice", SETTINGS)


def test_a_damaged_record_costs_only_a_reading(weights):
    flip_a_bit(weights[VOICE].with_name(integrity.RECORD))
    assert model_path("voice", SETTINGS) == weights[VOICE]


def test_the_first_releases_cache_is_used_as_it_is(weights, publisher):
    as_first_release(weights[VOICE].parent)
    assert model_path("voice", SETTINGS) == weights[VOICE]
    assert publisher.requests == []


@pytest.mark.parametrize(("answer", "is_mended"), [(b"y\n", True), (b"\n", False)])
def test_a_person_at_a_terminal_is_offered_a_new_download(weights, publisher, answer, is_mended):
    name = chosen_name("embedder", SETTINGS)
    publisher.files = {"model_quantized.onnx": b"weights", "tokenizer.json": b"{}"}
    flip_a_bit(weights[name])
    keyboard, terminal = pty.openpty()
    os.write(keyboard, answer)
    command = [sys.executable, "-m", "voicerag", "ask", "Hello"]
    result = subprocess.run(command, stdin=terminal, stderr=terminal)
    os.write(terminal, b"END")
    shown = b""
    while not shown.endswith(b"END"):
        shown += os.read(keyboard, 10_000)
    os.close(keyboard)
    os.close(terminal)
    assert result.returncode == 2
    assert f"{name} is damaged".encode() in shown and b"Fetch it again now?" in shown
    assert any(model.damaged for model in inventory(SETTINGS)) != is_mended


@pytest.mark.real
def test_a_damaged_model_of_the_operators_own_is_named(tmp_path):
    names = "own.onnx own.onnx.json model.bin tokenizer.json generation_config.json"
    for name in names.split():
        (tmp_path / name).write_bytes(bytes(100))
    own = ModelSettings(voice=str(tmp_path / "own.onnx"), recogniser=str(tmp_path))
    for load in (load_voice, load_recogniser):
        with pytest.raises(VoiceragError, match=str(tmp_path)):
            load(own)
