"""Pipecat's own pipeline, turn detection, Whisper service and Piper service.

It has no service for a GGUF file, so one processor retrieves three paragraphs and streams the
LLM's words. As in Pipecat's examples nothing is checked, and speech starts at the first sentence.
"""

# Pipecat is not in the project's environment, so its types are unknown here.
# mypy: disable-error-code="import-not-found, misc"

import asyncio
import queue
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from loguru import logger
from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.frames import frames
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineParams, PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import (
    LLMContextAggregatorPair,
    LLMUserAggregatorParams,
)
from pipecat.processors.frame_processor import FrameDirection, FrameProcessor
from pipecat.services.piper.tts import PiperTTSService
from pipecat.services.whisper.stt import WhisperSTTService
from pipecat.transports.base_input import BaseInputTransport
from pipecat.transports.base_output import BaseOutputTransport
from pipecat.transports.base_transport import TransportParams
from pipecat.workers.runner import WorkerRunner

from scripts.benchmarks.latency.caller import Reply, Sound
from scripts.benchmarks.latency.plain_rag import PlainRag, whisper_folder
from voicerag.audio import HEARING_RATE, SPEAKING_RATE, Samples
from voicerag.models.store import model_path
from voicerag.settings import Settings
from voicerag.speech.pcm import from_pcm, to_pcm

_START_WITHIN_S = 120


class Microphone(BaseInputTransport):
    async def start(self, frame: frames.StartFrame) -> None:
        await super().start(frame)
        await self.set_transport_ready(frame)


class Speaker(BaseOutputTransport):
    """Takes audio as fast as it comes, and hands over each reply when it is whole."""

    def __init__(self, params: TransportParams, answerer: "Answerer") -> None:
        super().__init__(params)
        self._answerer = answerer
        self.replies: queue.SimpleQueue[Reply] = queue.SimpleQueue()
        self.started = threading.Event()

    async def start(self, frame: frames.StartFrame) -> None:
        await super().start(frame)
        await self.set_transport_ready(frame)
        self.started.set()

    async def write_audio_frame(self, frame: frames.OutputAudioRawFrame) -> bool:
        self._answerer.reply.sounds.append(Sound(from_pcm(np.frombuffer(frame.audio, np.int16))))
        return True

    async def push_frame(
        self, frame: frames.Frame, direction: FrameDirection = FrameDirection.DOWNSTREAM
    ) -> None:
        if isinstance(frame, frames.LLMFullResponseEndFrame):
            self.replies.put(self._answerer.reply)
        await super().push_frame(frame, direction)


class Stopwatch(FrameProcessor):
    """Notes when each kind of frame last passed."""

    def __init__(self, passed_s: dict[type, float]) -> None:
        super().__init__()
        self._passed_s = passed_s

    async def process_frame(self, frame: frames.Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        self._passed_s[type(frame)] = time.perf_counter()
        await self.push_frame(frame, direction)


class Answerer(FrameProcessor):
    def __init__(self, rag: PlainRag) -> None:
        super().__init__()
        self._rag = rag
        # One thread, so that an interrupted answer and the next never share the LLM.
        self._thread = ThreadPoolExecutor(1)
        self.reply = Reply()
        self.began_s = 0.0

    async def process_frame(self, frame: frames.Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        if not isinstance(frame, frames.LLMContextFrame):
            await self.push_frame(frame, direction)
            return
        # A question with a pause in it may come as several messages.
        said = [
            message["content"]
            for message in frame.context.get_messages()
            if message["role"] == "user"
        ]
        self.reply = reply = Reply(heard=" ".join(said))
        in_thread = partial(asyncio.get_running_loop().run_in_executor, self._thread)
        started_s = time.perf_counter()
        passages = await in_thread(self._rag.retrieve, reply.heard)
        self.began_s = time.perf_counter()
        reply.stages_ms["retrieve"] = (self.began_s - started_s) * 1000
        # It cites nothing, so it is credited with every document it was shown.
        reply.sources = tuple(passage.source for passage in passages)
        await self.push_frame(frames.LLMFullResponseStartFrame())
        words = self._rag.stream_answer(reply.heard, passages)
        while (word := await in_thread(next, words, None)) is not None:
            reply.text += word
            await self.push_frame(frames.LLMTextFrame(word))
        await self.push_frame(frames.LLMFullResponseEndFrame())


class PipecatSystem:
    def __init__(self, kb: Path, settings: Settings) -> None:
        logger.remove()
        logger.add(sys.stderr, level="WARNING")
        self._passed_s: dict[type, float] = {}
        self._context = LLMContext()
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        asyncio.run_coroutine_threadsafe(self._build(kb, settings), self._loop).result()
        self._running = asyncio.run_coroutine_threadsafe(self._runner.run(), self._loop)
        if not self._speaker.started.wait(_START_WITHIN_S):
            raise TimeoutError("Pipecat's pipeline did not start.")

    async def _build(self, kb: Path, settings: Settings) -> None:
        whisper = WhisperSTTService(
            device="cpu",
            compute_type="int8",
            settings=WhisperSTTService.Settings(model=str(whisper_folder(settings))),
        )
        voice = model_path("voice", settings.models)
        piper = PiperTTSService(
            download_dir=voice.parent, settings=PiperTTSService.Settings(voice=voice.stem)
        )
        caller, assistant = LLMContextAggregatorPair(
            self._context, user_params=LLMUserAggregatorParams(vad_analyzer=SileroVADAnalyzer())
        )
        params = TransportParams(audio_in_enabled=True, audio_out_enabled=True)
        self._answerer = answerer = Answerer(PlainRag(kb, settings))
        self._microphone = Microphone(params)
        self._speaker = Speaker(params, answerer)
        hearing = [self._microphone, whisper, Stopwatch(self._passed_s), caller]
        speaking = [answerer, piper, Stopwatch(self._passed_s)]
        stages = [*hearing, *speaking, self._speaker, assistant]
        rates = PipelineParams(
            audio_in_sample_rate=HEARING_RATE, audio_out_sample_rate=SPEAKING_RATE
        )
        self._runner = WorkerRunner(handle_sigint=False)
        await self._runner.add_workers(PipelineWorker(Pipeline(stages), params=rates))

    def hear(self, block: Samples) -> None:
        frame = frames.InputAudioRawFrame(to_pcm(block).tobytes(), HEARING_RATE, num_channels=1)
        asyncio.run_coroutine_threadsafe(self._microphone.push_audio_frame(frame), self._loop)

    def take_reply(self) -> Reply | None:
        if self._speaker.replies.empty():
            return None
        reply = self._speaker.replies.get()
        self._loop.call_soon_threadsafe(self._context.set_messages, [])
        at_s = self._passed_s
        if reply.sounds:
            spans_s = {
                "recognition": at_s[frames.TranscriptionFrame]
                - at_s[frames.VADUserStoppedSpeakingFrame],
                "phrase": at_s[frames.TTSStartedFrame] - self._answerer.began_s,
                "synthesis": reply.sounds[0].ready_s - at_s[frames.TTSStartedFrame],
            }
            reply.stages_ms |= {stage: max(0, span_s) * 1000 for stage, span_s in spans_s.items()}
        return reply

    def close(self) -> None:
        asyncio.run_coroutine_threadsafe(self._runner.cancel(), self._loop).result()
        self._running.result()
