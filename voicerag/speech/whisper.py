"""Whisper on CTranslate2, with a window only a little longer than the speech."""

import json
import math
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
from tokenizers import Tokenizer

from voicerag.audio import HEARING_RATE, Samples
from voicerag.budget import Budget
from voicerag.errors import VoiceragError
from voicerag.inference.model_queue import ModelQueue
from voicerag.inference.runtimes import encodable, with_idle_threads
from voicerag.speech.activity import Silero
from voicerag.speech.buffered_stream import BufferedStream
from voicerag.speech.hallucinations import (
    Segment,
    spoken_words,
    within_audio,
    without_echo,
    without_loop,
)
from voicerag.speech.log_mel import FRAMES_PER_S, log_mel, mel_filters
from voicerag.speech.transcript import Bias, Transcript, no_bias
from voicerag.text.words import words

FULL_WINDOW_S = 30
# The shortest window and the padding, in seconds.
_TIGHT, _WIDE = (4, 1.5), (6, 2.5)
# In a tight window, Whisper may write a lone word twice.
_LONE_WORD_S = 1.5
_TIMESTAMP_S = 0.02
# Faster than anyone speaks, even in digits, so only a loop reaches the limit.
_MOST_TOKENS_A_SECOND = 8
_SPARE_TOKENS = 10
_SILENT_PEAK = 0.001
_PEAK = 0.5
# Whisper's authors' test for silence; between it and the doubtful levels, the detector decides.
_SURE_NO_SPEECH = 0.6
_POOR_LOG_PROBABILITY = -1
_DOUBTFUL_NO_SPEECH = 0.2
_DOUBTFUL_LOG_PROBABILITY = -0.7
_PHRASE_S = 0.6
_BEAM = 6
_PROMPT_LASTS_S = 5
_MOST_PROMPT_TOKENS = 160


@dataclass(frozen=True)
class _Reading:
    text: str = ""
    ran_on: bool = False
    doubtful: bool = False
    confidence: float = 1


