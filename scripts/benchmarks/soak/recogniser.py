"""Any recogniser, replaying what it made of the same speech before."""

from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from scripts.benchmarks.replaying import Replayer
from voicerag.audio import Samples
from voicerag.budget import Budget
from voicerag.speech.recognition import Recogniser, Stream
from voicerag.speech.transcript import Transcript

_LOUD = 0.05
_TELLING_SAMPLES = 200
_LENGTH_STEP_SAMPLES = 2000


class ReplayingRecogniser:
    """One utterance in the replayer's `real_every` gets the real stream, partials and all."""

    def __init__(self, real: Recogniser, replayer: Replayer) -> None:
        self.real, self.replayer = real, replayer
        self.longest: dict[bytes, tuple[int, str]] = {}
        """By an utterance's opening: the most loud samples that were read, and their text."""

    def stream(self, *, partials: bool = True, **options: Any) -> Stream:
        if self.replayer.is_due("utterances"):
            self.replayer.note("utterances", "real")
            return self.real.stream(partials=partials, **options)
        return _ReplayingStream(self, options)


class _ReplayingStream:
    """Speech is known by its loud samples, whatever silence is around them."""

    def __init__(self, owner: ReplayingRecogniser, options: dict[str, Any]) -> None:
        self._owner, self._options = owner, options
        self._blocks: list[Samples] = []
        self._opening = b""
        self._loud_samples = 0
        self._has_guessed = False

    def feed(self, samples: Samples) -> None:
        self._blocks.append(samples)
        loud = samples[np.abs(samples) > _LOUD]
        self._opening += (loud[: _TELLING_SAMPLES - len(self._opening)] > 0).tobytes()
        self._loud_samples += len(loud)

    def partial(self) -> str:
        """The earlier transcript's first words, so that captions and anticipation have work."""
        loud_samples, text = self._owner.longest.get(self._opening, (1, ""))
        words = text.split()
        guess = " ".join(words[: len(words) * self._loud_samples // loud_samples])
        if guess and not self._has_guessed:
            self._has_guessed = True
            self._owner.replayer.note("utterances", "with_replayed_partials")
        return guess

    def transcript(self, budget: Budget | None = None) -> Transcript:
        opening, loud_samples, blocks = self._opening, self._loud_samples, self._blocks.copy()
        options = {name: each for name, each in self._options.items() if not callable(each)}
        about, call = (
            (opening, loud_samples // _LENGTH_STEP_SAMPLES, options),
            self._owner.replayer.call,
        )
        heard: Transcript = call("recogniser", about, partial(self._read, blocks), budget)
        if heard.text and loud_samples > self._owner.longest.get(opening, (0, ""))[0]:
            self._owner.longest[opening] = loud_samples, heard.text
        return replace(heard, hear_again=partial(call, "second_hearing", about, heard.hear_again))

    def close(self) -> None:
        """Nothing works in the background."""

    def _read(self, blocks: list[Samples], budget: Budget | None) -> Transcript:
        with closing(self._owner.real.stream(partials=False, **self._options)) as stream:
            for block in blocks:
                stream.feed(block)
            return stream.transcript(budget)
