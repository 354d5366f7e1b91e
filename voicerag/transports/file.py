"""A recorded call through the live pipeline."""

import time
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from itertools import chain
from pathlib import Path

from voicerag.audio import HEARING_RATE, SPEAKING_RATE, Samples
from voicerag.audio.files import BadRecording, read_blocks
from voicerag.audio.resampling import Framer, silence
from voicerag.engine import Engine
from voicerag.live.events import ReplyEnded, StageFailed
from voicerag.live.options import Mode
from voicerag.transports.base import Transport
from voicerag.transports.recording import Recording, record_to
from voicerag.turn import Turn

STEP_S = 0.02
INPUT_STEP_SAMPLES = round(HEARING_RATE * STEP_S)
OUTPUT_STEP_SAMPLES = round(SPEAKING_RATE * STEP_S)
# Lets the detector see the end of a recording that stops on its last word.
_TRAILING_STEPS = 5


class FileTransport(Transport):
    """Each `pump` moves one step of audio, until the last turn has been answered."""

    def __init__(
        self, blocks: Iterable[Samples], recording: Recording | None = None, realtime: bool = False
    ) -> None:
        self.mode = Mode(realtime=realtime, room=False, voiced=realtime or recording is not None)
        self._recording = recording
        steps = self._steps_of(blocks)
        self._steps = paced(steps) if realtime else steps

    def pump(self) -> bool:
        if (step := next(self._steps, None)) is None:
            return False
        self.pipeline.push_audio(step)
        if self._recording:
            self._recording.add_call(step)
        if self.mode.realtime:
            reply = self.pipeline.pull_audio(OUTPUT_STEP_SAMPLES)
            if self._recording:
                self._recording.write(reply)
        elif self._recording:
            self._recording.insert(silence(0))
            while self.pipeline.replying:
                self._recording.insert(self.pipeline.pull_audio(OUTPUT_STEP_SAMPLES))
        return True

    def _steps_of(self, blocks: Iterable[Samples]) -> Iterator[Samples]:
        framer = Framer(INPUT_STEP_SAMPLES)
        for block in chain(blocks, [silence(INPUT_STEP_SAMPLES * _TRAILING_STEPS)]):
            yield from framer.frames(block)
        while self.pipeline.busy:
            yield silence(INPUT_STEP_SAMPLES)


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
    errors: list[Exception] = []

    def take_turns() -> Iterator[Turn]:
        for event in transport.pipeline.take_events():
            if isinstance(event, ReplyEnded):
                yield event.turn
            elif isinstance(event, StageFailed):
                errors.append(event.error)

    if realtime:
        engine.warm_up()
    with record_to(out) if out else nullcontext() as recording:
        transport = FileTransport(blocks, recording, realtime)
        with transport.connect(engine):
            while transport.pump():
                yield from take_turns()
    yield from take_turns()
    if errors:
        raise BadRecording(f"{path} was not answered in full: {errors[0]}")


def paced(steps: Iterable[Samples]) -> Iterator[Samples]:
    """Each step when a microphone would have finished recording it."""
    due_s = time.perf_counter()
    for step in steps:
        due_s += len(step) / HEARING_RATE
        time.sleep(max(0, due_s - time.perf_counter()))
        yield step
