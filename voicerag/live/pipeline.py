"""Audio in, audio out: the one pipeline behind every transport."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from typing import Literal, Self

import numpy as np

from voicerag.audio import HEARING_RATE, Samples
from voicerag.audio.echo import EchoControl
from voicerag.audio.resampling import loudness, silence
from voicerag.dialog.conversation import Dialog
from voicerag.engine import Engine
from voicerag.live.anticipation import Anticipation
from voicerag.live.cache_warmer import CacheWarmer
from voicerag.live.events import Event, InputLevel, ReplyStarted
from voicerag.live.input_front_end import InputFrontEnd
from voicerag.live.listener import Listener
from voicerag.live.options import Hooks, Mode
from voicerag.live.replies import Replies
from voicerag.live.turn_model import warm_up
from voicerag.live.typed_turns import TypedTurns
from voicerag.live.workers import Worker, Workers
from voicerag.speech.background import log_failure

_IDLE_BEFORE_WARMING_S = 0.5
# Enough for the detector to be sure that speech has stopped.
_RELEASE_SAMPLES = HEARING_RATE * 3 // 10
MAX_BACKLOG_BLOCKS = 10_000

log = logging.getLogger(__name__)


class Pipeline:
    """One caller. In real time it has a thread that listens, and one for each of `Workers`."""

    def __init__(
        self, engine: Engine, mode: Mode, hooks: Hooks | None = None, worker: type[Worker] = Worker
    ) -> None:
        models, turns = engine.models, engine.settings.turns
        recogniser = models.recogniser
        turn_model = models.turn_model if mode.realtime else None
        voice = self._voice = models.voice if mode.voiced else None
        has_echo = mode.room and mode.cancels_echo
        self._echo = EchoControl(suppress_noise=turns.noise_suppression) if has_echo else None
        self._hooks = hooks or Hooks()
        self._mode = mode
        self._heard_samples = 0
        self._inbox: deque[tuple[float, Callable[[], None]]] = deque()
        self._commands: deque[Callable[[], object]] = deque()
        self._events: deque[Event] = deque()
        self.dropped_blocks = 0
        self._wake = threading.Event()
        self._draining_since_s: float | None = None
        self._closing = False
        self._thread = threading.Thread(target=self._listen, name="voicerag-listen", daemon=True)
        new_worker = partial(worker, wake=self._wake.set, clock=self.now_s, threaded=mode.threaded)
        self.workers = reply, synthesis, storage, ahead = Workers(*map(new_worker, Workers._fields))
        self._replies = Replies(engine, self._emit, voice, synthesis, storage, mode, self.now_s)
        self.player = self._replies.player
        half_duplex = turns.half_duplex and (mode.room or mode.realtime)
        self._front_end = InputFrontEnd(models.new_detector, self._echo, self.player, half_duplex)
        self._listener = Listener(
            turns, recogniser, turn_model, self._replies, reply, Anticipation(ahead), self._hooks
        )
        self._typed = TypedTurns(self._replies, reply)
        warms = mode.realtime and mode.warms_models
        if turn_model and warms:
            reply.submit(partial(warm_up, turn_model)).add_done_callback(log_failure)
        self.warmer = CacheWarmer(engine, voice, synthesis) if voice and warms else None

    def __enter__(self) -> Self:
        if self._mode.threaded:
            self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing = True
        self._wake.set()
        if self._thread.is_alive():
            self._thread.join()
        try:
            self._guarded(self._hear_last_words)
            self._typed.drop()
            self._listener.end_utterance()
            self._replies.interrupt()
            self._replies.log_unreported_failures()
        finally:
            self._replies.close_conversation()
            for worker in self.workers:
                worker.close()
            self._read_worker_errors()

    def push_audio(self, samples: Samples) -> None:
        """The next input at HEARING_RATE, in a block of any size."""
        self._heard_samples += len(samples)
        if self._has_room_for_audio():
            self._post(partial(self._process, np.array(samples, dtype=np.float32), self.now_s()))

    def pull_audio(self, count: int) -> Samples:
        """The next `count` samples for the speaker at SPEAKING_RATE. Safe in an audio callback."""
        block = self.player.pull(count)
        if self._echo and self._has_room_for_audio():
            self._inbox.append((self.now_s(), partial(self._echo.played, block.copy())))
        return block

    def take_events(self) -> Iterator[Event]:
        """Those not yet taken, oldest first. They wait here, so a slow reader holds up nothing."""
        while self._events:
            yield self._events.popleft()

    def say(self, text: str) -> None:
        """Say something that is no reply, after whatever is being said."""
        self._command(partial(self._replies.say, text))

    def push_text(self, text: str, *, reads_replies: bool) -> None:
        """A turn without speech. One who `reads_replies` need not have heard the last one out."""
        self._command(partial(self._typed.add, text, reads_replies=reads_replies))

    def interrupt(self) -> None:
        self._command(self._replies.interrupt)

    def hold_turn(self) -> None:
        """Push to talk: the reply stops, and no pause ends the turn until `release_turn`."""
        self.interrupt()
        self._command(self._listener.hold)

    def release_turn(self) -> None:
        self.push_audio(silence(_RELEASE_SAMPLES))
        self._command(self._listener.release)

    def set_muted(self, is_muted: bool) -> None:
        """While muted, replies are only written."""
        if is_muted:
            self.interrupt()
        self._command(partial(setattr, self._replies, "voice", None if is_muted else self._voice))

    def forget_caller(self) -> None:
        """Drop whatever either side is saying, and start a new conversation."""
        self._command(self._typed.drop)
        self._command(self._listener.end_utterance)
        self._command(self._listener.release)
        self.interrupt()
        self.reset_conversation()

    def reset_conversation(self) -> None:
        self._replies.active_at_s = self.now_s()
        self._post(self._listener.reset_conversation)

    @property
    def replying(self) -> bool:
        """Whether `pull_audio` has a reply to give, now or soon."""
        return self.player.current is not None

    @property
    def has_unannounced_reply(self) -> bool:
        """Whether the start of a reply is waiting in `take_events`."""
        return any(isinstance(event, ReplyStarted) for event in self._events.copy())

    @property
    def busy(self) -> bool:
        """Whether either side is speaking, or a reply is being made or recorded."""
        # In the order in which a turn passes through them, so that it is never missed.
        return bool(
            self._commands or self._typed or self._listener.listening or self._replies.unreported
        )

    @property
    def activity(self) -> Literal["idle", "hearing", "thinking", "speaking"]:
        if self._typed or self._listener.thinking:
            return "thinking"
        if self._listener.listening:
            return "hearing"
        if reply := self.player.current:
            return "speaking" if reply.played_samples else "thinking"
        return "idle"

    @property
    def dialog(self) -> Dialog:
        """To be read, and never changed, from outside the pipeline."""
        return self._replies.dialog

    @property
    def unanswered_texts(self) -> int:
        return len(self._typed)

    @property
    def stalled_s(self) -> float:
        """How long the longest piece of work still running has taken."""
        began = [self._draining_since_s, *(worker.working_since_s for worker in self.workers)]
        return max((self.now_s() - at_s for at_s in began if at_s is not None), default=0.0)

    def now_s(self) -> float:
        return time.perf_counter() if self._mode.threaded else self._heard_samples / HEARING_RATE

    def _emit(self, event: Event) -> None:
        self._events.append(event)
        self._hooks.on_event(event)

    def _has_room_for_audio(self) -> bool:
        """Only audio is ever dropped: a command always joins the inbox."""
        if len(self._inbox) < MAX_BACKLOG_BLOCKS:
            return True
        self.dropped_blocks += 1
        self._wake.set()  # Output alone can fill the inbox, and does not wake the thread.
        # Warns at each doubling, since a block comes every few milliseconds.
        if self.dropped_blocks.bit_count() == 1:
            log.warning("Listening is far behind; audio blocks dropped: %d.", self.dropped_blocks)
        return False

    def _command(self, job: Callable[[], object]) -> None:
        """Like `_post`, and the pipeline is busy until the job has run."""

        def run() -> None:
            try:
                job()
            finally:
                self._commands.popleft()

        self._commands.append(job)
        self._post(run)

    def _post(self, job: Callable[[], None]) -> None:
        self._inbox.append((self.now_s(), job))
        if self._mode.threaded:
            self._wake.set()
        elif self._draining_since_s is None:
            self._drain()

    def _listen(self) -> None:
        while not self._closing:
            self._wake.wait()
            self._wake.clear()
            self._drain()

    def _drain(self) -> None:
        self._draining_since_s = self.now_s()
        try:
            while self._inbox and not self._closing:
                self._draining_since_s, job = self._inbox.popleft()
                self._guarded(job)
            # Only now, so that speech already heard can still cancel a reply.
            self._guarded(self._poll)
        finally:
            self._draining_since_s = None

    def _hear_last_words(self) -> None:
        """A caller who says yes, or their number, and hangs up at once expects it to be taken."""
        self._replies.wait_for_writes()
        if self._replies.dialog.needs_last_words:
            while self._inbox:
                self._inbox.popleft()[1]()
            self._typed.poll(has_hung_up=True)
            self._listener.hang_up()

    def _guarded(self, job: Callable[[], None]) -> None:
        try:
            job()
        except Exception as error:
            self._recover(error, ends_utterance=True)

    def _recover(self, error: Exception, *, ends_utterance: bool) -> None:
        try:
            if ends_utterance:
                self._listener.end_utterance()
            is_first = self._replies.note_failure(error)
            if (is_first or self._replies.is_awaited) and not self._closing:
                self._replies.apologise()
        except Exception:
            log.exception("Could not apologise for a failure.")

    def _read_worker_errors(self) -> None:
        for worker in self.workers:
            while error := worker.take_error():
                # It belongs to an earlier turn: what the caller is saying now can be answered.
                self._recover(error, ends_utterance=False)

    def _process(self, samples: Samples, ended_at_s: float) -> None:
        if self._mode.captions:
            self._emit(InputLevel(loudness(samples)))
        for frame, probability in self._front_end.frames(samples, ended_at_s):
            self._listener.feed(frame, probability)
            if not self._mode.realtime:
                self._poll()

    def _poll(self) -> None:
        if self._typed:
            # Speech from before a typed turn's reply is no answer to that reply.
            self._listener.end_utterance()
            self._typed.poll()
        self._listener.poll()
        self._replies.report_finished()
        self._read_worker_errors()
        idle_s = self.now_s() - self._replies.active_at_s
        if self.warmer and not self.busy and idle_s >= _IDLE_BEFORE_WARMING_S:
            self.warmer.step()
