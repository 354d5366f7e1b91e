"""Background sound, looped, through the microphone's pipeline on audio time: no turn is wanted.

python -m scripts.benchmarks.noise DATA/noise [--minutes 10]
"""

import json
from itertools import cycle
from pathlib import Path

import numpy as np
import typer

from voicerag.audio import HEARING_RATE
from voicerag.audio.files import find_recordings, read_blocks
from voicerag.bundled import SAMPLE_KB
from voicerag.engine import Engine
from voicerag.live.mode import Mode
from voicerag.live.pipeline import Pipeline
from voicerag.settings.load import load_settings
from voicerag.transports.file import Collector, steps_of


def main(folder: Path, minutes: float = 10) -> None:
    clips = [np.concatenate(list(read_blocks(path))) for path in find_recordings([folder])]
    looped, total_s = [], 0.0
    for clip in cycle(clips):
        if total_s >= minutes * 60:
            break
        looped.append(clip)
        total_s += len(clip) / HEARING_RATE
    heard = Collector()
    with (
        Engine(SAMPLE_KB, load_settings(SAMPLE_KB), keep_requests=False) as engine,
        Pipeline(engine, heard, mode=Mode(realtime=False, voiced=False)) as pipeline,
    ):
        for step in steps_of(looped, pipeline):
            pipeline.push_audio(step)
    turns = [turn.heard for turn in heard.turns]
    report = {"clips": len(clips), "audio_s": round(total_s), "replies": len(turns), "heard": turns}
    print(json.dumps({**report, "failures": len(heard.errors)}))
    if turns or heard.errors:
        raise typer.Exit(1)


if __name__ == "__main__":
    typer.run(main)
