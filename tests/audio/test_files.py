import io
from contextlib import suppress
from pathlib import Path

import av
import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from tests.audio.encoding import write_audio
from voicerag.audio import HEARING_RATE
from voicerag.audio.files import AudioFile, BadRecording, DamagedRecording, read_blocks
from voicerag.audio.formats import RawFormat
from voicerag.errors import VoiceragError

# A second of 440 Hz and a pause of 1.5 s, by SoX. PyAV cannot write AMR.
AMR = Path(__file__).with_name("tone-and-pause.amr")
WITH_A_LENGTH = (
    "wav", "ulaw.wav", "alaw.wav", "gsm.WAV", "ima.wav", "ms.wav", "rf64.wav", "flac", "opus",
    "mp3", "vbr.mp3", "fast.m4a", "webm", "wma", "aiff", "au", "caf", "w64", "sph",
)  # fmt: skip
HEADERLESS = ("gsm", "ULAW", "alaw", "sln", "sln16", "g722")
ALL = (*WITH_A_LENGTH, *HEADERLESS, "ogg", "m4a", "parts.m4a", "aac")


def tone(hertz, rate):
    return 0.5 * np.sin(2 * np.pi * hertz * np.arange(round(2.5 * rate)) / rate)


def read(path, channel=None):
    return np.concatenate(list(read_blocks(path, channel)))


def pitch(samples):
    return np.abs(np.fft.rfft(samples)).argmax() * HEARING_RATE / len(samples)


@pytest.mark.parametrize(
    ("name", "subtype", "rate", "channels"),
    [
        ("a.wav", "PCM_U8", 11_025, 1),
        ("a.wav", "PCM_16", 16_000, 1),
        ("a.wav", "PCM_24", 96_000, 6),
        ("a.wav", "FLOAT", 44_100, 2),
        ("a.wav", "ULAW", 8000, 2),
        ("a.wav", "ALAW", 8000, 1),
        ("a.flac", "PCM_16", 22_050, 2),
        ("a.ogg", "VORBIS", 44_100, 2),
        ("a.ogg", "OPUS", 48_000, 1),
        ("a.mp3", "MPEG_LAYER_III", 44_100, 2),
        ("a.mp3", "MPEG_LAYER_III", 8000, 1),
    ],
)
def test_every_format_gives_the_same_sound(tmp_path, name, subtype, rate, channels):
    soundfile.write(tmp_path / name, np.tile(tone(440, rate), (channels, 1)).T, rate, subtype)
    blocks = list(read_blocks(tmp_path / name))
    samples = np.concatenate(blocks)
    assert len(samples) == pytest.approx(2.5 * HEARING_RATE, rel=0.02)
    assert np.abs(samples[4000:36_000] - tone(440, HEARING_RATE)[4000:36_000]).max() < 0.1
    assert max(map(len, blocks)) < 1.2 * HEARING_RATE


def test_a_channel_can_be_chosen(tmp_path):
    path = tmp_path / "call.wav"
    soundfile.write(path, np.stack([tone(300, 8000), tone(900, 8000)], axis=1), 8000)
    assert [round(pitch(read(path, channel))) for channel in (0, 1)] == [300, 900]
    with pytest.raises(BadRecording, match="channels 0 to 1"):
        read(path, 2)


def test_the_content_decides_the_format_not_the_name(tmp_path):
    soundfile.write(tmp_path / "call.wav", tone(440, 8000), 8000, format="FLAC")
    assert round(pitch(read(tmp_path / "call.wav"))) == 440


def test_wild_float_samples_are_tamed(tmp_path):
    soundfile.write(tmp_path / "a.wav", [np.nan, np.inf, -7, 0.5], HEARING_RATE, "FLOAT")
    assert list(read(tmp_path / "a.wav")) == [0, 1, -1, 0.5]


@pytest.mark.parametrize("content", [b"", b"not audio at all", b"RIFF\x10\0\0\0WAVE"])
def test_a_file_that_is_not_audio_is_named(tmp_path, content):
    (tmp_path / "bad.wav").write_bytes(content)
    with pytest.raises(BadRecording, match=r"bad\.wav is damaged"):
        read(tmp_path / "bad.wav")


def test_an_empty_or_missing_recording_is_named(tmp_path):
    soundfile.write(tmp_path / "empty.wav", [], 8000)
    with pytest.raises(BadRecording, match="holds no audio"):
        read(tmp_path / "empty.wav")
    with pytest.raises(BadRecording, match="No such file"):
        read(tmp_path / "gone.wav")


def seconds(path):
    return len(read(path)) / HEARING_RATE


