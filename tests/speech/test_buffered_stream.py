import threading
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from voicerag.audio import HEARING_RATE
from voicerag.budget import Budget
from voicerag.speech.buffered_stream import LONGEST_CLIP_S, BufferedStream, clip_spans
from voicerag.speech.transcript import Transcript


def seconds(count):
    return np.random.default_rng(0).uniform(-1, 1, round(count * HEARING_RATE)).astype(np.float32)


class Later:
    """Runs a job when told to, as a background thread would some time later."""

    def __init__(self):
        self.jobs = []

    def submit(self, function, *arguments):
        self.jobs.append((function, arguments, future := Future()))
        return future

    def run(self):
        while self.jobs:
            function, arguments, future = self.jobs.pop(0)
            future.set_result(function(*arguments))


class Lengths:
    def __init__(self):
        self.read = []

    def __call__(self, samples, budget):
        self.read.append(len(samples) / HEARING_RATE)
        return Transcript(f"{self.read[-1]:g}")


def test_a_partial_comes_each_half_second():
    model, background = Lengths(), Later()
    stream = BufferedStream(model, model, background)
    for _ in range(14):
        stream.feed(seconds(0.25))
        background.run()
    assert (model.read, stream.partial()) == ([1, 1.5, 2, 2.5, 3, 3.5], "3.5")


def test_partials_do_not_pile_up_behind_a_slow_one():
    background = Later()
    stream = BufferedStream(None, Lengths(), background)
    for _ in range(5):
        stream.feed(seconds(1))
    assert len(background.jobs) == 1


def test_a_transcript_is_read_once_and_feeding_goes_on():
    model = Lengths()
    stream = BufferedStream(model, model, None)
    stream.feed(seconds(2))
    assert stream.partial() == ""
    assert stream.transcript().text == stream.transcript().text == "2"
    stream.feed(seconds(1))
    assert (stream.transcript().text, model.read) == ("3", [2, 3])


def test_a_transcript_neither_waits_for_a_partial_nor_is_replaced_by_it():
    started, release = threading.Event(), threading.Event()

    def model(samples, budget):
        if len(samples) > HEARING_RATE:
            return Transcript("final")
        started.set()
        assert release.wait(30)
        return Transcript("partial")

    with ThreadPoolExecutor(1) as background:
        stream = BufferedStream(model, model, background)
        stream.feed(seconds(1))
        assert started.wait(30)
        stream.feed(seconds(0.5))
        assert stream.transcript().text == "final"
        release.set()
    assert stream.partial() == "final"


def test_a_closed_stream_reads_no_more_partials():
    model, background = Lengths(), Later()
    stream = BufferedStream(model, model, background)
    stream.feed(seconds(1))
    stream.close()
    background.run()
    stream.feed(seconds(1))
    assert (model.read, background.jobs) == ([], [])


def test_long_speech_is_cut_in_a_pause_and_its_start_is_read_once():
    model = Lengths()
    stream = BufferedStream(model, model, None)
    stream.feed(np.concatenate([seconds(20), 0 * seconds(0.1), seconds(9.9)]))
    stream.transcript()
    stream.feed(seconds(1))
    assert stream.transcript().text == "20.05 10.95"
    assert model.read == [20.05, 9.95, 10.95]


@settings(max_examples=15)
@given(st.floats(0, 80))
def test_clips_cover_the_audio_and_fit_the_model(duration_s):
    audio = seconds(duration_s)
    starts, ends = zip(*clip_spans(audio), strict=True)
    assert (*starts, len(audio)) == (0, *ends)
    assert max(np.subtract(ends, starts)) <= LONGEST_CLIP_S * HEARING_RATE


def test_a_partial_that_fails_is_logged(caplog):
    with ThreadPoolExecutor(1) as background:
        BufferedStream(None, lambda *_: 1 / 0, background).feed(seconds(1))
    assert "division by zero" in caplog.text


@pytest.mark.parametrize(("is_cancelled", "partials"), [(True, 1), (False, 0)])
def test_a_partial_follows_at_once_only_on_a_transcript_that_was_cancelled(is_cancelled, partials):
    background = Later()
    stream = BufferedStream(Lengths(), Lengths(), background)
    stream.feed(seconds(2))
    background.run()
    stream.transcript(Budget(cancelled=lambda: is_cancelled))
    stream.feed(seconds(0.1))
    assert len(background.jobs) == partials
