import sys
from contextlib import closing
from types import SimpleNamespace

import pytest

from tests.audio.fake_portaudio import FakePortAudio
from voicerag.audio.resampling import silence
from voicerag.settings.devices import DeviceSettings
from voicerag.transports.sound_card import (
    MANY_DROPOUTS,
    RETRY_S,
    SILENCE_S,
    STALL_S,
    SoundCardTransport,
)


class Bench:
    def __init__(self, monkeypatch):
        self.now_s = 0.0
        self.portaudio = FakePortAudio()
        monkeypatch.setitem(sys.modules, "sounddevice", self.portaudio)
        monkeypatch.setattr(
            "voicerag.audio.streams.time", SimpleNamespace(monotonic=lambda: self.now_s)
        )
        self.heard = []
        self.pipeline = SimpleNamespace(
            push_audio=self.heard.append, pull_audio=silence, busy=False, player=SimpleNamespace()
        )
        self.transport = SoundCardTransport(DeviceSettings(input="usb"), lambda: self.now_s)
        self.transport.pipeline = self.pipeline

    def pump(self, after_s=0.0):
        self.now_s += after_s
        return self.transport.pump()

    def flow(self, level=0.1, blocks=1):
        for _ in range(blocks):
            self.portaudio.inputs[-1].move(level)
        self.portaudio.outputs[-1].move()
        return self.pump()


@pytest.fixture
def bench(monkeypatch):
    bench = Bench(monkeypatch)
    with closing(bench.transport):
        yield bench
    assert all(stream.closed for stream in bench.portaudio.inputs + bench.portaudio.outputs)


def test_open_devices_do_not_count_until_audio_moves_both_ways(bench):
    assert not bench.pump()
    bench.portaudio.inputs[0].move()
    assert not bench.pump()
    assert bench.flow()
    assert len(bench.heard) == 2
    assert bench.pipeline.player.device_latency_s == pytest.approx(0.12)


def test_it_waits_for_a_missing_device_and_says_so_once(bench, caplog):
    bench.portaudio.plugged = ["Webcam"]
    assert not any(bench.pump(RETRY_S) for _ in range(5))
    assert caplog.text.count('No microphone matches "usb"') == 1
    bench.portaudio.plugged.append("USB Microphone")
    bench.pump(RETRY_S)
    assert bench.flow()
    assert "USB Microphone" in bench.transport.status


@pytest.mark.parametrize("side", ["inputs", "outputs"])
def test_a_dead_stream_is_reopened(bench, side):
    bench.pump()
    getattr(bench.portaudio, side)[0].active = False
    assert not bench.flow()
    bench.pump(RETRY_S)
    assert bench.flow()
    assert len(bench.portaudio.inputs) == len(bench.portaudio.outputs) == 2


def test_a_stream_that_stops_calling_is_reopened(bench):
    bench.pump()
    bench.flow()
    assert bench.pump(STALL_S - 1)
    assert not bench.pump(2)
    bench.pump(RETRY_S)
    assert len(bench.portaudio.inputs) == 2


def test_dropouts_get_one_warning_with_the_fix(bench, caplog):
    bench.pump()
    for _ in range(3 * MANY_DROPOUTS):
        bench.portaudio.outputs[0].move(status="underflow")
        assert bench.flow()
    assert caplog.text.count("buffer_ms") == 1


def test_a_microphone_giving_zeros_is_reopened_but_not_during_a_reply(bench, caplog):
    long_enough = 51 * SILENCE_S
    bench.pump()
    bench.flow(level=1e-4, blocks=long_enough)
    bench.pipeline.busy = True
    bench.flow(level=0, blocks=long_enough)
    assert len(bench.portaudio.inputs) == 1
    bench.pipeline.busy = False
    bench.pump()
    bench.flow(level=0, blocks=long_enough)
    assert len(bench.portaudio.inputs) == 3
    assert caplog.text.count("no sound at all") == 1