def heard_before_the_error(path, match):
    blocks = []
    with pytest.raises(DamagedRecording, match=match):
        blocks.extend(read_blocks(path))
    return sum(map(len, blocks)) / HEARING_RATE


@pytest.mark.parametrize("ending", ALL)
def test_what_phone_systems_write_is_read_whole_and_two_joined_are_read_or_named(tmp_path, ending):
    path = write_audio(tmp_path / f"a.{ending}", tone(440, 8000))
    assert pitch(read(path)) == pytest.approx(440, abs=1)
    assert seconds(path) == pytest.approx(2.5, abs=0.2)
    second = write_audio(tmp_path / f"b.{ending}", tone(900, 8000))
    path.write_bytes(path.read_bytes() + second.read_bytes())
    if ending in (*HEADERLESS, "aac", "mp3", "vbr.mp3", "ogg", "opus"):
        assert seconds(path) == pytest.approx(5, abs=0.4)
        assert pitch(read(path)[-2 * HEARING_RATE :]) == pytest.approx(900, abs=1)
    else:
        assert heard_before_the_error(path, "another file is joined") > 2.3


@pytest.mark.parametrize("ending", [*WITH_A_LENGTH, "aac", "gsm"])
def test_a_truncated_file_gives_what_it_has_and_is_named(tmp_path, ending):
    path = write_audio(tmp_path / f"a.{ending}", np.tile(tone(440, 8000), 2))
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3 + 1])
    assert 2 < heard_before_the_error(path, rf"a\.{ending} is damaged") < 4


@pytest.mark.parametrize("ending", ["mp3", "m4a", "opus", "flac", "webm", "ima.wav"])
def test_reading_goes_on_after_damage_in_the_middle(tmp_path, ending):
    sound = np.concatenate([tone(440, 8000)] * 7 + [tone(900, 8000)])
    data = bytearray((path := write_audio(tmp_path / f"a.{ending}", sound)).read_bytes())
    start, count = len(data) // 3, len(data) // 8
    data[start : start + count] = np.random.default_rng(0).bytes(count)
    path.write_bytes(data)
    blocks = []
    with pytest.raises(DamagedRecording):
        blocks.extend(read_blocks(path))
    assert pitch(np.concatenate(blocks)[-HEARING_RATE:]) == pytest.approx(900, abs=1)


def test_an_mp3_of_varying_bit_rate_needs_no_xing_header(tmp_path):
    noise = np.random.default_rng(0).uniform(-0.5, 0.5, 8000)
    data = write_audio(tmp_path / "a.vbr.mp3", np.pad(noise, (0, 72_000))).read_bytes()
    (tmp_path / "a.mp3").write_bytes(data[data.index(data[:2], data.index(b"Xing") + 120) :])
    assert seconds(tmp_path / "a.mp3") == pytest.approx(10, abs=0.2)


@pytest.mark.parametrize("ending", ["wav", "ulaw.wav", "gsm.wav", "ima.wav"])
@pytest.mark.parametrize("length", [0, 1024, 0x7FFF_F000, 0xFFFF_FFFF])
def test_a_wav_whose_header_was_never_finished_is_read_whole(tmp_path, ending, length):
    data = bytearray(write_audio(tmp_path / f"a.{ending}", tone(440, 8000)).read_bytes())
    at = data.index(b"data") + 4
    data[4:8] = data[at : at + 4] = length.to_bytes(4, "little")
    (tmp_path / "a.wav").write_bytes(data)
    assert seconds(tmp_path / "a.wav") == pytest.approx(2.5, abs=0.1)


@pytest.mark.parametrize("ending", ["wav", "mp3", "flac", "aiff"])
def test_a_tag_at_the_end_is_neither_audio_nor_damage(tmp_path, ending):
    path = write_audio(tmp_path / f"a.{ending}", tone(440, 8000))
    chunk = b"id3 " + (4000).to_bytes(4, "little") + b"x" * 4000
    path.write_bytes(path.read_bytes() + (chunk if ending == "wav" else b"TAG" + b"x" * 125))
    assert seconds(path) == pytest.approx(2.5, abs=0.01)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        *(("wav", other) for other in ("wav", "flac", "ogg", "caf")),
        *(("au", "au"), ("au", "wav"), ("flac", "ogg"), ("sph", "flac")),
    ],
)
def test_a_joined_file_of_another_format_is_named(tmp_path, one, other):
    first = write_audio(tmp_path / f"a.{one}", tone(440, 8000))
    second = write_audio(tmp_path / f"b.{other}", np.tile(tone(900, 44_100), (2, 1)).T, 44_100)
    first.write_bytes(first.read_bytes() + second.read_bytes())
    assert heard_before_the_error(first, "another file is joined") > 2.4


