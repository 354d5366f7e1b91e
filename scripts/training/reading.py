"""Whether a passage answers, which of its sentences to say, and how surely the reply is right."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from scripts.training.features import cached_encoder
from scripts.training.fitting import fit_linear, fit_signals, folds_of, save_head
from scripts.training.pairs import Pair, pairs_of, turn_to_be_read
from scripts.training.questions import Example, read_examples
from scripts.training.ranking import contenders_of
from scripts.training.reading_figures import print_figures
from voicerag.answer.select.judging import mark_signals, with_reading
from voicerag.answer.select.retrieval import ranked
from voicerag.inference.heads import Linear, load_head
from voicerag.inference.interfaces import Reading, Vectors
from voicerag.inference.selection_heads import chance
from voicerag.settings.models import ModelSettings

# A pass of the judge is slow, so it reads a sample of the questions. More would do a little better.
SAMPLED = {"flan-t5-large": 0.7, "flan-t5-base": 0.22}
_ANSWERS_FREEDOM, _MARKS_FREEDOM = 0.0007, 0.001
_CONFIDENCE_SIGNALS = (
    *("answers", "best_mark", "log_share", "score", "faq_match", "leaning", "leaning_gain"),
    *("was_said", "is_outline", "reply_length", "is_post", "in_band"),
)


def train(data: Path, models: ModelSettings) -> None:
    sampled = SAMPLED[models.judge]
    examples = [each for each in read_examples(data, models) if turn_to_be_read(each) <= sampled]
    leaning, rank, encoder = load_head("leaning"), load_head("rank"), cached_encoder(models)
    lists = (ranked(contenders_of(each, leaning), rank) for each in examples)
    pairs = [
        pair for each in zip(examples, lists, strict=True) for pair in pairs_of(*each, encoder)
    ]
    fit(examples, pairs, models.judge)


def fit(examples: Sequence[Example], pairs: Sequence[Pair], judge: str) -> None:
    """The later layers learn from readings of organisations that the first had not met."""
    answers, marks = _fit_reading(pairs)
    save_head(f"{judge}/reading", answers.tensors("answers.") | marks.tensors("marks."))
    readings = held_out_readings(pairs)
    mark = fit_mark(readings)
    save_head(f"{judge}/mark", mark)
    read = [
        replace(pair, contender=with_reading(pair.example.question, pair.contender, reading, mark))
        for pair, reading in readings.items()
        if pair.is_likely
    ]
    save_head(f"{judge}/confidence", _fit_confidence(read))
    print(f"{len(examples):,} questions, {len(pairs):,} pairs")
    print_figures(examples, with_held_out_confidence(read))


def held_out_readings(pairs: Sequence[Pair]) -> dict[Pair, Reading]:
    readings = {}
    for kept, left_out in folds_of([pair.example.group for pair in pairs]):
        answers, marks = _fit_reading([pairs[at] for at in kept])
        for pair in (pairs[at] for at in left_out):
            by_sentence = tuple(map(float, marks(pair.by_sentence)))
            readings[pair] = Reading(float(answers(pair.whole)), by_sentence)
    return readings


def with_held_out_confidence(pairs: Sequence[Pair]) -> list[Pair]:
    scored = []
    for kept, left_out in folds_of([pair.example.group for pair in pairs]):
        weights = _fit_confidence([pairs[at] for at in kept])
        for pair in (pairs[at] for at in left_out):
            confidence = chance(pair.contender.signals, weights)
            scored.append(replace(pair, contender=replace(pair.contender, confidence=confidence)))
    return scored


def _fit_reading(pairs: Sequence[Pair]) -> tuple[Linear, Linear]:
    sure = [pair for pair in pairs if not pair.example.is_in_doubt(pair.contender)]
    wanted = [pair.wanted for pair in sure]
    wholes = np.array([pair.whole for pair in sure])
    sentences = np.concatenate([pair.by_sentence for pair in sure])
    return (
        fit_linear(wholes, [any(each) for each in wanted], _ANSWERS_FREEDOM),
        fit_linear(sentences, np.concatenate(wanted), _MARKS_FREEDOM),
    )


def fit_mark(readings: dict[Pair, Reading]) -> dict[str, Vectors]:
    """On right passages alone: a reply is cut as if its passage were the one."""
    right = [pair for pair in readings if any(pair.wanted)]
    signals = [
        each
        for pair in right
        for _, each in mark_signals(pair.example.question, pair.contender, readings[pair])
    ]
    return fit_signals(signals, np.concatenate([pair.wanted for pair in right]), freedom=1)


def _fit_confidence(pairs: Sequence[Pair]) -> dict[str, Vectors]:
    """Labels that name sentences miss some fair replies, so they get a bias of their own."""
    signals = [
        {name: pair.contender.signals[name] for name in _CONFIDENCE_SIGNALS}
        | {"is_strict": pair.example.label is None}
        for pair in pairs
    ]
    weights = fit_signals(signals, [pair.is_right for pair in pairs], freedom=1)
    del weights["is_strict"]
    return weights
