"""A recorded call through the live pipeline."""

import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path

from voicerag.audio import HEARING_RATE, SPEAKING_RATE, Samples
from voicerag.audio.files import BadRecording, read_blocks
from voicerag.audio.resampling import Framer, silence
from voicerag.engine import Engine
from voicerag.live.mode import Mode
from voicerag.live.observer import Observer
from voicerag.live.pipeline import Pipeline
from voicerag.transports.recording import Recording, record_to
from voicerag.turn import Turn

STEP_S = 0.02
INPUT_STEP_SAMPLES = round(HEARING_RATE * STEP_S)
OUTPUT_STEP_SAMPLES = round(SPEAKING_RATE * STEP_S)
# Lets the detector see the end of a recording that stops on its last word.
_TRAILING_STEPS = 5


class Collector(Observer):
    def __init__(self) -> None:
        self.turns: list[Turn] = []
        self.errors: list[Exception] = []

    def turn(self, turn: Turn) -> None:
        self.turns.append(turn)

    def failed(self, error: Exception) -> None:
        self.errors.append(error)

    def take_turns(self) -> Iterator[Turn]:
        while self.turns:
            yield self.turns.pop(0)


def replay(
    engine: Engine,
    path: Path,
    *,
    channel: int | None = None,
    out: Path | None = None,
    realtime: bool = False,
) -> Iterator[Turn]:
    """One conversation. `out` is a WAV file to write, with the call and the replies."""
    blocks = read_blocks(path, channel)
    # A file that cannot be opened is refused before any model is loaded.
    blocks = chain([next(blocks)], blocks)
    collector = Collector()
    mode = Mode(realtime=realtime, room=False, voiced=realtime or out is not None)
    if realtime:
        engine.warm_up()
    with ExitStack() as stack:
        recording = stack.enter_context(record_to(out)) if out else None
        pipeline = stack.enter_context(Pipeline(engine, collector, mode=mode))
        steps = steps_of(blocks, pipeline)
        for step in paced(steps) if realtime else steps:
            pipeline.push_audio(step)
            if recording:
                recording.add_call(step)
            _play(pipeline, recording, realtime)
            yield from collector.take_turns()
    yield from collector.take_turns()
    if collector.errors:
        raise BadRecording(f"{path} was not answered in full: {collector.errors[0]}")


def steps_of(blocks: Iterable[Samples], pipeline: Pipeline) -> Iterator[Samples]:
    """The audio in equal steps, then silence until the last turn has been answered."""
    framer = Framer(INPUT_STEP_SAMPLES)
    for block in chain(blocks, [silence(INPUT_STEP_SAMPLES * _TRAILING_STEPS)]):
        yield from framer.frames(block)
    while pipeline.busy:
        yield silence(INPUT_STEP_SAMPLES)


def paced(steps: Iterable[Samples]) -> Iterator[Samples]:
    """Each step when a microphone would have finished recording it."""
    due_s = time.perf_counter()
    for step in steps:
        due_s += len(step) / HEARING_RATE
        time.sleep(max(0, due_s - time.perf_counter()))
        yield step


def _play(pipeline: Pipeline, recording: Recording | None, realtime: bool) -> None:
    if realtime:
        reply = pipeline.pull_audio(OUTPUT_STEP_SAMPLES)
        if recording:
            recording.write(reply)
    elif recording:
        recording.insert(silence(0))
        while pipeline.replying:
            recording.insert(pipeline.pull_audio(OUTPUT_STEP_SAMPLES))
