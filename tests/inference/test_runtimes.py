import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from voicerag.inference.runtimes import loaded_once, prepare_runtimes
from voicerag.models.local import chosen_names
from voicerag.models.store import model_path
from voicerag.settings.models import ModelSettings

LOAD_EVERY_MODEL = """
import os, sys

def watch(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        os._exit(3)
    if event == "import" and arguments[0].startswith("onnxruntime"):
        assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"

sys.addaudithook(watch)
from voicerag.operations.doctor import _run_models
from voicerag.settings import Settings

_run_models(Settings())
assert "huggingface_hub" not in sys.modules
"""


def test_threads_share_one_model():
    load = loaded_once(lambda name: object())
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(load, ["same"] * 32))) == 1


def test_the_operators_wait_policy_is_kept(monkeypatch):
    monkeypatch.setattr(os, "environ", {"OMP_WAIT_POLICY": "ACTIVE"})
    prepare_runtimes()
    assert os.environ["OMP_WAIT_POLICY"] == "ACTIVE"


@pytest.mark.real
def test_cached_models_load_silently_without_network_or_telemetry(monkeypatch):
    for role in chosen_names(ModelSettings()):
        model_path(role, ModelSettings())
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    result = subprocess.run([sys.executable, "-c", LOAD_EVERY_MODEL], capture_output=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, b"", b"")
