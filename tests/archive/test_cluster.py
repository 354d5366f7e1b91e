"""Real schedulers and workers, each a process of its own on the loopback interface."""

import json
import multiprocessing
import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import dask
import numpy as np
import pytest
from distributed.utils import get_mp_context

from tests.archive.garage import ROOT, heard, replay, untimed
from tests.archive.tones import CANCEL, DIE, HANG, PIZZA, TODAY, WASH
from tests.audio.encoding import write_audio
from tests.pulse import PATIENCE_S, wait_until
from tests.recordings import QUESTIONS
from voicerag.archive import cluster, listing
from voicerag.audio import HEARING_RATE
from voicerag.audio.files import read_blocks
from voicerag.audio.resampling import resample
from voicerag.errors import VoiceragError

TONES = "tests.archive.tones"


@contextmanager
def running(*arguments, **options):
    with subprocess.Popen([sys.executable, "-m", *map(str, arguments)], **options) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture
def hung(tmp_path, monkeypatch):
    """Waits for a process to hear HANG, and gives its id."""
    path = tmp_path / "hung"
    monkeypatch.setenv("HUNG", str(path))
    monkeypatch.setenv("PYTHONPATH", str(ROOT))

    def wait():
        wait_until(lambda: path.exists() and path.read_text(), "a worker to hang")
        return int(path.read_text())

    return wait


@pytest.fixture
def scheduler(garage, hung, tmp_path):
    """The address of a scheduler with two workers, which run in an empty folder."""
    (elsewhere := tmp_path / "elsewhere").mkdir()
    file = tmp_path / "scheduler.json"
    shared = ("--host", "127.0.0.1", "--scheduler-file", file, "--no-dashboard")
    shared += ("--dashboard-address", "127.0.0.1:0")
    as_worker = ("worker", "--nthreads", 1, "--no-nanny", "--preload", TONES)
    with ExitStack() as stack:
        for role in (("scheduler", "--port", 0), as_worker, as_worker):
            stack.enter_context(running("dask", *role, *shared, cwd=elsewhere))
        wait_until(lambda: file.exists() and file.read_text().endswith("}"), "the scheduler")
        yield json.loads(file.read_text())["address"]


@pytest.fixture
def quick_restarts():
    """Local workers fork from a process that has done the imports."""
    with dask.config.set({"distributed.worker.multiprocessing-method": "forkserver"}):
        get_mp_context()  # Its first call sets what is preloaded.
        multiprocessing.set_forkserver_preload(["distributed", TONES])
        yield


def audio_in(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.wav")}


def test_a_remote_cluster_that_loses_a_worker_gives_the_records_of_one_process(
    garage, scheduler, hung, monkeypatch, caplog
):
    garage.record("a/call.gsm.WAV", TODAY, HANG, PIZZA)
    garage.record("b/call.m4a", *CANCEL)
    garage.record("c 2024-03-02.opus", TODAY)
    for ending in ("ulaw", "mp3", "ima.wav", "sln"):
        garage.record(f"d.{ending}", WASH, PIZZA)
    (garage.calls / "e.flac").write_text("not audio")
    monkeypatch.setattr(listing, "CHUNK_BYTES", 30_000)
    # These paths lead nowhere from the workers' folder.
    monkeypatch.chdir(garage.kb.parent)
    arguments = ("calls", "--kb", "kb", "--json", "--out")

    with ThreadPoolExecutor(1) as killer:
        killed = killer.submit(lambda: os.kill(hung(), signal.SIGKILL))
        remote = replay(*arguments, "remote", "--scheduler", scheduler)
        killed.result()
    alone = replay(*arguments, "alone")
    assert len(alone.records) == 15 and untimed(remote.records) == untimed(alone.records)
    audio = audio_in(garage.kb.with_name("alone"))
    assert len(audio) == 7 and audio_in(garage.kb.with_name("remote")) == audio
    assert "A worker died while replaying calls/a/call.gsm.WAV" in caplog.text
    assert remote.exit_code == 1 and "e.flac is damaged" in remote.stderr

    monkeypatch.setattr("voicerag.archive.remote.code_digest", lambda: "another")
    with pytest.raises(VoiceragError, match="another version of voicerag"):
        garage.replay("--scheduler", scheduler)


def test_a_file_that_kills_every_worker_costs_only_itself(
    garage, hung, quick_restarts, monkeypatch
):
    garage.record("a.wav", WASH, DIE)
    garage.record("b.wav", PIZZA)
    garage.record("c.wav", WASH)
    monkeypatch.setattr(cluster, "WORKER_PRELOADS", [*cluster.WORKER_PRELOADS, TONES])
    result = garage.replay("--workers", 2, "--out", garage.out)
    assert heard(result) == [("b.wav", PIZZA), ("c.wav", WASH)]
    assert result.exit_code == 1 and "a.wav was skipped: 2 workers died" in result.stderr
    assert set(audio_in(garage.out)) == {"b.replies.wav", "c.replies.wav"}


def test_ctrl_c_stops_a_busy_cluster_and_one_process_finishes_the_run(garage, hung):
    garage.record("a.wav", PIZZA)
    garage.record("b.wav", HANG)
    command = (TONES, "replay", garage.calls, "--kb", garage.kb, "--json", "--out", garage.out)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with running(*command, "--workers", 1, start_new_session=True, **pipes) as process:
        worker_id, first = hung(), process.stdout.readline()
        os.killpg(process.pid, signal.SIGINT)  # As a terminal does.
        Path(os.environ["HUNG"]).with_suffix(".released").touch()
        _, log = process.communicate(timeout=PATIENCE_S)
    assert process.returncode == 130 and "Stopped." in log and "Traceback" not in log
    with pytest.raises(ProcessLookupError):
        os.kill(worker_id, 0)
    resumed = garage.replay("--out", garage.out)
    assert resumed.records[0] == json.loads(first)
    assert heard(resumed) == [("a.wav", PIZZA), ("b.wav", WASH)]


def test_a_scheduler_that_is_not_there_is_named(garage, monkeypatch):
    garage.record("a.wav", WASH)
    monkeypatch.setattr(cluster, "_CONNECT_TIMEOUT_S", 0.1)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(VoiceragError, match="No Dask scheduler answers"):
            garage.replay("--scheduler", f"tcp://127.0.0.1:{unused.getsockname()[1]}")


@pytest.mark.real
def test_two_workers_replay_mixed_formats_as_one_process_does(tmp_path):
    question = np.concatenate(list(read_blocks(QUESTIONS)))[: 4 * HEARING_RATE]
    for ending in ("ulaw.wav", "m4a", "gsm"):
        write_audio(tmp_path / "calls" / f"a.{ending}", resample(question, HEARING_RATE, 8000))
    small = tmp_path / "small.toml"
    small.write_text('[models]\njudge = "flan-t5-base"\n')
    arguments = (tmp_path / "calls", "--json", "--reply", "read", "--config", small)
    clustered, alone = replay(*arguments, "--workers", 2), replay(*arguments)
    assert [record["source"] for record in alone.records] == ["kb-hours"] * 3
    assert untimed(clustered.records) == untimed(alone.records)
