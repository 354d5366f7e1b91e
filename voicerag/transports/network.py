"""Audio to and from a network connection, held to the pace of speech in both directions."""

from collections.abc import Callable
from typing import Any

from voicerag.audio import HEARING_RATE, SPEAKING_RATE, Samples
from voicerag.audio.frame_resampler import FRAMES_PER_S, FrameResampler
from voicerag.audio.resampling import Framer, silence
from voicerag.live.options import Mode
from voicerag.live.playback import Playback
from voicerag.transports.base import Transport
from voicerag.transports.connection import Connection

FRAME_S = 1 / FRAMES_PER_S
_REPLY_FRAME_SAMPLES = SPEAKING_RATE // FRAMES_PER_S
# A shorter gap in the input is taken for network jitter, and the audio is waited for.
_JITTER_S = 0.2
_CATCH_UP_S = 0.06
_MAX_UNPLAYED_S = 1.0


class NetworkTransport(Transport):
    """Call `pump` and `send_due` once a frame."""

    def __init__(self, connection: Connection[Any], mode: Mode, clock: Callable[[], float]) -> None:
        self.mode, self._connection, self._clock = mode, connection, clock
        self._framer = Framer(connection.input_rate // FRAMES_PER_S)
        self._input = FrameResampler(connection.input_rate, HEARING_RATE)
        self._output = FrameResampler(SPEAKING_RATE, connection.output_rate)
        self._missing_s = 0.0
        self._is_filling = True
        self._pumped_at_s = self._sent_until_s = self._reply_until_s = clock()
        self._sending: Playback | None = None
        self._was_sounding = False

    def hear(self, samples: Samples) -> None:
        for frame in self._framer.frames(samples):
            self._missing_s, self._is_filling = 0.0, False
            self.pipeline.push_audio(self._input.process(frame))

    def pump(self) -> bool:
        """Fill in silence for a caller who sends none, or their turn would never end."""
        now_s = self._clock()
        # After a stall of our own, the caller's audio may be waiting unread.
        self._missing_s += min(now_s - self._pumped_at_s, _CATCH_UP_S)
        self._pumped_at_s = now_s
        if self._is_filling or self._missing_s >= _JITTER_S:
            self.pipeline.push_audio(silence(round(self._missing_s * HEARING_RATE)))
            self._missing_s, self._is_filling = 0.0, True
        return True

    async def send_due(self) -> None:
        """What is pulled counts as heard, so it is never pulled far ahead of the ear."""
        connection, player, now_s = self._connection, self.pipeline.player, self._clock()
        await self._clear_if_stopped()
        self._sent_until_s = max(self._sent_until_s, now_s - _CATCH_UP_S)
        while not self.is_held_up:
            reply, ready_samples = player.current, player.ready_samples
            # Only speech runs ahead: silence that did would delay the next reply. The lead is
            # given up by sending nothing for a while, so the last of the sound must go before that.
            is_ending = self._was_sounding and (reply is None or reply.complete or player.paused)
            lead_s = connection.lead_s if ready_samples >= _REPLY_FRAME_SAMPLES or is_ending else 0
            # The page drops audio that comes before it is told of the reply.
            if self._sent_until_s > now_s + lead_s or self.pipeline.has_unannounced_reply:
                break
            block = self.pipeline.pull_audio(_REPLY_FRAME_SAMPLES)
            frame = self._output.process(block)
            self._sent_until_s += FRAME_S
            self._was_sounding = bool(block.any())
            # The fade of a pausing reply is left out where its audio is cleared instead.
            if is_reply := bool(ready_samples or (block.any() and not player.paused)):
                self._sending, self._reply_until_s = reply, self._sent_until_s
            if is_reply or connection.is_continuous:
                await connection.send_audio(frame)
            if not is_reply:
                await connection.mark()

    @property
    def is_playing(self) -> bool:
        """Whether the caller has yet to hear some of what was sent."""
        return self._clock() < self._reply_until_s or self._connection.unplayed_s > 0

    @property
    def is_held_up(self) -> bool:
        """Whether the other end reports playing so far behind that no more is sent."""
        return self._connection.unplayed_s >= _MAX_UNPLAYED_S

    async def _clear_if_stopped(self) -> None:
        if self._sending and (self._sending.interrupted or self.pipeline.player.paused):
            self._sending = None
            if not self._connection.is_continuous:
                self._sent_until_s = self._reply_until_s = self._clock()
                await self._connection.clear()
