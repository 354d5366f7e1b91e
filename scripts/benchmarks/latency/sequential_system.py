"""The usual recipe: each stage starts when the one before it has finished."""

from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import numpy as np

from scripts.benchmarks.latency.caller import Reply, Sound
from scripts.benchmarks.latency.plain_rag import PlainRag, whisper_folder
from voicerag.audio import HEARING_RATE, Samples
from voicerag.audio.resampling import Framer
from voicerag.budget import Budget
from voicerag.index.passages import Passage
from voicerag.models.store import model_path
from voicerag.settings import Settings
from voicerag.speech.activity import load_detectors, load_silero
from voicerag.speech.piper import Piper
from voicerag.speech.spoken_form import spoken_form
from voicerag.speech.whisper import FULL_WINDOW_S, Whisper
from voicerag.text.quantities import find_quantities
from voicerag.text.sentences import split_sentences

_END_OF_TURN_S = 0.7
_PRE_ROLL_FRAMES = 12
_REFUSAL = "Sorry, I do not know."


class FullWindowWhisper(Whisper):
    """Whisper as it is usually run, which is several times slower."""

    def transcribe(self, samples: Samples) -> str:
        return self._read(samples, FULL_WINDOW_S, lambda: False).text


class SequentialSystem:
    def __init__(self, kb: Path, settings: Settings) -> None:
        models = settings.models
        self._speech_settings = settings.speech
        self._detector = load_detectors(models)()
        self._whisper = FullWindowWhisper(
            whisper_folder(settings), models.threads, load_silero(models)
        )
        self._piper = Piper(model_path("voice", models), models.threads)
        self._rag = PlainRag(kb, settings)
        self._framer = Framer(self._detector.frame_samples)
        self._worker = ThreadPoolExecutor(1)
        self._frames: list[Samples] = []
        self._silence_s: float | None = None
        self._reply: Future[Reply] | None = None

    def hear(self, block: Samples) -> None:
        if self._reply:
            return
        for frame in self._framer.frames(block):
            self._frames.append(frame)
            if self._detector.probability(frame) >= 0.5:
                self._silence_s = 0
            elif self._silence_s is None:
                del self._frames[:-_PRE_ROLL_FRAMES]
            else:
                self._silence_s += len(frame) / HEARING_RATE
        if (self._silence_s or 0) >= _END_OF_TURN_S:
            self._reply = self._worker.submit(self._answer, np.concatenate(self._frames))
            self._frames, self._silence_s = [], None

    def take_reply(self) -> Reply | None:
        if not (self._reply and self._reply.done()):
            return None
        reply, self._reply = self._reply.result(), None
        return reply

    def close(self) -> None:
        self._worker.shutdown()

    def _answer(self, audio: Samples) -> Reply:
        clock = Budget()
        reply = Reply(text=_REFUSAL, stages_ms=clock.timings_ms)
        with clock.stage("recognition"):
            reply.heard = self._whisper.transcribe(audio)
        with clock.stage("retrieve"):
            passages = self._rag.retrieve(reply.heard)
        if passages:
            with clock.stage("phrase"):
                reply.text, source = self._checked_answer(reply.heard, passages)
            reply.sources = (source,)
        # Playback starts after the first sentence, as with Piper's own command.
        first, *rest = split_sentences(reply.text)
        with clock.stage("synthesis"):
            reply.sounds.append(self._say(first))
        reply.sounds += map(self._say, rest)
        return reply

    def _checked_answer(self, question: str, passages: list[Passage]) -> tuple[str, str]:
        """An answer with a number that its source lacks gives way to the nearest paragraph."""
        answer, source = self._rag.cited_answer(question, passages) or ("", "")
        cited = " ".join(passage.text for passage in passages if passage.source == source)
        stated = find_quantities(cited)
        if answer.strip() and all(
            any(map(said.stated_by, stated)) for said in find_quantities(answer)
        ):
            return answer, source
        return passages[0].text, passages[0].source

    def _say(self, sentence: str) -> Sound:
        return Sound(self._piper.synthesise(spoken_form(sentence, self._speech_settings)))
