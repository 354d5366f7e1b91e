"""Replies with the speaker looped into the microphone, on audio time.

    python -m scripts.benchmarks.echo [--replies 200] [--gain-db -10] [--delay-ms 80]

Then the caller interrupts in the same room, to show that the guards have not made it deaf.
The recogniser runs every time; the models that read text replay their answers to the same text.
"""

import json
import sys
from itertools import cycle, islice
from statistics import median

import numpy as np
import typer

from scripts.benchmarks.collector import Collector
from scripts.benchmarks.replaying import Replayer
from scripts.benchmarks.room import QUESTIONS, Room, caller_says, last_sound_s
from voicerag.audio import Samples
from voicerag.bundled import SAMPLE_KB
from voicerag.engine import Engine
from voicerag.live.options import Mode
from voicerag.live.pipeline import Pipeline
from voicerag.settings import Settings
from voicerag.settings.load import load_settings
from voicerag.shared_models import Models
from voicerag.speech.synthesis import load_voice

_LONG_ANNOUNCEMENT = (
    "Please remember that visitors must sign in at the desk before going upstairs to the wards "
    "and must sign out again before leaving the building."
)


def took_longer(played: list[Samples], spoken: str, settings: Settings) -> bool:
    """Whether the reply's sound was spread over more time than it was made with."""
    made = np.concatenate(list(load_voice(settings.models).clauses(spoken)))
    return len(np.trim_zeros(np.concatenate(played))) > len(made)


def undisturbed(room: Room, heard: Collector, settings: Settings, replies: int) -> dict[str, int]:
    counts = dict.fromkeys(("replies", "answered_itself", "interrupted_itself", "paused_itself"), 0)
    for question in islice(cycle(QUESTIONS), replies):
        room.say(caller_says(question, settings))
        played = room.settle() + room.wait(0.5) + room.settle()
        turns = list(heard.take_turns())
        counts["replies"] += bool(turns)
        counts["answered_itself"] += len(turns[1:])
        counts["interrupted_itself"] += any(turn.interrupted for turn in turns)
        counts["paused_itself"] += any(took_longer(played, turn.spoken, settings) for turn in turns)
    counts["answered_itself"] += len(heard.announcements)
    return counts


def interrupting(
    room: Room, pipeline: Pipeline, heard: Collector, settings: Settings, times: int
) -> dict[str, float]:
    stops_ms, answered = [], 0
    for number, question in enumerate(QUESTIONS[:times]):
        pipeline.say(_LONG_ANNOUNCEMENT)
        room.wait(0.8 + 0.17 * number)
        stops_ms.append(round(1000 * last_sound_s(room.say(caller_says(question, settings)))))
        room.settle()
        room.wait(0.5)
        answered += len(list(heard.take_turns())) == 1
    return {
        "interruptions": times,
        "interruptions_answered": answered,
        "stop_median_ms": median(stops_ms),
        "stop_max_ms": max(stops_ms),
    }


def main(
    replies: int = 200, interruptions: int = 10, gain_db: float = -10, delay_ms: float = 80
) -> None:
    settings = load_settings(SAMPLE_KB)
    models = Models(settings, **Replayer(real_every=sys.maxsize).text_models(settings))
    with (
        Engine(SAMPLE_KB, settings, models=models, keep_requests=False) as engine,
        Pipeline(engine, Mode(realtime=False)) as pipeline,
    ):
        heard = Collector(pipeline)
        room = Room(pipeline, gain_db=gain_db, delay_ms=delay_ms)
        counts = undisturbed(room, heard, settings, replies)
        stops = interrupting(room, pipeline, heard, settings, interruptions)
    print(json.dumps({**counts, **stops, "failures": len(heard.errors)}))
    if counts["answered_itself"] or counts["interrupted_itself"] or counts["replies"] < replies:
        raise typer.Exit(1)


if __name__ == "__main__":
    typer.run(main)
