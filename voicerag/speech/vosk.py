"""Vosk, which decodes audio as it arrives."""

import json
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import cached_property
from pathlib import Path

import vosk

from voicerag.audio import HEARING_RATE, Samples
from voicerag.budget import Budget
from voicerag.errors import VoiceragError
from voicerag.inference.model_queue import ModelQueue
from voicerag.speech.background import log_failure
from voicerag.speech.pcm import to_pcm
from voicerag.speech.transcript import Bias, Transcript, no_bias


class Vosk:
    def __init__(self, folder: Path) -> None:
        vosk.SetLogLevel(-1)
        try:
            self._model = vosk.Model(str(folder))
        except Exception as error:  # Vosk raises nothing narrower.
            raise VoiceragError(
                f"The Vosk model in {folder} cannot be loaded. Unpack it again, whole."
            ) from error
        self._worker = ThreadPoolExecutor(1, "vosk")
        self._queue = ModelQueue("recogniser")

    def stream(
        self, *, partials: bool = True, prompt: str = "", bias: Bias = no_bias
    ) -> "VoskStream":
        return VoskStream(self._model, self._worker, self._queue, partials)


class VoskStream:
    """Only `worker`, a single thread, touches the decoder, so it sees the audio in order."""

    def __init__(
        self, model: vosk.Model, worker: Executor, queue: ModelQueue, partials: bool
    ) -> None:
        self._model = model
        self._worker, self._queue = worker, queue
        self._partials = partials
        self._closed = False
        self._settled = ""
        self._partial = ""

    def feed(self, samples: Samples) -> None:
        self._worker.submit(self._decode, to_pcm(samples).tobytes()).add_done_callback(log_failure)

    def partial(self) -> str:
        return self._partial

    def transcript(self, budget: Budget | None = None) -> Transcript:
        with self._queue.slot(budget):
            return Transcript(self._worker.submit(self._finish).result())

    def close(self) -> None:
        self._closed = True

    @cached_property
    def _decoder(self) -> vosk.KaldiRecognizer:
        return vosk.KaldiRecognizer(self._model, HEARING_RATE)

    def _decode(self, pcm: bytes) -> None:
        if self._closed or not pcm:
            return
        if self._decoder.AcceptWaveform(pcm):
            self._settled = self._after_settled(self._decoder.Result(), "text")
        if self._partials:
            self._partial = self._after_settled(self._decoder.PartialResult(), "partial")

    def _finish(self) -> str:
        self._partial = self._settled = self._after_settled(self._decoder.FinalResult(), "text")
        return self._settled

    def _after_settled(self, result: str, field: str) -> str:
        return f"{self._settled} {json.loads(result).get(field, '')}".strip()