@pytest.mark.parametrize("one", ["wav", "flac", "opus", "m4a", "au"])
@pytest.mark.parametrize(("other", "rate"), [("mp3", 44_100), ("vbr.mp3", 8000), ("aac", 8000)])
def test_a_joined_file_that_has_no_header_is_named(tmp_path, one, other, rate):
    first = write_audio(tmp_path / f"a.{one}", tone(440, 8000))
    second = write_audio(tmp_path / f"b.{other}", tone(900, rate)[: 2 * rate], rate)
    first.write_bytes(first.read_bytes() + second.read_bytes())
    assert heard_before_the_error(first, "another file is joined") > 2.4


@pytest.mark.parametrize("length", [0, 1024])
def test_an_rf64_file_whose_header_was_never_finished_is_read_whole(tmp_path, length):
    data = bytearray(write_audio(tmp_path / "a.rf64.wav", tone(440, 8000)).read_bytes())
    data[20:44] = length.to_bytes(8, "little") * 3
    (tmp_path / "a.wav").write_bytes(data)
    assert seconds(tmp_path / "a.wav") == pytest.approx(2.5, abs=0.01)


def test_the_pauses_of_amr_are_kept(tmp_path):
    (tmp_path / "two.amr").write_bytes(AMR.read_bytes() * 2)
    samples = read(AMR)
    assert heard_before_the_error(tmp_path / "two.amr", "another file is joined") >= seconds(AMR)
    assert len(samples) == pytest.approx(2.5 * HEARING_RATE, rel=0.02)
    assert pitch(samples[:HEARING_RATE]) == pytest.approx(440, abs=1)
    assert np.abs(samples[-HEARING_RATE:]).max() < 0.01


def test_a_second_track_is_not_dropped_in_silence(tmp_path):
    with av.open(tmp_path / "a.mka", "w") as container:
        for stream in [container.add_stream("flac", rate=8000, layout="mono") for _ in range(2)]:
            frame = av.AudioFrame.from_ndarray(np.zeros((1, 8000), np.int16), layout="mono")
            frame.sample_rate, frame.pts = 8000, 0
            container.mux([*stream.encode(frame), *stream.encode(None)])
    assert heard_before_the_error(tmp_path / "a.mka", "2 audio tracks") == 1


def test_a_raw_file_needs_its_format(tmp_path):
    stereo = np.stack([tone(300, 11_025), tone(900, 11_025)], axis=1)
    path = write_audio(tmp_path / "a.raw", stereo, 11_025)
    with pytest.raises(BadRecording, match="--raw-format"):
        read(path)
    with path.open("rb") as stream:
        file = AudioFile(stream, "a.raw", 1, RawFormat.parse("S16LE:11025:2"))
        assert round(pitch(np.concatenate(list(file.blocks())))) == 900


@pytest.mark.parametrize("text", ["", "s16le", "hls:8000", "s16le:8k", "s16le:0", "alaw:8000:0"])
def test_a_raw_format_that_makes_no_sense_is_refused(text):
    with pytest.raises(VoiceragError, match="such as s16le:8000"):
        RawFormat.parse(text)


@pytest.mark.parametrize("name", ["a.raw", "a.gsm", "a.ulaw"])
def test_a_header_counts_for_more_than_a_suffix(tmp_path, name):
    path = write_audio(tmp_path / "a.wav", tone(440, 22_050), 22_050).rename(tmp_path / name)
    assert round(pitch(read(path))) == 440


def test_a_playlist_does_not_open_the_files_that_it_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_audio(tmp_path / "other.wav", tone(440, 8000))
    (tmp_path / "a.wav").write_text("ffconcat version 1.0\nfile other.wav\n")
    with pytest.raises(BadRecording, match="is not audio"):
        read(tmp_path / "a.wav")


@pytest.fixture(scope="module")
def encoded(tmp_path_factory):
    folder, sound = tmp_path_factory.mktemp("encoded"), tone(440, 8000)[:4000]
    return {end: write_audio(folder / f"a.{end}", sound).read_bytes() for end in ALL}


@given(st.sampled_from(ALL), st.integers(0, 100), st.binary(max_size=8), st.integers(0, 9000))
def test_any_damage_gives_sound_or_a_message(encoded, ending, at, junk, length):
    data = encoded[ending]
    stream = io.BytesIO((data[:at] + junk + data[at + len(junk) :])[:length])
    with suppress(BadRecording):
        for block in AudioFile(stream, f"a.{ending}").blocks():
            assert np.isfinite(block).all()
