"""What a file's own structure says of its length. FFmpeg stops without a word when it is wrong."""

import os
import re
from enum import Enum, auto
from typing import IO

# Programs that write to a pipe put about 2 or 4 GB where they cannot know the length.
_UNKNOWN_LENGTHS = (range(1), range(0x7FFF_0000, 0x8000_1000), range(0xFFFF_0000, 1 << 32))
_NEW_FILE = re.compile(
    rb"(?:RIFF|RF64)....WAVE|FORM....AIF[FC]|caff\0\x01|riff\x2e\x91\xcf\x11|OggS\0\x02"
    rb"|\x30\x26\xb2\x75\x8e\x66\xcf\x11|\x1a\x45\xdf\xa3.{1,8}\x42\x86"
    rb"|fLaC[\0\x80]\0\0\x22|#!AMR(?:-WB)?\n|\0\0\0.ftyp|\.snd\0\0|NIST_1A\n",
    re.DOTALL,
)
_SEARCH_BYTES = 1_000_000
_TAGS = (b"ID3", b"TAG", b"APETAGEX", b"LYRICSBEGIN")
_LONGEST_OGG_PAGE_BYTES = 65_307
_LONGEST_MP3_FRAME_BYTES = 2881
_MOST_PADDING_BYTES = 512
# The start of a frame of MP3, or of AAC with a valid rate.
_MPEG_FRAME = re.compile(
    rb"(?=(\xff(?:[\xe2\xe3\xf2\xf3\xfa\xfb].|[\xf0\xf1\xf8\xf9][\0-\x33\x40-\x73])...))", re.DOTALL
)
_MPEG1_KBPS = (32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320)
_MPEG2_KBPS = (8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160)
_MPEG_TAIL_BYTES = 32_000
_FRAMES_IN_A_RUN = 12


class WavLength(Enum):
    RIGHT = auto()
    TOO_LONG = auto()
    UNKNOWN = auto()
    """Zero, a placeholder, or short of the audio, as a recorder leaves it if it is killed."""


def size_of(stream: IO[bytes]) -> int:
    return stream.seek(0, os.SEEK_END)


def read_at(stream: IO[bytes], position: int, count: int) -> bytes:
    stream.seek(position)
    return stream.read(count)


def has_header(stream: IO[bytes]) -> bool:
    return bool(_NEW_FILE.match(read_at(stream, 0, 16)))


def wav_length(stream: IO[bytes]) -> WavLength | None:
    """How the header's length compares with the file. None unless it is a WAV."""
    if not (data := _wav_data(stream)):
        return None
    length = data.stop - data.start
    if data.stop > size_of(stream):
        is_unknown = any(length in lengths for lengths in _UNKNOWN_LENGTHS)
        return WavLength.UNKNOWN if is_unknown else WavLength.TOO_LONG
    is_right = length and not audio_follows(stream, data.stop)
    return WavLength.RIGHT if is_right else WavLength.UNKNOWN


def _wav_data(stream: IO[bytes]) -> slice | None:
    """Where the header of a WAV or an RF64 file says that its audio lies."""
    if (kind := read_at(stream, 0, 4)) not in (b"RIFF", b"RF64"):
        return None
    position = 12
    while len(header := read_at(stream, position, 8)) == 8 and any(header):
        length = int.from_bytes(header[4:], "little")
        position += 8
        if header[:4] == b"data":
            if kind == b"RF64":  # Its lengths are in its first chunk.
                length = int.from_bytes(read_at(stream, 28, 8), "little")
            return slice(position, position + length)
        position += length + length % 2
    return None


def audio_follows(stream: IO[bytes], position: int) -> bool:
    """Whether there is more after a chunk of audio than padding, a tag or another chunk."""
    left = size_of(stream) - position
    after = read_at(stream, position, 17).removeprefix(b"\0")
    is_chunk = re.match(rb"[\w ]{4}", after) and any(
        int.from_bytes(after[4:8], order) <= left for order in ("little", "big")
    )
    return left > _MOST_PADDING_BYTES and not (is_chunk or is_tag(after))


def is_tag(data: bytes) -> bool:
    return data.startswith(_TAGS)


def another_file_follows(stream: IO[bytes], position: int) -> bool:
    """Of files that were joined end to end, FFmpeg may read only the first."""
    starts = range(position, size_of(stream), _SEARCH_BYTES)
    return any(_NEW_FILE.search(read_at(stream, start, _SEARCH_BYTES + 16)) for start in starts)


def ends_in_mpeg(stream: IO[bytes]) -> bool:
    """MP3 and AAC have no file header to find. A run of frames, each after the last, is theirs."""
    tail = read_at(stream, max(0, size_of(stream) - _MPEG_TAIL_BYTES), -1)
    for first in _MPEG_FRAME.finditer(tail):
        position = first.start()
        for _ in range(_FRAMES_IN_A_RUN):
            frame = _MPEG_FRAME.match(tail, position)
            if not frame or frame[1][1] != first[1][1] or (size := _frame_bytes(frame[1])) < 8:
                break
            position += size
        else:
            return True
    return False


def _frame_bytes(header: bytes) -> int:
    if not header[1] & 6:  # AAC states it.
        return int.from_bytes(header[3:6]) >> 5 & 0x1FFF
    version, bit_rate, rate = header[1] >> 3 & 3, header[2] >> 4, header[2] >> 2 & 3
    if bit_rate in (0, 15) or rate == 3:
        return 0
    hertz = (44_100, 48_000, 32_000)[rate] // {3: 1, 2: 2, 0: 4}[version]
    samples, kbps = (1152, _MPEG1_KBPS) if version == 3 else (576, _MPEG2_KBPS)
    return samples * kbps[bit_rate - 1] * 125 // hertz + (header[2] >> 1 & 1)


def mp3_frames(stream: IO[bytes], first_frame: int) -> int | None:
    """The count in a Xing header. Without one, FFmpeg's duration is only a guess."""
    start = max(0, first_frame - _LONGEST_MP3_FRAME_BYTES)
    before = read_at(stream, start, first_frame - start)
    found = re.search(rb"(?:Xing|Info)\0\0\0(.)(....)", before, re.DOTALL)
    return int.from_bytes(found[2]) if found and found[1][0] & 1 else None


def ogg_is_finished(stream: IO[bytes]) -> bool:
    """An Ogg file states no length, but marks its last page."""
    end = read_at(stream, max(0, size_of(stream) - _LONGEST_OGG_PAGE_BYTES), -1)
    page = end[end.rfind(b"OggS\0") :]
    if len(page) < 27:
        return False
    is_last, segments = page[5] & 4, page[26]
    return bool(is_last) and len(page) >= 27 + segments + sum(page[27 : 27 + segments])
