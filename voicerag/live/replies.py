"""The side effects of a turn: committing it, speaking it and reporting it."""

import logging
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial

from voicerag.dialog.conversation import Dialog, Prepared
from voicerag.engine import Engine
from voicerag.live.mode import Mode
from voicerag.live.observer import Observer
from voicerag.live.playback import Playback, Player
from voicerag.live.utterance import Utterance
from voicerag.live.workers import Worker
from voicerag.speech.spoken_form import spoken_form
from voicerag.speech.synthesis import Voice
from voicerag.turn import Turn

APOLOGY = "Sorry, something went wrong. Please say that again."
_SAME_FAULT_S = 5.0

logger = logging.getLogger(__name__)


class Replies:
    """Used from the thread that listens only."""

    def __init__(
        self,
        engine: Engine,
        observer: Observer,
        voice: Voice | None,
        worker: Worker,
        mode: Mode,
        clock: Callable[[], float],
    ) -> None:
        self._engine = engine
        self._observer = observer
        self._worker = worker
        self._mode = mode
        self._clock = clock
        self._syntheses: list[Future[None]] = []
        self._failed_at_s = float("-inf")
        self.voice = voice
        self.player = Player(clock)
        self.dialog = engine.dialog()
        self.device_latency_s = 0.0
        self.active_at_s = clock()

    def commit(self, prepared: Prepared, utterance: Utterance, stages_ms: dict[str, float]) -> None:
        self.stop()
        dialog = self.dialog
        turn = dialog.commit(prepared)
        goodbye = prepared.ends_conversation and self._mode.room
        if goodbye:
            self.dialog = self._engine.dialog()
        finish = partial(
            self._finish, dialog, turn, stages_ms, utterance.speech_ended_at_s, goodbye
        )
        self._play(turn.spoken, Playback((turn.spoken, turn.reply), finish))
        if self._engine.journal:
            self._engine.journal.store_audio(turn, utterance.audio())

    def announce(self, text: str) -> None:
        spoken = spoken_form(text, self._engine.settings.speech)
        self._play(spoken, Playback((spoken, text)))

    def forget(self) -> None:
        self.dialog = self._engine.dialog()

    def stop(self) -> None:
        self.player.interrupt()
        self._report_finished()

    def poll(self) -> None:
        self._report_finished()
        for synthesis in [synthesis for synthesis in self._syntheses if synthesis.done()]:
            self._syntheses.remove(synthesis)
            synthesis.result()

    def apologise(self, error: Exception) -> None:
        """Once for a run of faults, since the apology itself may be what fails."""
        same_fault = self._clock() - self._failed_at_s < _SAME_FAULT_S
        self._failed_at_s = self._clock()
        if same_fault:
            return
        logger.error("A stage failed: %s", error, exc_info=error)
        self._observer.failed(error)
        self.announce(APOLOGY)

    def _play(self, spoken: str, playback: Playback) -> None:
        self.player.enqueue(playback)
        self._syntheses.append(self._worker.submit(partial(self._synthesise, spoken, playback)))

    def _synthesise(self, spoken: str, playback: Playback) -> None:
        try:
            for clause in self.voice.clauses(spoken) if self.voice else ():
                playback.add(clause)
                if playback.interrupted:
                    break
        finally:
            playback.complete = True

    def _report_finished(self) -> None:
        for playback in self.player.take_finished():
            self.active_at_s = self._clock()
            playback.on_finished(playback)

    def _finish(
        self,
        dialog: Dialog,
        turn: Turn,
        stages_ms: dict[str, float],
        speech_ended_at_s: float,
        goodbye: bool,
        playback: Playback,
    ) -> None:
        delay_ms = None
        if self._mode.realtime and playback.audible_at_s is not None:
            delay_s = playback.audible_at_s - speech_ended_at_s + self.device_latency_s
            delay_ms = round(delay_s * 1000, 1)
        timings_ms = {**turn.timings_ms, **stages_ms, "voice_to_voice": delay_ms}
        self._observer.turn(
            dialog.finish(turn, timings_ms=timings_ms, interrupted=playback.interrupted)
        )
        if goodbye:
            self._observer.conversation_ended()
