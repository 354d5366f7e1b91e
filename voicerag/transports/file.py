"""A recorded call through the live pipeline."""

import time
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain

from voicerag.audio import HEARING_RATE, SPEAKING_RATE, Samples
from voicerag.audio.files import AudioFile, BadRecording
from voicerag.audio.resampling import Framer, silence
from voicerag.dialog.caller import NOT_ON_PHONE, Caller
from voicerag.engine import Engine
from voicerag.live.events import ReplyEnded, StageFailed
from voicerag.live.options import Mode
from voicerag.transports.base import Transport
from voicerag.transports.call_time import When
from voicerag.transports.recording import Recording
from voicerag.turn import Turn

STEP_S = 0.02
INPUT_STEP_SAMPLES = round(HEARING_RATE * STEP_S)
OUTPUT_STEP_SAMPLES = round(SPEAKING_RATE * STEP_S)
# Lets the detector see the end of a recording that stops on its last word.
_TRAILING_STEPS = 5


@dataclass(frozen=True, kw_only=True)
class ReplayedTurn(Turn):
    recording: str
    called_at: str | None


class FileTransport(Transport):
    """Each `pump` moves one step of audio, until the last turn has been answered."""

    def __init__(
        self,
        blocks: Iterable[Samples],
        recording: Recording | None = None,
        realtime: bool = False,
        caller: Caller = NOT_ON_PHONE,
    ) -> None:
        is_voiced = realtime or recording is not None
        self.mode = Mode(realtime=realtime, room=False, voiced=is_voiced, caller=caller)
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


def play(
    engine: Engine,
    file: AudioFile,
    recording: Recording | None = None,
    realtime: bool = False,
    caller: Caller = NOT_ON_PHONE,
) -> Generator[Turn | None, None, None]:
    """One conversation: each turn as it ends, and None after each step of audio.

    A fault is raised only at the end, once all that could be heard has been answered.
    """
    faults: list[BadRecording] = []
    decoded = file.blocks()
    # A file with nothing to hear is refused before any model is loaded.
    first = next(decoded)

    def blocks() -> Iterator[Samples]:
        try:
            yield from chain([first], decoded)
        except BadRecording as error:
            faults.append(error)

    def take_turns() -> Iterator[Turn]:
        for event in transport.pipeline.take_events():
            if isinstance(event, ReplyEnded):
                yield event.turn
            elif isinstance(event, StageFailed) and not faults:
                faults.append(BadRecording(f"{file.name} was not answered in full: {event.error}"))

    transport = FileTransport(blocks(), recording, realtime, caller)
    with transport.connect(engine):
        while transport.pump():
            yield from take_turns()
            yield None
    yield from take_turns()
    if faults:
        raise faults[0]


def as_replayed(
    turn: Turn, recording: str, when: When | None, *, has_request: bool
) -> ReplayedTurn:
    """Without `has_request`, no request was stored, so the turn names none."""
    task = turn.task if has_request or not turn.task else replace(turn.task, request=None)
    called_at = when.isoformat() if when else None
    return ReplayedTurn(**vars(replace(turn, task=task)), recording=recording, called_at=called_at)


def paced(steps: Iterable[Samples]) -> Iterator[Samples]:
    """Each step when a microphone would have finished recording it."""
    due_s = time.perf_counter()
    for step in steps:
        due_s += len(step) / HEARING_RATE
        time.sleep(max(0, due_s - time.perf_counter()))
        yield step
