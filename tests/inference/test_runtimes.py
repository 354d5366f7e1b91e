import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from voicerag.budget import Cancelled
from voicerag.inference.runtimes import (
    StoppableSession,
    loaded_once,
    onnx_session,
    prepare_runtimes,
)
from voicerag.models.conversion.onnx_graph import Graph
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


def powers(folder, count):
    """A session that multiplies a square matrix by itself, in that many nodes."""
    graph = Graph(folder / "powers.onnx")
    product = square = graph.input("square", np.float32, (None, None))
    for _ in range(count):
        product = graph.node("MatMul", product, square)
    graph.save({"product": product})
    return onnx_session(folder / "powers.onnx", threads=1)


def test_a_run_is_stopped_silently_and_the_session_works_after(tmp_path, capfd):
    session = powers(tmp_path, 300)
    with pytest.raises(Cancelled):
        StoppableSession(session, lambda: True).run(None, {"square": np.eye(1000, dtype="f4")})
    [product] = StoppableSession(session, lambda: False).run(
        None, {"square": -np.eye(2, dtype="f4")}
    )
    assert product.tolist() == [[-1, 0], [0, -1]]
    assert capfd.readouterr().err == ""


def test_a_runs_own_fault_is_not_taken_for_stopping(tmp_path):
    with pytest.raises(Exception, match="dimension mismatch"):
        StoppableSession(powers(tmp_path, 1), lambda: False).run(
            None, {"square": np.ones((2, 3), "f4")}
        )


@pytest.mark.real
def test_cached_models_load_silently_without_network_or_telemetry(monkeypatch):
    for role in chosen_names(ModelSettings()):
        model_path(role, ModelSettings())
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    result = subprocess.run([sys.executable, "-c", LOAD_EVERY_MODEL], capture_output=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, b"", b"")
