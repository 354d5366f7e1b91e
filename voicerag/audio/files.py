"""Recordings, decoded a block at a time. Whatever of one cannot be heard is reported."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, groupby
from pathlib import Path
from typing import IO

import av
import numpy as np

from voicerag.audio import HEARING_RATE, Samples, containers
from voicerag.audio.decoder import Decoder
from voicerag.audio.formats import HEADERLESS, RATES, UNSTATED_SUFFIXES, RawFormat, suffix_of
from voicerag.audio.resampling import Resampler, silence
from voicerag.errors import VoiceragError

_MAX_BLOCK_FRAMES = 48_000


class BadRecording(VoiceragError):
    """A fault in one recording, which need not stop the others."""


class DamagedRecording(BadRecording):
    """Raised once all that can be decoded has been given."""


class AudioFile:
    """`stream` must be seekable. The content decides the format, unless it has no header."""

    def __init__(
        self,
        stream: IO[bytes],
        name: str,
        channel: int | None = None,
        raw: RawFormat | None = None,
        suffix: str | None = None,
    ) -> None:
        self.name, self._stream, self._channel = name, stream, channel
        self.duration_s = 0.0
        """Of the blocks given so far."""
        self._faults: list[str] = []
        try:
            self._size = containers.size_of(stream)
            self._decoder = Decoder(stream, self._headerless_format(suffix or suffix_of(name), raw))
        except av.FFmpegError as error:
            raise BadRecording(
                f"{name} is damaged or is not audio ({error.strerror}). Export it again."
            ) from error
        except OSError as error:
            raise unreadable(name, error) from error
        self.tags = self._decoder.tags

    @property
    def share_read(self) -> float:
        return min(1, self._decoder.end_byte / max(self._size, 1))

    def blocks(self) -> Iterator[Samples]:
        """Mono at HEARING_RATE: one channel, counted from 0, or all of them mixed."""
        try:
            for shape, frames in groupby(self._decoder.frames(self._faults), _shape):
                for block in self._converted(frames, *shape[:2]):
                    self.duration_s += len(block) / HEARING_RATE
                    yield block
        except av.FFmpegError as error:
            self._faults.append(
                f"it cannot be read past {self.duration_s:.1f} s ({error.strerror})"
            )
        except OSError as error:
            raise unreadable(self.name, error) from error
        if not self.duration_s:
            why = f" that can be read: {self._faults[0]}" if self._faults else ""
            raise BadRecording(f"{self.name} holds no audio{why}. Record or export it again.")
        if self._faults:
            raise DamagedRecording(
                f"{self.name} is damaged: {self._faults[0]}. The {self.duration_s:.1f} s that "
                "could be read were used. Export it again."
            )

    def _headerless_format(self, suffix: str, raw: RawFormat | None) -> RawFormat | None:
        if containers.has_header(self._stream):
            return None
        if suffix in UNSTATED_SUFFIXES and raw is None:
            raise BadRecording(
                f"{self.name} has no header to say how its audio is encoded. "
                "Say so with --raw-format, such as s16le:8000 or mulaw:8000, or convert it to WAV."
            )
        return raw if suffix in UNSTATED_SUFFIXES else HEADERLESS.get(suffix)

    def _converted(
        self, frames: Iterator[av.AudioFrame], rate: int, channels: int
    ) -> Iterator[Samples]:
        self._check(rate, channels)
        to_floats = av.AudioResampler("flt", frame_size=min(rate, _MAX_BLOCK_FRAMES))
        resampler = Resampler(rate, HEARING_RATE)
        for frame in chain(frames, [None]):
            for floats in to_floats.resample(frame):
                # Float files may hold anything, and one NaN would deafen the detector for good.
                block = np.clip(np.nan_to_num(floats.to_ndarray()), -1, 1).reshape(-1, channels)
                mono = block.mean(axis=1) if self._channel is None else block[:, self._channel]
                yield resampler.process(mono)
        yield resampler.process(silence(0), last=True)

    def _check(self, rate: int, channels: int) -> None:
        if rate not in RATES:
            raise BadRecording(f"{self.name} is damaged: its rate is {rate} Hz. Export it again.")
        if self._channel is not None and not 0 <= self._channel < channels:
            choice = "only channel 0" if channels == 1 else f"channels 0 to {channels - 1}"
            raise BadRecording(
                f"{self.name} has no channel {self._channel}: it has {choice}. "
                "Choose one, or none to mix them."
            )


def _shape(frame: av.AudioFrame) -> tuple[int, int, str, str]:
    return frame.sample_rate, frame.layout.nb_channels, frame.layout.name, frame.format.name


def unreadable(name: str, error: Exception) -> BadRecording:
    reason = getattr(error, "strerror", None) or type(error).__name__
    return BadRecording(f"{name} cannot be read: {reason}. Check its name and permissions.")


@contextmanager
def open_audio(path: Path, channel: int | None = None) -> Iterator[AudioFile]:
    try:
        stream = path.open("rb")
    except OSError as error:
        raise unreadable(str(path), error) from error
    with stream:
        yield AudioFile(stream, str(path), channel)


def read_blocks(path: Path, channel: int | None = None) -> Iterator[Samples]:
    with open_audio(path, channel) as file:
        yield from file.blocks()
