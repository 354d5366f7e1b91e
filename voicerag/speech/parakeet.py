"""Parakeet, which hears as the audio arrives, so that only the last second is left at the end."""

import math
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from voicerag.audio import HEARING_RATE, Samples
from voicerag.budget import Budget, Priority
from voicerag.inference.model_queue import ModelQueue, is_outranked
from voicerag.speech.activity import Silero
from voicerag.speech.buffered_stream import BufferedStream
from voicerag.speech.conformer import Conformer, Encoded
from voicerag.speech.transcript import Bias, Transcript, no_bias
from voicerag.speech.transducer import Hypothesis, Transducer
from voicerag.speech.word_model import is_foreign
from voicerag.text.words import content_stems, words

# A frame of 80 ms is kept once this many follow it, in a clip long enough to give the levels.
_FRAMES_AHEAD = 10
_SETTLES_FROM_SAMPLES = HEARING_RATE * 18 // 10
_SHORTEST_SAMPLES = HEARING_RATE // 10
# Frames that were kept never heard what followed them, which costs words only in unclear speech.
_CLEAR = 0.6
_LONG_FRAMES = 75
_MOST_WORDLESS_FRAMES = 14
_DOUBLED = re.compile(r"\b(\S+(?: \S+){0,2}) \1\b")
# The model scales each band to its own range. In a band that a telephone or a noise gate left
# empty, that magnifies next to nothing, and words are lost or added. Hiss 30 dB down fills it.
_HISS = 0.03
# The model is prone to write nothing for speech that stops short, though the detector heard some.
_NOTHING = -4
# What it cannot make out, such as the remains of an echo, it writes as a doubtful "Okay".
_MURMUR, _MURMUR_WORDS = 0.15, 2


@dataclass(frozen=True)
class _Settled:
    """What need not be worked out again for a clip that begins with `samples`."""

    samples: Samples
    encoded: Encoded
    beam: Sequence[Hypothesis]


class Parakeet:
    def __init__(self, folder: Path, threads: int, silero: Silero) -> None:
        self._encoder = Conformer(folder / "encoder.onnx", threads)
        self._decoder = Transducer(folder)
        self._silero = silero
        self._start = _Settled(
            np.zeros(0, np.float32), self._encoder.nothing, [self._decoder.start]
        )
        self._queue = ModelQueue("recogniser", slots=2)
        self._background = ThreadPoolExecutor(1, "partials")

    def stream(
        self, *, partials: bool = True, prompt: str = "", bias: Bias = no_bias
    ) -> BufferedStream:
        settled = self._start

        def guess(samples: Samples, budget: Budget) -> Transcript:
            nonlocal settled
            known = self._start_of(samples, settled)
            encoded, beam = self._read(samples, known, bias, budget)
            # Frames after the last word may be of speech that this pass made nothing of.
            count = min(len(encoded) - _FRAMES_AHEAD, beam[0].worded_until)
            if len(samples) >= _SETTLES_FROM_SAMPLES and count > len(known.encoded):
                kept = encoded.first(count)
                so_far = self._decoder.search(known.beam, kept.frames, bias)
                if _is_clear(_transcript(so_far, bias), len(encoded)):
                    settled = _Settled(samples, kept, so_far)
            return _transcript(beam, bias)

        def transcribe(samples: Samples, budget: Budget) -> Transcript:
            # Noise may come out as "Yeah", and surely.
            if len(samples) < _SHORTEST_SAMPLES or not self._silero.holds_speech(samples):
                return Transcript()
            # What has no bias may be a code or a number, in which every word counts.
            if bias is not no_bias and (known := self._start_of(samples, settled)).encoded:
                encoded, beam = self._read(samples, known, bias, budget)
                if _is_sound(heard := _transcript(beam, bias), beam[0], len(encoded)):
                    return heard
            return _transcript(self._read(samples, self._start, bias, budget)[1], bias)

        return BufferedStream(transcribe, guess, self._background if partials else None)

    def _start_of(self, samples: Samples, settled: _Settled) -> _Settled:
        """Long speech is cut into clips, and what is known of one is no use for the next."""
        is_same_clip = np.array_equal(samples[: len(settled.samples)], settled.samples)
        return settled if is_same_clip else self._start

    def _read(
        self, samples: Samples, known: _Settled, bias: Bias, budget: Budget
    ) -> tuple[Encoded, list[Hypothesis]]:
        with self._queue.slot(budget):
            encoded = self._encoder.encode(_with_hiss(samples), known.encoded, _should_stop(budget))
            budget.raise_if_cancelled()
            return encoded, self._decoder.search(known.beam, encoded.frames, bias)


def _is_sound(heard: Transcript, best: Hypothesis, frames: int) -> bool:
    """Where two passes meet, words may come twice or the rest be lost."""
    is_doubled = _DOUBLED.search(" ".join(words(heard.text)))
    is_whole = frames - best.worded_until <= _MOST_WORDLESS_FRAMES
    return is_whole and not is_doubled and _is_clear(heard, frames)


def _is_clear(heard: Transcript, frames: int) -> bool:
    """A long turn has words to spare, and would take a second to read again."""
    return bool(heard.text) and (heard.confidence >= _CLEAR or frames >= _LONG_FRAMES)


def _with_hiss(samples: Samples) -> Samples:
    hiss = np.random.default_rng(0).standard_normal(len(samples), np.float32)
    return samples + hiss * np.float32(_HISS * samples.std())


def _should_stop(budget: Budget) -> Callable[[], bool]:
    """Work ahead for one caller gives up its cores, in mid-pass, to another's turn."""
    is_ahead = budget.job.priority is Priority.BACKGROUND
    return lambda: budget.cancelled() or (is_ahead and is_outranked(budget.job))


def _transcript(beam: Sequence[Hypothesis], bias: Bias) -> Transcript:
    """Doubt counts only where the guesses differ in a word that carries meaning."""
    ended = [
        replace(each, bias=bias(f"{each.spoken} ") if each.text else _NOTHING) for each in beam
    ]
    ended.sort(key=lambda each: -each.score)
    best, guesses = ended[0], [_guess(each) for each in ended if words(each.text)]
    if not words(best.text):
        return Transcript()
    meaning = set(content_stems(best.text))
    alike = [each for each in ended if set(content_stems(each.text)) == meaning]
    share = sum(math.exp(each.score - best.score) for each in alike)
    share /= sum(math.exp(each.score - best.score) for each in ended)
    pooled = _guess(replace(best, acoustic=np.logaddexp.reduce([each.acoustic for each in alike])))
    confidence = share * pooled.confidence
    # A name, which has no bias, may be as doubtful, but it is read back.
    if confidence < _MURMUR and len(words(best.text)) <= _MURMUR_WORDS and bias is not no_bias:
        return Transcript()
    return Transcript(pooled.text, confidence, hear_again=lambda prompt, budget: guesses)


def _guess(hypothesis: Hypothesis) -> Transcript:
    """The model knows other languages too, which are taken for speech that was not made out."""
    text = hypothesis.text.strip().lstrip("¿¡")
    confidence = 0 if is_foreign(text) else math.exp(hypothesis.acoustic / len(words(text)))
    return Transcript(text[:1].upper() + text[1:], min(confidence, 1), hypothesis.score)
