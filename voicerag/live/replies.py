"""The side effects of a turn: committing it, speaking it and reporting it."""

import logging
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from voicerag.audio import SPEAKING_RATE
from voicerag.budget import Budget, Cancelled, Job
from voicerag.dialog.conversation import Dialog, Prepared
from voicerag.engine import Engine
from voicerag.inference.model_queue import running
from voicerag.live.events import ConversationEnded, Event, ReplyEnded, ReplyStarted, StageFailed
from voicerag.live.options import Mode
from voicerag.live.playback import Playback, Player
from voicerag.live.utterance import Utterance
from voicerag.live.workers import Worker
from voicerag.speech.prosody import Prosody
from voicerag.speech.spoken_form import spoken_form
from voicerag.speech.synthesis import Voice
from voicerag.turn import Turn

APOLOGY = "Sorry, something went wrong. Please say that again."
_SAME_FAULT_S = 5.0

log = logging.getLogger(__name__)


@dataclass
class Replies:
    """Called from the listening thread. Writes run on `storage`, so records keep their order."""

    engine: Engine
    emit: Callable[[Event], None]
    voice: Voice | None
    synthesis: Worker
    storage: Worker
    mode: Mode
    clock: Callable[[], float]

    def __post_init__(self) -> None:
        self._write: Future[Any] | None = None
        self._failed_at_s = float("-inf")
        self._repeated_failures = 0
        self._last_reply: Playback | None = None
        self._apology: Playback | None = None
        self.is_awaited = False
        """The caller has spoken since the last apology, so a failure calls for another."""
        self.player = Player(self.clock)
        self.dialog = self.engine.dialog(self.mode.caller)
        self.active_at_s = self.clock()
        self.unreported: set[Playback] = set()
        """Replies that are queued, playing, or having their record updated."""

    @property
    def writing(self) -> bool:
        """While true, the storage thread owns the dialog's state."""
        return self._write is not None and not self._write.done()

    @property
    def played_text(self) -> str | None:
        """How much of the last turn's reply has been played; None if replies are not spoken."""
        return self._last_reply.played_text if self._last_reply and self.voice else None

    def wait_for_writes(self) -> None:
        wait([self._write] if self._write else [])

    def commit(
        self, prepared: Prepared, utterance: Utterance | None, stages_ms: dict[str, float]
    ) -> None:
        """A typed turn has no utterance."""
        self.interrupt()
        dialog, self.is_awaited = self.dialog, True
        commit = self._write = self.storage.run(partial(self._commit, dialog, prepared))
        goodbye = prepared.ends_conversation and self.mode.room
        if goodbye:
            self.new_conversation()

        def after_commit(job: Callable[[Turn], None]) -> None:
            # This waits for the commit. A failure of it is reported once, by `storage`.
            if not commit.exception():
                job(commit.result())

        def finish(playback: Playback, turn: Turn) -> None:
            delay_ms = None
            if self.mode.realtime and utterance and playback.audible_at_s is not None:
                delay_s = playback.audible_at_s - utterance.speech_ended_at_s
                delay_ms = round((delay_s + self.player.device_latency_s) * 1000, 1)
            timings_ms = {**turn.timings_ms, **stages_ms, "voice_to_voice": delay_ms}
            turn = dialog.finish(turn, timings_ms=timings_ms, interrupted=playback.interrupted)
            played_s = playback.played_samples / SPEAKING_RATE
            gap_s = playback.gap_samples / SPEAKING_RATE
            self.emit(ReplyEnded(turn, playback.played_text, played_s, gap_s))
            if goodbye:
                self.emit(ConversationEnded())

        def speak(turn: Turn) -> None:
            self._synthesise(playback, turn.spoken, turn.reply, prepared.prosody)

        def store_audio(turn: Turn) -> None:
            if self.engine.journal and utterance:
                self.engine.journal.store_audio(turn, utterance.audio())

        playback = Playback(on_finished=lambda ended: after_commit(partial(finish, ended)))
        self._last_reply = playback
        self._play(playback, partial(after_commit, speak))
        self.storage.run(partial(after_commit, store_audio))

    def new_conversation(self) -> None:
        self.close_conversation()
        self.dialog = self.engine.dialog(self.mode.caller)

    def close_conversation(self) -> None:
        self._write = self.storage.run(self.dialog.close)

    def say(self, text: str) -> Playback:
        settings, playback = self.engine.settings, Playback()
        spoken = spoken_form(text, settings.speech, settings.country)
        self.emit(ReplyStarted(text))
        self._play(playback, partial(self._synthesise, playback, spoken, text, self.dialog.prosody))
        return playback

    def apologise(self) -> None:
        """One that has yet to be played stands for this failure too."""
        self.is_awaited = False
        last = self._apology
        if not (last and last in self.unreported) or last.played_samples or last.interrupted:
            self._apology = self.say(APOLOGY)

    def interrupt(self) -> None:
        self.player.interrupt()
        self.report_finished()

    def report_finished(self) -> None:
        for playback in self.player.take_finished():
            self.active_at_s = self.clock()
            self._write = self.storage.run(partial(self._report, playback))

    def note_failure(self, error: Exception) -> bool:
        """True for the first of a run of faults, since an apology may itself be what fails."""
        is_first = self.clock() - self._failed_at_s >= _SAME_FAULT_S
        self._failed_at_s = self.clock()
        if is_first:
            self.log_unreported_failures()
            log.error("A stage failed: %s", error, exc_info=error)
            self.emit(StageFailed(error))
            return True
        self._repeated_failures += 1
        # Warns at each doubling, since a fault may come with every block of audio.
        if self._repeated_failures.bit_count() == 1:
            log.warning("Further failures: %d. The latest: %s", self._repeated_failures, error)
        return False

    def log_unreported_failures(self) -> None:
        """Close a run of faults with its count, unless the last warning gave it."""
        count, self._repeated_failures = self._repeated_failures, 0
        if count.bit_count() > 1:
            log.warning("Further failures: %d in all.", count)

    def _commit(self, dialog: Dialog, prepared: Prepared) -> Turn:
        turn = dialog.commit(prepared)
        self.emit(ReplyStarted(turn.reply, turn))
        return turn

    def _play(self, playback: Playback, synthesise: Callable[[], None]) -> None:
        def fill() -> None:
            try:
                synthesise()
            finally:
                playback.complete = True

        self.unreported.add(playback)
        self.player.enqueue(playback)
        self.synthesis.run(fill)

    def _synthesise(self, playback: Playback, spoken: str, written: str, prosody: Prosody) -> None:
        playback.texts = spoken, written
        # Without threads nothing plays meanwhile, so a clause that was put off would never be due.
        job = playback.job if self.mode.threaded else Job()
        budget, voice = Budget(cancelled=lambda: playback.interrupted, job=job), self.voice
        with suppress(Cancelled), running(job):
            for text, audio in voice.captioned_clauses(spoken, prosody, budget) if voice else ():
                playback.add(text, audio)
                if playback.interrupted:
                    break

    def _report(self, playback: Playback) -> None:
        try:
            playback.on_finished(playback)
        finally:
            self.unreported.remove(playback)
