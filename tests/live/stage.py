"""A pipeline on scripted models. The level of the audio says which words it holds."""

import threading
from concurrent.futures import Future
from dataclasses import dataclass, replace
from itertools import groupby
from types import SimpleNamespace

import numpy as np

from tests.fakes import FakeLanguageModel
from voicerag.audio import HEARING_RATE, SPEAKING_RATE
from voicerag.live import pipeline as pipeline_module
from voicerag.live.events import ReplyEnded, StageFailed
from voicerag.live.options import Hooks, Mode
from voicerag.live.workers import Worker
from voicerag.settings import Settings
from voicerag.settings.turns import TurnSettings
from voicerag.speech.prosody import USUAL
from voicerag.speech.transcript import Transcript
from voicerag.transports.file import INPUT_STEP_SAMPLES, OUTPUT_STEP_SAMPLES, STEP_S
from voicerag.turn import Turn

REPLY = "We open at nine on Saturday and we close at noon."
REPLY_S = 3
REPLY_LEVEL = 0.02
PATIENCE_S = 60


class Detector:
    frame_samples = INPUT_STEP_SAMPLES
    sureness = 1.0
    forced = None
    """What it says whatever it hears, if a test sets it."""

    def probability(self, frame):
        if self.forced is not None:
            return self.forced
        return self.sureness if np.abs(frame).min() > 0.05 else 0.0


class Recogniser:
    def __init__(self):
        self.texts = []
        self.streams = []

    def speech(self, text, duration_s=1.0):
        self.texts.append(text)
        return np.full(round(duration_s * HEARING_RATE), (len(self.texts) + 9) / 100, np.float32)

    def stream(self, *, partials=True, prompt="", bias=None):
        self.streams.append(Stream(self.texts, partials))
        return self.streams[-1]


class Stream:
    def __init__(self, texts, partials):
        self.texts, self.partials, self.blocks, self.closed = texts, partials, [], False
        self.levels = []

    def feed(self, samples):
        self.blocks.append(samples)
        # A block at the edge of resampled speech has a level in between, which is another text's.
        if np.ptp(samples) < 0.005:
            self.levels.append(round(float(samples.mean()) * 100))

    def partial(self):
        return self.transcript().text

    def transcript(self, budget=None):
        texts = (self.texts[level - 10] for level, _ in groupby(self.levels) if level >= 10)
        return Transcript(" ".join(texts))

    def close(self):
        self.closed = True


class Voice:
    def __init__(self):
        self.said, self.warmed, self.room = [], [], 100

    def captioned_clauses(self, spoken, prosody, budget=None):
        """A clause a second."""
        self.said.append(spoken)
        for words in np.array_split(spoken.split(), REPLY_S) if spoken else ():
            yield " ".join(words), np.full(SPEAKING_RATE, REPLY_LEVEL, np.float32)

    def warm(self, spoken):
        self.warmed.append(spoken)
        return len(self.warmed) < self.room


@dataclass(frozen=True)
class Prepared:
    turn: Turn
    ends_conversation: bool
    prosody = USUAL


class Dialog:
    prosody, needs_last_words, asks_again = USUAL, False, False
    recognition_prompt, recognition_bias = "", None
    grace_s = 0

    def __init__(self, engine):
        self.engine, self.id, self.expects_answer = engine, str(len(engine.dialogs)), False

    def is_incomplete(self, text):
        return text.endswith("code")

    def anticipate(self, text, budget):
        self.engine.anticipated.append(text)
        return self.engine.likely_replies

    def prepare(self, heard, budget, played):
        self.engine.prepared.append((heard, budget))
        if "explode" in heard:
            raise RuntimeError("boom")
        reply = "" if heard == "stop" else REPLY
        outcome = {"tool": "refused", "stop": "smalltalk", "help": "safety"}.get(heard, "answered")
        turn = Turn(heard=heard, query=heard, outcome=outcome, reply=reply, spoken=reply)
        return Prepared(replace(turn, conversation=self.id), heard == "goodbye")

    def prepare_spoken(self, heard, budget, played, rephrase):
        prepared = self.prepare(rephrase(heard.text), budget, played)
        return replace(prepared, turn=replace(prepared.turn, heard=heard.text))

    def commit(self, prepared):
        self.engine.committed.append(prepared.turn.heard)
        self.expects_answer = "book" in prepared.turn.heard
        return prepared.turn

    def close(self):
        self.engine.closed.append(self.id)

    def finish(self, turn, *, timings_ms, interrupted):
        return replace(turn, timings_ms=timings_ms, interrupted=interrupted)


