"""Many turns through the kiosk's pipeline, threads, echo control and journal included.

    python -m scripts.benchmarks.soak [--turns 1000]

Audio is fed as fast as it is taken, so a turn lasts as long as its models work. Afterwards it
listens to silence at the pace of a microphone, to measure what that costs.
"""

import json
import sys
import tempfile
import time
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path

import psutil
import typer

from scripts.benchmarks.collector import Collector
from scripts.benchmarks.room import QUESTIONS, Room, caller_says
from voicerag.bundled import SAMPLE_KB
from voicerag.engine import Engine
from voicerag.live.options import Mode
from voicerag.live.pipeline import Pipeline
from voicerag.settings.load import load_settings
from voicerag.storage.journal import Journal
from voicerag.transports.file import STEP_S

MAX_GROWTH = 0.05
_TURNS_A_CONVERSATION = 5
_TURN_TIMEOUT_S = 120


def usage() -> dict[str, float]:
    process = psutil.Process()
    return {
        "resident_mb": round(process.memory_info().rss / 1e6, 1),
        "threads": process.num_threads(),
        "open_files": process.num_fds(),
    }


def await_turn(room: Room, pipeline: Pipeline, collector: Collector) -> int:
    deadline_s, turns = time.monotonic() + _TURN_TIMEOUT_S, 0
    while (pipeline.busy or not turns) and time.monotonic() < deadline_s:
        room.step()
        while pipeline._inbox and time.monotonic() < deadline_s:
            time.sleep(STEP_S / 100)
        if not pipeline.replying:
            time.sleep(STEP_S / 2)
        turns += len(list(collector.take_turns()))
    return turns + len(list(collector.take_turns()))


def cost_of_silence(room: Room, pipeline: Pipeline, duration_s: float) -> float:
    """The share of one core, the simulated room included, once no speech is left to make ahead."""
    while pipeline.warmer and not pipeline.warmer.done:
        room.step()
        time.sleep(STEP_S)
    began_s, began_cpu_s = time.perf_counter(), time.process_time()
    for step in range(round(duration_s / STEP_S)):
        time.sleep(max(0, began_s + step * STEP_S - time.perf_counter()))
        room.step()
    return (time.process_time() - began_cpu_s) / (time.perf_counter() - began_s)


def main(turns: int = 1000, silence_s: float = 20) -> None:
    settings = load_settings(SAMPLE_KB)
    questions = [caller_says(question, settings) for question in QUESTIONS[: max(1, turns // 10)]]
    replies, early = 0, {}
    with (
        tempfile.TemporaryDirectory() as scratch,
        closing(Journal(Path(scratch) / "journal.sqlite", settings.journal)) as journal,
        Engine(SAMPLE_KB, settings, journal=journal, keep_requests=False) as engine,
        Pipeline(engine, Mode()) as pipeline,
    ):
        engine.warm_up()
        collector = Collector(pipeline)
        room = Room(pipeline, gain_db=-10, delay_ms=80)
        for number, question in enumerate(islice(cycle(questions), turns), start=1):
            room.say(question)
            replies += await_turn(room, pipeline, collector)
            if number % _TURNS_A_CONVERSATION == 0:
                pipeline.reset_conversation()
            if number == max(1, turns // 10):
                early = usage()
            if number % 100 == 0:
                print(json.dumps({"turn": number, **usage()}), file=sys.stderr, flush=True)
        late = usage()
        report = {"turns": turns, "replies": replies, "failures": len(collector.errors)}
        growth = late["resident_mb"] / early["resident_mb"] - 1
        print(json.dumps({**report, "early": early, "late": late, "growth": round(growth, 4)}))
        if silence_s:
            share = cost_of_silence(room, pipeline, silence_s)
            print(json.dumps({"core_share_in_silence": round(share, 3)}))
    leaked = any(late[name] > early[name] for name in ("threads", "open_files"))
    if growth >= MAX_GROWTH or leaked or replies < turns or collector.errors:
        raise typer.Exit(1)


if __name__ == "__main__":
    typer.run(main)
