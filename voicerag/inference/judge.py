"""The judge: one pass of Flan-T5's encoder, read by heads that we train."""

from collections.abc import Sequence

import numpy as np

from voicerag.budget import Budget
from voicerag.inference.encoder import T5Encoder
from voicerag.inference.heads import Linear, load_head
from voicerag.inference.interfaces import Encoder, Judge, Reading, ReadingPrompt, Vectors
from voicerag.inference.runtimes import loaded_once
from voicerag.models.store import model_path
from voicerag.settings.models import ModelSettings


class TrainedJudge:
    def __init__(self, encoder: Encoder, name: str) -> None:
        self._encoder, self._name = encoder, name

    def read(self, prompt: ReadingPrompt, budget: Budget | None = None) -> Reading:
        head = load_head(f"{self._name}/reading")
        whole, by_sentence = reading_features(self._encoder.states(prompt.parts, budget))
        marks = Linear.of(head, "marks.")(by_sentence)
        return Reading(float(Linear.of(head, "answers.")(whole)), tuple(map(float, marks)))

    def verdict(self, head: str, parts: Sequence[str], budget: Budget | None = None) -> float:
        linear = Linear.of(load_head(f"{self._name}/{head}"))
        return float(linear(pooled(self._encoder.states(parts, budget))))


def reading_features(states: Sequence[Vectors]) -> tuple[Vectors, Vectors]:
    """One row for the whole prompt, and a row for each sentence."""
    _, *sentences, question, instruction = states
    whole = pooled([np.concatenate(sentences), question, instruction])
    # One word that the passage does not bear out, such as a name, is lost in the mean.
    whole = np.concatenate([whole, question.max(axis=0), question.min(axis=0)])
    return whole, np.array([each.mean(axis=0) for each in sentences])


def pooled(states: Sequence[Vectors]) -> Vectors:
    """The mean state of each part, end to end."""
    return np.concatenate([part.mean(axis=0) for part in states])


_shared_encoder = loaded_once(T5Encoder)


def load_encoder(settings: ModelSettings) -> Encoder:
    return _shared_encoder(model_path("judge", settings), settings.threads)


def load_judge(settings: ModelSettings) -> Judge:
    return TrainedJudge(load_encoder(settings), settings.judge)