class Engine:
    def __init__(self, **turns):
        self.settings = Settings(turns=TurnSettings(**turns))
        self.dialogs, self.prepared, self.committed, self.journal = [], [], [], None
        self.closed, self.anticipated, self.likely_replies = [], [], []
        self.index = index_of("We are upstairs.")

    def dialog(self, caller):
        self.dialogs.append(Dialog(self))
        return self.dialogs[-1]

    def stock_replies(self):
        return ["Hello."]

    def warm_up(self):
        pass


def index_of(*texts):
    return SimpleNamespace(facts=[SimpleNamespace(text=text) for text in texts])


class HeldWorker(Worker):
    """Runs jobs at once, or keeps them while `held`, as a slow model would."""

    def __init__(self, name, **options):
        super().__init__(name, **options)
        self.held, self.jobs = False, []

    def submit(self, job):
        self.jobs.append((job, future := Future()))
        if not self.held:
            self.release()
        return future

    def release(self):
        self.held = False
        while self.jobs:
            self.finish_next()

    def finish_next(self):
        job, future = self.jobs.pop(0)
        try:
            future.set_result(job())
        except Exception as error:
            future.set_exception(error)

    def close(self):
        self.release()


class NoEcho:
    def __init__(self, suppress_noise):
        pass

    def played(self, samples):
        pass

    def clean(self, samples):
        return samples


def install_models(monkeypatch):
    recogniser, voice = Recogniser(), Voice()
    models = SimpleNamespace(recogniser=recogniser, voice=voice, new_detector=Detector)
    models.turn_model = FakeLanguageModel()
    monkeypatch.setattr(Engine, "models", models, raising=False)
    monkeypatch.setattr(pipeline_module, "EchoControl", NoEcho)
    return recogniser, voice


def push_and_wait(pipeline, samples, push=pipeline_module.Pipeline.push_audio):
    """Returns once the listening thread has acted on the audio.

    It acts only when its inbox is empty, so a test that pushed without waiting could starve it.
    """
    polled = threading.Event()

    def poll_once():
        del pipeline._poll
        try:
            pipeline._poll()
        finally:
            polled.set()

    push(pipeline, samples)
    pipeline._post(lambda: setattr(pipeline, "_poll", poll_once))
    assert polled.wait(PATIENCE_S)


def virtual_pipeline(engine, mode, hooks):
    return pipeline_module.Pipeline(engine, replace(mode, simulated=True), hooks, HeldWorker)


class Stage:
    def __init__(self, monkeypatch, *, turns=None, captions=False, room=True, **hooks):
        self.recogniser, self.voice = install_models(monkeypatch)
        self.engine = Engine(**turns or {})
        self.events = []
        hooks = Hooks(on_event=self.events.append, **hooks)
        self.pipeline = virtual_pipeline(self.engine, Mode(captions=captions, room=room), hooks)
        self.reply_worker = self.pipeline.workers.reply

    def events_of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def turns(self):
        return [event.turn for event in self.events_of(ReplyEnded)]

    @property
    def errors(self):
        return [event.error for event in self.events_of(StageFailed)]

    def say(self, text, duration_s=1.0):
        return self._run(self.recogniser.speech(text, duration_s))

    def wait(self, duration_s):
        return self._run(np.zeros(round(duration_s / STEP_S) * INPUT_STEP_SAMPLES, np.float32))

    def _run(self, audio):
        """Returns for how many seconds the speaker sounded meanwhile."""
        return sum(map(self._step, audio.reshape(-1, INPUT_STEP_SAMPLES))) / SPEAKING_RATE

    def _step(self, samples):
        self.pipeline.push_audio(samples)
        return np.count_nonzero(self.pipeline.pull_audio(OUTPUT_STEP_SAMPLES))
