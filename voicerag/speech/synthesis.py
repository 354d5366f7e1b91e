"""Speaking a reply, clause by clause."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from voicerag.audio import SPEAKING_RATE, Samples
from voicerag.budget import Budget
from voicerag.inference.model_queue import ModelQueue
from voicerag.inference.runtimes import loaded_once, prepare_runtimes
from voicerag.models.store import model_path
from voicerag.settings.models import ModelSettings
from voicerag.speech.clause_cache import ClauseCache
from voicerag.speech.clauses import ends_sentence, ends_with_pause, split_clauses
from voicerag.speech.pcm import Pcm, from_pcm, to_pcm
from voicerag.speech.prosody import USUAL, Prosody

CACHE_BYTES = 32_000_000
_SILENCE_LEVEL = 0.004
_FADE_IN_S = 0.004
_FADE_OUT_S = 0.02
_SENTENCE_PAUSE_S = 0.25
_COMMA_PAUSE_S = 0.12


class Voice:
    """Safe to share between threads.

    `synthesise` turns text into audio at SPEAKING_RATE, lengthened by a factor. It may give up
    with Cancelled when its last argument says so.
    """

    def __init__(
        self,
        synthesise: Callable[[str, float, Callable[[], bool]], Samples],
        cache_bytes: int = CACHE_BYTES,
    ) -> None:
        self._synthesise = synthesise
        self._cache = ClauseCache(cache_bytes)
        # Two slots, so that a reply's opening does not wait for speech that is being made ahead.
        self._queue = ModelQueue("voice", slots=2)

    def clauses(self, spoken: str) -> Iterator[Samples]:
        """Audio to play back to back, made as it is asked for. It starts with sound."""
        return (audio for _, audio in self.captioned_clauses(spoken))

    def captioned_clauses(
        self, spoken: str, prosody: Prosody = USUAL, budget: Budget | None = None
    ) -> Iterator[tuple[str, Samples]]:
        pause_s = 0.0
        for clause in split_clauses(spoken):
            key = clause, prosody.length_scale
            audio = self._cache.get(key)
            if audio is None:
                with self._queue.slot(budget):
                    # Another caller, or anticipation, may have made it during the wait.
                    if (audio := self._cache.get(key)) is None:
                        audio = self._make(*key, budget or Budget())
                        self._cache.put(key, audio, evict=True)
            if audio.size:
                samples = prosody.amplified(from_pcm(audio))
                yield clause, np.pad(samples, (round(pause_s * SPEAKING_RATE), 0))
                pause_s = _pause_after_s(clause) * prosody.length_scale

    def warm(self, spoken: str) -> bool:
        """Make the opening clause ahead; False when the cache has no room left.

        The rest can be made while the opening plays. Leaving it out keeps each call short, so
        warming never holds up a caller, and lets the cache cover several times as many replies.
        """
        opening = next(split_clauses(spoken), None)
        if opening is None or self._cache.get(key := (opening, USUAL.length_scale)) is not None:
            return True
        with self._queue.slot():
            return self._cache.put(key, self._make(*key, Budget()), evict=False)

    def _make(self, clause: str, length_scale: float, budget: Budget) -> Pcm:
        # A comma keeps the pitch from falling as if the sentence were over.
        text = f"{clause}," if clause[-1].isalnum() else clause
        return to_pcm(trim_silence(self._synthesise(text, length_scale, budget.cancelled)))


def trim_silence(samples: Samples) -> Samples:
    """The sound whole, with a fade outside each end so that joins do not click."""
    sounding = np.flatnonzero(np.abs(samples) > _SILENCE_LEVEL)
    if not sounding.size:
        return samples[:0]
    first, last = sounding[0], sounding[-1] + 1
    before = samples[max(0, first - round(_FADE_IN_S * SPEAKING_RATE)) : first]
    after = samples[last : last + round(_FADE_OUT_S * SPEAKING_RATE)]
    faded_in = before * np.linspace(0, 1, len(before))
    faded_out = after * np.linspace(1, 0, len(after))
    return np.concatenate([faded_in, samples[first:last], faded_out], dtype=np.float32)


def _pause_after_s(clause: str) -> float:
    if ends_sentence(clause):
        return _SENTENCE_PAUSE_S
    return _COMMA_PAUSE_S if ends_with_pause(clause) else 0.0


def load_voice(settings: ModelSettings) -> Voice:
    return _voice_at(model_path("voice", settings), settings.threads)


@loaded_once
def _voice_at(path: Path, threads: int) -> Voice:
    prepare_runtimes()
    from voicerag.speech.piper import Piper

    return Voice(Piper(path, threads).synthesise)
