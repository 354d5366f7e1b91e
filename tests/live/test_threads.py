"""Pipelines on their real threads, with scripted models. Tests wait for events, not for time."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace

import numpy as np
import pytest

from tests.live.stage import (
    PATIENCE_S,
    REPLY,
    Detector,
    Dialog,
    Engine,
    NoEcho,
    install_models,
    push_and_wait,
)
from voicerag.audio import SPEAKING_RATE
from voicerag.audio.resampling import silence
from voicerag.budget import Budget, Cancelled, Job
from voicerag.inference.model_queue import ModelQueue, running
from voicerag.live import pipeline as pipeline_module
from voicerag.live.events import ReplyEnded
from voicerag.live.options import Hooks, Mode
from voicerag.speech.synthesis import Voice
from voicerag.transports.base import Transport
from voicerag.transports.file import INPUT_STEP_SAMPLES, OUTPUT_STEP_SAMPLES


class ScriptedTransport(Transport):
    """Moves the next step only when the listening thread has taken the last."""

    mode = Mode(room=False)

    def __init__(self):
        self.steps, self.ended, self.output = [], [], []
        self.hooks = Hooks(on_event=self._on_event)

    def pump(self):
        step = self.steps.pop(0) if self.steps else silence(INPUT_STEP_SAMPLES)
        push_and_wait(self.pipeline, step)
        self.output.append(self.pipeline.pull_audio(OUTPUT_STEP_SAMPLES))
        return True

    def say(self, speech):
        self.steps += list(speech.reshape(-1, INPUT_STEP_SAMPLES))
        self.pump_until(lambda: not self.steps)

    def pump_until(self, condition):
        for _ in range(100_000):
            if condition():
                return
            self.pump()
        pytest.fail("It never happened.")

    def wait(self, steps):
        for _ in range(steps):
            self.pump()

    def has_sounded(self):
        return any(block.any() for block in self.output)

    def _on_event(self, event):
        if isinstance(event, ReplyEnded):
            self.ended.append(event)


def test_a_slow_disk_holds_up_the_reply_but_not_listening(monkeypatch):
    recogniser, _ = install_models(monkeypatch)
    engine, caller, writes, disk_free = Engine(), ScriptedTransport(), [], threading.Event()

    def slow(name, write):
        def wrapped(*arguments, **keywords):
            writes.append((name, threading.current_thread().name))
            assert disk_free.wait(PATIENCE_S)
            return write(*arguments, **keywords)

        return wrapped

    monkeypatch.setattr(Dialog, "commit", slow("commit", Dialog.commit))
    monkeypatch.setattr(Dialog, "finish", slow("finish", Dialog.finish))
    engine.journal = SimpleNamespace(store_audio=slow("audio", lambda *_: None))
    with caller.connect(engine, caller.hooks):
        caller.say(recogniser.speech("When do you open?"))
        caller.pump_until(lambda: writes)
        caller.wait(50)
        caller.say(recogniser.speech("Where can I park?"))
        caller.wait(50)
        assert len(recogniser.streams) == 2
        assert not caller.has_sounded() and len(engine.prepared) == 1
        disk_free.set()
        caller.pump_until(lambda: len(caller.ended) == 2)
    assert [event.turn.heard for event in caller.ended] == engine.committed
    assert writes == [(name, "voicerag-storage_0") for name in ("commit", "audio", "finish")] * 2


def test_listening_resumes_after_output_alone_has_filled_the_inbox(monkeypatch):
    install_models(monkeypatch)
    monkeypatch.setattr(pipeline_module, "MAX_BACKLOG_BLOCKS", 1)
    drained = threading.Event()
    monkeypatch.setattr(NoEcho, "played", lambda *_: drained.set())
    with pipeline_module.Pipeline(Engine(), Mode()) as pipeline:
        pipeline.pull_audio(OUTPUT_STEP_SAMPLES)
        pipeline.push_audio(silence(INPUT_STEP_SAMPLES))
        assert drained.wait(PATIENCE_S) and pipeline.dropped_blocks == 1


def test_a_reply_that_is_running_out_is_made_before_another_callers_turn(monkeypatch):
    install_models(monkeypatch)
    engine, caller = Engine(), ScriptedTransport()
    making, may_finish = threading.Event(), threading.Event()

    def synthesise(text, *_):
        if text == "Two.":
            making.set()
            assert may_finish.wait(PATIENCE_S)
        return np.full(SPEAKING_RATE, 0.02, np.float32)

    engine.models.voice = Voice(synthesise)
    with caller.connect(engine, caller.hooks) as pipeline:
        pipeline.say("One. Two.")
        assert making.wait(PATIENCE_S)
        try:
            # Only a call that has to wait is asked whether to stop.
            with pytest.raises(Cancelled), ModelQueue("judge").slot(Budget(), lambda: True):
                pass
        finally:
            may_finish.set()


def test_a_clause_that_can_wait_for_another_callers_turn_is_still_played(monkeypatch):
    install_models(monkeypatch)
    engine, caller, left_s = Engine(), ScriptedTransport(), []

    def synthesise(text, *_):
        if text == "Two.":
            left_s.append(caller.pipeline.player.ready_samples / SPEAKING_RATE)
        return np.full(5 * SPEAKING_RATE, 0.02, np.float32)

    engine.models.voice = Voice(synthesise)
    with caller.connect(engine, caller.hooks) as pipeline, running(Job()):
        pipeline.say("One. Two.")
        caller.pump_until(caller.has_sounded)
        reply = pipeline.player.current
        caller.pump_until(lambda: reply.complete)
    assert len(reply.clauses) == 2 and left_s[0] < 3


def test_callers_on_one_engine_share_the_voice_cache_and_nothing_else(monkeypatch):
    recogniser, _ = install_models(monkeypatch)
    engine, callers = Engine(), [ScriptedTransport() for _ in range(3)]
    voice = Voice(lambda *_: np.full(40 * OUTPUT_STEP_SAMPLES, 0.02, np.float32))
    engine.models.voice = voice
    threads_by_detector = {}
    probability = Detector.probability

    def tracked(detector, frame):
        threads_by_detector.setdefault(detector, set()).add(threading.current_thread())
        return probability(detector, frame)

    monkeypatch.setattr(Detector, "probability", tracked)
    questions = ["When do you open?", "Where can I park?", "What does it cost?"]
    speeches, stop = [*map(recogniser.speech, questions)], recogniser.speech("stop")
    together = threading.Barrier(len(callers), timeout=PATIENCE_S)

    def call(caller, speech):
        caller.say(speech[: len(speech) // 2])
        together.wait()
        caller.say(speech[len(speech) // 2 :])
        caller.pump_until(lambda: caller.output[-1].any())
        together.wait()
        if caller is callers[0]:
            caller.say(stop)
            caller.pump_until(lambda: len(caller.ended) == 2)
        together.wait()
        caller.pump_until(lambda: caller.ended)

    with ExitStack() as stack, ThreadPoolExecutor(len(callers)) as pool:
        for caller in callers:
            stack.enter_context(caller.connect(engine, caller.hooks))
        list(pool.map(call, callers, speeches))

    turns = [caller.ended[0].turn for caller in callers]
    assert [turn.heard for turn in turns] == questions
    assert [turn.interrupted for turn in turns] == [True, False, False]
    assert len({turn.conversation for turn in turns}) == len(callers)
    assert {len(threads) for threads in threads_by_detector.values()} == {1}
    # The first caller's fade-out must not reach the cached clause that the others play.
    whole = np.concatenate(list(voice.clauses(REPLY)))
    assert np.ptp(whole[whole != 0]) == 0
    for caller in callers[1:]:
        played = np.concatenate(caller.output)
        assert [event.played_text for event in caller.ended] == [REPLY]
        assert np.array_equal(played[played != 0], whole[whole != 0])
