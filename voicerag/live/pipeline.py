"""Audio in, audio out: the one pipeline behind the microphone, the kiosk and replay."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Self

import numpy as np

from voicerag.audio import HEARING_RATE, Samples
from voicerag.audio.echo import EchoControl
from voicerag.audio.resampling import loudness
from voicerag.engine import Engine
from voicerag.live.cache_warmer import CacheWarmer
from voicerag.live.input_front_end import InputFrontEnd
from voicerag.live.listener import Hooks, Listener
from voicerag.live.mode import MICROPHONE, Mode
from voicerag.live.observer import Observer
from voicerag.live.replies import APOLOGY, Replies
from voicerag.live.workers import InlineWorker, ThreadWorker, Worker
from voicerag.speech.activity import load_detector
from voicerag.speech.recognition import load_recogniser
from voicerag.speech.synthesis import load_voice
from voicerag.turn import Turn

_IDLE_BEFORE_WARMING_S = 0.5
_MAX_WAITING_BLOCKS = 10_000

logger = logging.getLogger(__name__)


class Pipeline:
    """In real time it runs three threads: one listens, one thinks, and one makes speech.

    `rephrase` may change a transcript before it is answered. `admit` sees each turn just before
    it commits; one that it rejects is neither stored nor spoken.
    """

    def __init__(
        self,
        engine: Engine,
        observer: Observer,
        *,
        admit: Callable[[Turn], bool] = lambda turn: True,
        rephrase: Callable[[str], str] = lambda heard: heard,
        mode: Mode = MICROPHONE,
    ) -> None:
        models, turns = engine.settings.models, engine.settings.turns
        recogniser = load_recogniser(models)
        voice = load_voice(models) if mode.voiced else None
        self._echo = EchoControl(suppress_noise=turns.noise_suppression) if mode.room else None
        self._observer = observer
        self._mode = mode
        self._heard_samples = 0
        self._inbox: deque[tuple[float, Callable[[], None]]] = deque(maxlen=_MAX_WAITING_BLOCKS)
        self._wake = threading.Event()
        self._draining_since_s: float | None = None
        self._closing = False
        self._thread = threading.Thread(target=self._listen, name="voicerag-listen", daemon=True)
        self._workers = thinker, speaker = self._worker("think"), self._worker("speak")
        self._replies = Replies(engine, observer, voice, speaker, mode, self._now_s)
        self._front_end = InputFrontEnd(
            load_detector(models),
            self._echo,
            self._replies.player,
            lambda: self.device_latency_s,
            half_duplex=turns.half_duplex and (mode.room or mode.realtime),
        )
        hooks = Hooks(observer, admit, rephrase)
        self._listener = Listener(
            turns, recogniser, self._replies, thinker, hooks, mode, self._now_s
        )
        self._warmer = (
            CacheWarmer(engine, voice, speaker, (APOLOGY,)) if voice and mode.realtime else None
        )

    def __enter__(self) -> Self:
        if self._mode.realtime:
            self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing = True
        self._wake.set()
        if self._thread.is_alive():
            self._thread.join()
        try:
            self._listener.end_utterance()
            self._replies.stop()
        finally:
            for worker in self._workers:
                worker.close()

    def push_audio(self, samples: Samples) -> None:
        """The next input at HEARING_RATE, in a block of any size."""
        self._heard_samples += len(samples)
        self._post(partial(self._process, np.array(samples, dtype=np.float32), self._now_s()))

    def pull_audio(self, count: int) -> Samples:
        """The next `count` samples for the speaker at SPEAKING_RATE. Safe in an audio callback."""
        block = self._replies.player.pull(count)
        if self._echo:
            self._inbox.append((self._now_s(), partial(self._echo.played, block.copy())))
        return block

    def say(self, text: str) -> None:
        """Say something that is no reply, after whatever is being said."""
        self._post(partial(self._replies.announce, text))

    def reset_conversation(self) -> None:
        """Begin a new conversation."""
        self._replies.active_at_s = self._now_s()
        self._post(self._listener.forget)

    @property
    def device_latency_s(self) -> float:
        """The delay of the input and output devices together; voice to voice includes it."""
        return self._replies.device_latency_s

    @device_latency_s.setter
    def device_latency_s(self, latency_s: float) -> None:
        self._replies.device_latency_s = latency_s

    @property
    def replying(self) -> bool:
        """Whether `speak` has a reply to give, now or soon."""
        return self._replies.player.current is not None

    @property
    def busy(self) -> bool:
        """Whether either side is speaking, or a reply is being made."""
        return self._listener.listening or self._replies.player.busy

    @property
    def warming(self) -> bool:
        """Whether idle time still goes into making speech ahead."""
        return self._warmer is not None and not self._warmer.done

    @property
    def idle_s(self) -> float:
        """The time since the last reply. Speech that made no turn does not restart it."""
        if self._listener.attending or self._replies.player.busy:
            return 0.0
        return self._now_s() - self._replies.active_at_s

    @property
    def stalled_s(self) -> float:
        """How long the longest piece of work still running has taken."""
        threads = [worker for worker in self._workers if isinstance(worker, ThreadWorker)]
        began = [self._draining_since_s, *(worker.working_since_s for worker in threads)]
        return max((self._now_s() - at_s for at_s in began if at_s is not None), default=0.0)

    def _now_s(self) -> float:
        return time.perf_counter() if self._mode.realtime else self._heard_samples / HEARING_RATE

    def _worker(self, name: str) -> Worker:
        if self._mode.realtime:
            return ThreadWorker(f"voicerag-{name}", self._wake.set, self._now_s)
        return InlineWorker()

    def _post(self, job: Callable[[], None]) -> None:
        self._inbox.append((self._now_s(), job))
        if self._mode.realtime:
            self._wake.set()
        elif self._draining_since_s is None:
            self._drain()

    def _listen(self) -> None:
        while not self._closing:
            self._wake.wait()
            self._wake.clear()
            self._drain()

    def _drain(self) -> None:
        self._draining_since_s = self._now_s()
        try:
            while self._inbox and not self._closing:
                self._draining_since_s, job = self._inbox.popleft()
                self._guarded(job)
            # Only now, so that speech already heard can still cancel a reply.
            self._guarded(self._poll)
        finally:
            self._draining_since_s = None

    def _guarded(self, job: Callable[[], None]) -> None:
        try:
            job()
        except Exception as error:
            try:
                self._listener.end_utterance()
                self._replies.apologise(error)
            except Exception:
                logger.exception("Could not apologise for a failure.")

    def _process(self, samples: Samples, ended_at_s: float) -> None:
        self._observer.level(loudness(samples))
        for frame, probability in self._front_end.frames(samples, ended_at_s):
            self._listener.hear(frame, probability)
            if not self._mode.realtime:
                self._poll()

    def _poll(self) -> None:
        self._listener.poll()
        self._replies.poll()
        if self._warmer and not self.busy and self.idle_s >= _IDLE_BEFORE_WARMING_S:
            self._warmer.step()
