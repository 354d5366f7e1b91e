"""One file through FFmpeg, with a note of whatever audio was lost on the way."""

from collections.abc import Iterator
from types import SimpleNamespace
from typing import IO, Any

import av
from av.container import InputContainer

from voicerag.audio import containers
from voicerag.audio.containers import WavLength
from voicerag.audio.formats import CONTAINERS, RawFormat

# A stated duration may count a codec's delay and padding.
_DURATION_SLACK_S = 0.3
_STATE_A_DURATION = ("aiff", "asf", "au", "flac", "matroska", "mov", "nistsphere", "ogg")
_LONGEST_AMR_PAUSE_BYTES = 6
_FORMATS_OF_CHUNKS = ("aiff", "caf", "w64", "wav")


class Decoder:
    def __init__(self, stream: IO[bytes], raw: RawFormat | None) -> None:
        self._stream, self._wav_length = stream, None if raw else containers.wav_length(stream)
        options = raw.options() if raw else {"format_whitelist": CONTAINERS}
        if self._wav_length is WavLength.UNKNOWN:
            options["ignore_length"] = "1"
        self._container: InputContainer = av.open(
            _nameless(stream),
            "r",
            format=raw.encoding if raw else None,
            container_options=options | {"protocol_whitelist": "none"},
            metadata_errors="replace",
        )
        self._format = self._container.format.name.split(",")[0]
        tracks = self._container.streams.audio
        self.tags = {**(tracks[0].metadata if tracks else {}), **self._container.metadata}
        self._first_byte = self.end_byte = 0
        self._is_raw = raw is not None
        self._decoded_s = self._frame_s = 0.0

    def frames(self, faults: list[str]) -> Iterator[av.AudioFrame]:
        with self._container as container:
            if not (tracks := container.streams.audio):
                return
            if len(tracks) > 1:
                faults.append(f"it has {len(tracks)} audio tracks, and only the first is read")
            try:
                for packet in container.demux(tracks[0]):
                    for frame in self._decoded(packet, faults):
                        # Joined files start their clocks again, and nothing here needs one.
                        frame.pts = None
                        self._decoded_s += frame.samples / frame.sample_rate
                        yield frame
            except av.FFmpegError as error:
                _note(faults, f"it cannot be read past {self._decoded_s:.1f} s ({error.strerror})")
            if fault := self._wrong_length():
                faults.insert(0, fault)

    def _decoded(self, packet: "av.Packet[av.AudioStream]", faults: list[str]) -> list[Any]:
        if packet.size and packet.pos is not None:
            self._first_byte = self._first_byte or packet.pos
            self.end_byte = packet.pos + packet.size
        # A WAV's header has told whether it is whole, and its last packet may well be short.
        if packet.is_corrupt and not self._wav_length:
            _note(faults, f"it breaks off at {self._decoded_s:.1f} s")
        try:
            frames = packet.decode()
        except av.FFmpegError:
            if not self._is_harmless(packet):
                _note(faults, f"some audio at {self._decoded_s:.1f} s cannot be decoded")
            return _silence_for(packet)
        if frames:
            self._frame_s = max(self._frame_s, frames[0].samples / frames[0].sample_rate)
        return frames

    def _is_harmless(self, packet: "av.Packet[av.AudioStream]") -> bool:
        if self._format == "amr":
            # In the pauses a phone sends comfort noise or nothing, and FFmpeg decodes neither.
            return packet.size <= _LONGEST_AMR_PAUSE_BYTES
        if self._wav_length:
            # One byte is the padding after an odd number of GSM blocks.
            return packet.is_corrupt or packet.size == 1
        return containers.is_tag(bytes(packet))

    def _is_joined(self) -> bool:
        if self._is_raw:
            return False
        # Ogg files are made to be chained, and FFmpeg reads them all.
        # In a WAV it may skip to the audio of the file that follows.
        after = {"ogg": self.end_byte, "wav": 1}.get(self._format, self._first_byte + 1)
        codec = self._container.streams.audio[0].codec_context
        is_mpeg = self._format == "aac" or not codec or codec.name.startswith("mp3")
        return containers.another_file_follows(self._stream, after) or (
            not is_mpeg and containers.ends_in_mpeg(self._stream)
        )

    def _wrong_length(self) -> str | None:
        if self._is_joined():
            return "another file is joined to its end, and may not have been heard"
        stated_s = self._stated_duration_s()
        if stated_s - self._decoded_s > _DURATION_SLACK_S:
            return f"its header says that it lasts {stated_s:.1f} s"
        if self._wav_length is WavLength.TOO_LONG:
            return "it ends before its header says that it does"
        if self._format == "ogg" and not containers.ogg_is_finished(self._stream):
            return "its end is missing"
        may_go_on = self._format in _FORMATS_OF_CHUNKS and self.end_byte and not self._wav_length
        if may_go_on and containers.audio_follows(self._stream, self.end_byte):
            return "it goes on past the length in its header"
        return None

    def _stated_duration_s(self) -> float:
        if self._format == "mp3":
            return (containers.mp3_frames(self._stream, self._first_byte) or 0) * self._frame_s
        if self._format not in _STATE_A_DURATION:
            return 0
        track = self._container.streams.audio[0]
        if track.duration and track.time_base:
            return float(track.duration * track.time_base)
        container = self._container
        if len(container.streams) > 1 or not container.duration:
            return 0
        return (container.duration - (container.start_time or 0)) / av.time_base


def _nameless(stream: IO[bytes]) -> Any:
    """With no name for FFmpeg to guess a format by."""

    def seek(offset: int, whence: int) -> int:
        try:
            return stream.seek(offset, whence)
        except (OSError, ValueError, OverflowError):  # A damaged header may point anywhere.
            return -1

    stream.seek(0)
    # `read` is the stream's own: PyAV swallows a Ctrl-C that comes in Python code.
    return SimpleNamespace(read=stream.read, seek=seek, tell=stream.tell)


def _note(faults: list[str], fault: str) -> None:
    if not faults:
        faults.append(fault)


def _silence_for(packet: "av.Packet[av.AudioStream]") -> list[av.AudioFrame]:
    """In place of a packet that was not decoded, so that a pause stays a pause."""
    codec = packet.stream.codec_context
    if not (packet.duration and packet.time_base and codec and codec.format and codec.sample_rate):
        return []
    count = min(round(packet.duration * packet.time_base * codec.sample_rate), codec.sample_rate)
    if count <= 0:
        return []
    frame = av.AudioFrame(codec.format, codec.layout, count)
    frame.sample_rate = codec.sample_rate
    for plane in frame.planes:
        plane.update(bytes(plane.buffer_size))
    return [frame]
