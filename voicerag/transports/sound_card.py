"""A microphone and a speaker, reopened whenever they fail."""

import logging
import time
from collections.abc import Callable
from contextlib import ExitStack

from voicerag.audio.devices import NOUNS, DeviceUnavailable, choose_devices, describe
from voicerag.audio.streams import Microphone, Speaker
from voicerag.live.options import Mode
from voicerag.settings.devices import DeviceSettings
from voicerag.transports.base import Transport

log = logging.getLogger(__name__)

RETRY_S = 1
STALL_S = 3
SILENCE_S = 30
MANY_DROPOUTS = 20
_WARN_EVERY_S = 3600


class SoundCardTransport(Transport):
    """The devices' own threads move the audio. Call `pump` several times a second."""

    def __init__(
        self,
        settings: DeviceSettings,
        clock: Callable[[], float] = time.monotonic,
        captions: bool = False,
    ) -> None:
        self.mode = Mode(captions=captions)
        self.status = "Opening the sound devices."
        self._settings = settings
        self._clock = clock
        self._closing = ExitStack()
        self._streams: tuple[Microphone, Speaker] | None = None
        self._retry_at_s = -float("inf")
        self._was_silent = False
        self._warned_at_s = -float("inf")

    def pump(self) -> bool:
        """Open or reopen the devices as needed. True while audio flows in both directions."""
        if self._streams is None:
            if self._clock() >= self._retry_at_s:
                self._open()
            return False
        for stream in self._streams:
            if stream.stalled_s > STALL_S:
                self.close()
                self._retry_at_s = self._clock() + RETRY_S
                self._report(f"The {NOUNS[stream.device.kind]} stopped; reopening it.")
                return False
        microphone, speaker = self._streams
        if not (microphone.blocks and speaker.blocks):
            return False
        names = describe(microphone.device), describe(speaker.device)
        self._report("Listening on {}, speaking on {}.".format(*names), logging.INFO)
        self._warn_of_dropouts(microphone, speaker)
        self._reopen_if_silent(microphone)
        return True

    def _warn_of_dropouts(self, microphone: Microphone, speaker: Speaker) -> None:
        dropouts = microphone.dropouts + speaker.dropouts
        if dropouts >= MANY_DROPOUTS and self._clock() - self._warned_at_s > _WARN_EVERY_S:
            log.warning(
                "The audio dropped out %d times. Close other programs, or raise `buffer_ms` "
                "under [devices].",
                dropouts,
            )
            self._warned_at_s = self._clock()
            microphone.dropouts = speaker.dropouts = 0

    def _reopen_if_silent(self, microphone: Microphone) -> None:
        if microphone.silent_s == 0:
            self._was_silent = False
        if microphone.silent_s < SILENCE_S or self.pipeline.busy:
            return
        # Some microphones send zeros whenever the room is quiet, so this is said only once.
        if not self._was_silent:
            log.warning("The microphone gives no sound at all; reopening it. Is it muted?")
        self._was_silent = True
        self.close()
        self._open()

    def _open(self) -> None:
        pipeline, buffer_ms = self.pipeline, self._settings.buffer_ms
        try:
            source, sink = choose_devices(self._settings)
            speaker = self._closing.enter_context(Speaker(sink, pipeline.pull_audio, buffer_ms))
            microphone = Microphone(source, pipeline.push_audio, buffer_ms)
            self._closing.enter_context(microphone)
        except DeviceUnavailable as error:
            self.close()
            self._retry_at_s = self._clock() + RETRY_S
            self._report(f"Waiting for a sound device. {error}")
        else:
            pipeline.player.device_latency_s = microphone.latency_s + speaker.latency_s
            self._streams = microphone, speaker

    def close(self) -> None:
        self._streams = None
        self._closing.close()

    def _report(self, status: str, level: int = logging.WARNING) -> None:
        if status != self.status:
            log.log(level, "%s", status)
        self.status = status
