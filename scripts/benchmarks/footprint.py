"""Start-up time, memory, processor use in silence, and the speed of replay.

python -m scripts.benchmarks.footprint [CALLS]

CALLS is a recording or a folder of them to replay; by default, the fixtures.
"""

import argparse
import statistics
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import soundfile

from scripts.benchmarks.latency.caller import BLOCK_S, ask, room_tone
from scripts.benchmarks.latency.one_system import peak_mb
from scripts.benchmarks.latency.voicerag_system import VoiceragSystem
from voicerag.audio import HEARING_RATE
from voicerag.bundled import SAMPLE_CALL, SAMPLE_KB
from voicerag.cli.options import ReplyMode, settings_for
from voicerag.transports.file import paced

_SILENCE_S = 10
_START = """
import os
from voicerag.bundled import SAMPLE_KB
from voicerag.engine import Engine
from voicerag.live.options import Mode
from voicerag.live.pipeline import Pipeline
from voicerag.settings.load import load_settings
engine = Engine(SAMPLE_KB, load_settings(SAMPLE_KB))
engine.warm_up()
Pipeline(engine, Mode())
os._exit(0)
"""


def median_s(*arguments: str, runs: int) -> float:
    times_s = []
    for _ in range(runs):
        started_s = time.perf_counter()
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
        times_s.append(time.perf_counter() - started_s)
    return statistics.median(times_s)


def replay_speed(calls: Path) -> float:
    """Start-up included."""
    files = sorted(calls.iterdir()) if calls.is_dir() else [calls]
    audio_s: float = sum(soundfile.info(file).duration for file in files)
    return audio_s / median_s("-m", "voicerag", "replay", "--json", str(calls), runs=1)


def ask_sample_questions(system: VoiceragSystem) -> None:
    call, _ = soundfile.read(SAMPLE_CALL.with_name("questions.flac"), dtype="float32")
    sounding = np.flatnonzero(call)
    for question in np.split(sounding, np.flatnonzero(np.diff(sounding) > HEARING_RATE) + 1):
        ask(system, call[question[0] : question[-1]])


def share_of_a_core_in_silence(system: VoiceragSystem) -> float:
    blocks = room_tone(_SILENCE_S * HEARING_RATE).reshape(round(_SILENCE_S / BLOCK_S), -1)
    started_s, used_s = time.perf_counter(), time.process_time()
    for block in paced(blocks):
        system.hear(block)
    return (time.process_time() - used_s) / (time.perf_counter() - started_s)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("calls", type=Path, nargs="?", default=SAMPLE_CALL.parent)
    calls = parser.parse_args().calls
    print(f"--help: {median_s('-m', 'voicerag', '--help', runs=5):.2f} s")
    print(f"ready to listen, every model loaded: {median_s('-c', _START, runs=3):.1f} s")
    system = VoiceragSystem(SAMPLE_KB, settings_for(SAMPLE_KB, None, ReplyMode.GENERATE), room=True)
    system.fill_caches()
    print(f"listening to silence: {share_of_a_core_in_silence(system):.1%} of a core")
    ask_sample_questions(system)
    resident_mb = psutil.Process().memory_info().rss / 1e6
    print(f"memory after five spoken questions: {resident_mb:.0f} MB, peak {peak_mb()} MB")
    system.close()
    print(f"replay: {replay_speed(calls):.1f} times real time")


if __name__ == "__main__":
    main()
