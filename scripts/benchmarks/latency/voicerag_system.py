"""voicerag's live pipeline, as `replay --realtime` runs it."""

import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from scripts.benchmarks.collector import Collector
from scripts.benchmarks.latency.caller import BLOCK_S, Reply, Sound, room_tone
from voicerag.audio import HEARING_RATE, SPEAKING_RATE, Samples
from voicerag.engine import Engine
from voicerag.live.options import Mode
from voicerag.live.pipeline import Pipeline
from voicerag.settings import Settings

_GULP_S = 10


class VoiceragSystem:
    def __init__(self, kb: Path, settings: Settings, *, room: bool = False) -> None:
        self._room = room
        self._stack = ExitStack()
        engine = self._stack.enter_context(Engine(kb, settings, keep_requests=False))
        engine.warm_up()
        self._pipeline = self._stack.enter_context(Pipeline(engine, Mode(room=room)))
        self._collector = Collector(self._pipeline)
        self._sounds: list[Sound] = []

    def fill_caches(self) -> None:
        """As the first idle moments after a start do, from the documents alone."""
        quiet = room_tone(round(BLOCK_S * HEARING_RATE))
        while self._pipeline.warmer and not self._pipeline.warmer.done:
            self.hear(quiet)
            time.sleep(BLOCK_S)

    def hear(self, block: Samples) -> None:
        self._pipeline.push_audio(block)
        # A reply is taken as soon as it is made, unless an echo canceller must keep in step.
        wanted_s = _GULP_S if self._pipeline.replying and not self._room else BLOCK_S
        ready = np.trim_zeros(self._pipeline.pull_audio(round(wanted_s * SPEAKING_RATE)), "b")
        if ready.size:
            self._sounds.append(Sound(ready))

    def take_reply(self) -> Reply | None:
        if self._collector.errors:
            raise self._collector.errors[0]
        turn = next(self._collector.take_turns(), None)
        if turn is None:
            return None
        self._pipeline.reset_conversation()
        sounds, self._sounds = self._sounds, []
        sources = (turn.source,) if turn.outcome == "answered" and turn.source else ()
        stages_ms = {
            stage: spent_ms
            for stage, spent_ms in turn.timings_ms.items()
            if spent_ms and stage not in ("voice_to_voice", "end_of_turn")
        }
        return Reply(turn.heard, turn.reply, sources, sounds, stages_ms)

    def close(self) -> None:
        self._stack.close()