class Whisper:
    """`second` is the model that hears a clip again; without one, this does."""

    def __init__(
        self, folder: Path, threads: int, silero: Silero, second: "Whisper | None" = None
    ) -> None:
        self._silero, self._second = silero, second or self
        self._folder = folder
        try:
            # Two workers share the weights, so two callers are heard at once.
            self._model = ctranslate2.models.Whisper(
                str(folder), compute_type="int8", inter_threads=2, intra_threads=threads
            )
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._filters = mel_filters(self._model.n_mels)
            generation = json.loads((folder / "generation_config.json").read_bytes())
            self._no_timestamps: int = generation["no_timestamps_token_id"]
        except Exception as error:  # The tokenizers library raises nothing narrower.
            raise VoiceragError(
                f"The Whisper model in {folder} cannot be loaded ({error!r}). "
                "Set models.recogniser to a model's name, such as whisper-base."
            ) from error
        # A prompt may hold a document's words, which must never be read as special tokens.
        self._tokenizer.encode_special_tokens = True
        task = ["<|en|>", "<|transcribe|>"] if generation.get("is_multilingual") else []
        added = self._tokenizer.get_added_tokens_decoder()
        special = {token.content: number for number, token in added.items()}
        self._start = [special[token] for token in ("<|startoftranscript|>", *task)]
        self._earlier_text = special["<|startofprev|>"]
        self._first_timestamp = self._no_timestamps + 1
        self._queue = ModelQueue("recogniser", slots=2)
        self._background = ThreadPoolExecutor(1, "partials")

    def stream(
        self, *, partials: bool = True, prompt: str = "", bias: Bias = no_bias
    ) -> BufferedStream:
        transcribe = partial(self._queued, prompt=prompt)
        if not partials:
            return BufferedStream(transcribe, transcribe, None)
        guess = partial(self._idle_copy._queued, prompt=prompt)
        return BufferedStream(transcribe, guess, self._background)

    def guesses(self, samples: Samples, prompt: str, budget: Budget) -> list[Transcript]:
        """The distinct texts that a beam search finds in a clip of speech, likeliest first."""
        with self._queue.slot(budget):
            encoded = self._encode(samples, _window_s(samples, careful=True))
            budget.raise_if_cancelled()
            # With timestamps, the beam would fill with one text at different times.
            start = [*self._prompted(prompt, timed=False), self._no_timestamps]
            options = {"beam_size": _BEAM, "num_hypotheses": _BEAM, "length_penalty": 0}
            result = self._generate(encoded, start, _most_tokens(samples), **options)
        found: dict[tuple[str, ...], Transcript] = {}
        for tokens, score in zip(result.sequences_ids, result.scores, strict=True):
            written = self._tokenizer.decode([t for t in tokens if t < self._first_timestamp])
            text = spoken_words(without_echo(written))
            if text and len(tokens) < _most_tokens(samples):
                guess = Transcript(text, math.exp(score / len(tokens)), score)
                found.setdefault(tuple(words(text)), guess)
        return list(found.values())

    @cached_property
    def _idle_copy(self) -> "Whisper":
        """A pass cannot be stopped, so partials get a model that yields its core to any other."""
        return with_idle_threads(partial(Whisper, self._folder, 1, self._silero, self._second))

    def _queued(self, samples: Samples, budget: Budget, prompt: str) -> Transcript:
        with self._queue.slot(budget):
            return self._transcribe(samples, budget.cancelled, prompt)

    def _transcribe(
        self, samples: Samples, unwanted: Callable[[], bool], prompt: str
    ) -> Transcript:
        peak = float(np.abs(samples).max(initial=0))
        if not peak > _SILENT_PEAK:
            return Transcript()
        samples = samples * np.float32(_PEAK / peak)
        # Given a prompt and no speech, Whisper goes on with the prompt, and may be sure of it.
        has_speech, window_s = self._silero.holds_speech(samples), _window_s(samples)
        reading = self._read(samples, window_s, unwanted, prompt if has_speech else "")
        # Whisper's own doubt cannot tell a short word from a noise, but the detector can.
        if reading.doubtful and not has_speech:
            return Transcript()
        # With a prompt, Whisper now and then writes nothing for plain speech. Without one it
        # writes "Thank you." for noise, so it takes more than a moment's speech to try again.
        is_lost = prompt and not reading.text and self._silero.holds_speech(samples, _PHRASE_S)
        if (reading.ran_on or is_lost) and not unwanted():
            reading = self._read(samples, min(2 * window_s, FULL_WINDOW_S), unwanted)
        text = without_echo(without_loop(reading.text) if reading.ran_on else reading.text)
        heard = Transcript(spoken_words(text), reading.confidence)
        if not has_speech:
            return heard
        return replace(heard, hear_again=partial(self._second.guesses, samples))

    def _read(
        self, samples: Samples, window_s: float, unwanted: Callable[[], bool], prompt: str = ""
    ) -> _Reading:
        duration_s = len(samples) / HEARING_RATE
        encoded = self._encode(samples, window_s)
        if unwanted():
            return _Reading()
        # Timestamps stay on: without them a short window often sends the model into a loop.
        start = self._prompted(prompt, timed=True)
        options = {"beam_size": 1, "return_no_speech_prob": True, "return_logits_vocab": True}
        result = self._generate(encoded, start, _most_tokens(samples), **options)
        [log_probability] = result.scores
        if result.no_speech_prob > _SURE_NO_SPEECH and log_probability < _POOR_LOG_PROBABILITY:
            return _Reading()
        segments = within_audio(list(self._segments(result.sequences_ids[0])), duration_s)
        text = "".join(segment.text for segment in segments).strip()
        ran_on = any(segment.end_s is None for segment in segments)
        unsure = (
            result.no_speech_prob > _DOUBTFUL_NO_SPEECH
            or log_probability < _DOUBTFUL_LOG_PROBABILITY
        )
        return _Reading(text, ran_on, ran_on or unsure, self._least_probability(result))

    def _encode(self, samples: Samples, window_s: float) -> Any:
        mel = log_mel(samples, self._filters, 2 * round(window_s * FRAMES_PER_S / 2))
        return self._model.encode(ctranslate2.StorageView.from_array(mel[None]))

    def _prompted(self, prompt: str, *, timed: bool) -> list[int]:
        if not prompt:
            return self._start
        encoded = self._tokenizer.encode(f" {encodable(prompt)}", add_special_tokens=False)
        tokens = encoded.ids[-_MOST_PROMPT_TOKENS:]
        if timed:
            # After a prompt without timestamps, Whisper leaves them out too, and loops.
            end = self._first_timestamp + round(_PROMPT_LASTS_S / _TIMESTAMP_S)
            tokens = [self._first_timestamp, *tokens, end]
        return [self._earlier_text, *tokens, *self._start]

    def _least_probability(self, result: Any) -> float:
        """Of the tokens in words. Whisper's own score is swayed by timestamps and punctuation."""
        least = 1.0
        for token, step in zip(result.sequences_ids[0], result.logits[0], strict=False):
            if token < self._first_timestamp and words(self._tokenizer.decode([token])):
                logits = np.asarray(step)
                least = min(least, 1 / float(np.exp(logits - logits.max()).sum()))
        return least

    def _generate(self, encoded: Any, start: list[int], most_tokens: int, **options: Any) -> Any:
        # CTranslate2 writes at most half of this length, and no more than the prompt leaves.
        length = most_tokens + max(most_tokens, len(start) - 1)
        [result] = self._model.generate(
            encoded, [start], max_length=length, return_scores=True, **options
        )
        return result

    def _segments(self, tokens: list[int]) -> Iterator[Segment]:
        start_s = 0.0
        text: list[int] = []
        for token in tokens:
            if token < self._first_timestamp:
                text.append(token)
                continue
            time_s = (token - self._first_timestamp) * _TIMESTAMP_S
            if text:
                yield Segment(self._tokenizer.decode(text), start_s, time_s)
            start_s, text = time_s, []
        if text:
            yield Segment(self._tokenizer.decode(text), start_s, None)


def _window_s(samples: Samples, *, careful: bool = False) -> float:
    duration_s = len(samples) / HEARING_RATE
    least_s, padding_s = _WIDE if careful or duration_s < _LONE_WORD_S else _TIGHT
    return max(least_s, duration_s + padding_s)


def _most_tokens(samples: Samples) -> int:
    return _SPARE_TOKENS + round(_MOST_TOKENS_A_SECOND * len(samples) / HEARING_RATE)
