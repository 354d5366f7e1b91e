"""The head that tells whether an answer follows from its evidence.

It learns from our own model-labelled claims, and from half of each set that people rated.
`scripts.benchmarks.claims` scores all the checks together on the other halves.
"""

import random
import zlib
from pathlib import Path

import numpy as np

from scripts.training.features import verdict_features
from scripts.training.fitting import fit_linear, held_out, save_head
from voicerag.answer.checks.entailment import HEAD, entailment_prompt
from voicerag.evaluation.claims import ClaimRecord, balanced_accuracy
from voicerag.evaluation.jsonl import read_records
from voicerag.settings.models import ModelSettings

_OWN_CLAIMS = Path(__file__).parents[2] / "fixtures" / "training" / "claims.txt"
_FREEDOM = 0.01
# The most claims of each label that are taken from a set's two halves: to train on, and to test.
RATED_SETS = {"dstc10-claims": (70, 90), "begin-wow": (150, 120)}


class _Rated(ClaimRecord):
    business: str = ""

    @property
    def group(self) -> str:
        return self.business or self.evidence


def rated_claims(data: Path, name: str, *, for_training: bool) -> list[_Rated]:
    """A seeded sample of one half. No business, and no evidence, is in both halves."""
    records = read_records(data / name / "claims.jsonl", _Rated)
    half = [r for r in records if (zlib.crc32(r.group.encode()) % 2 == 0) == for_training]
    half = random.Random(0).sample(half, len(half))
    most = RATED_SETS[name][not for_training]
    return [r for label in (False, True) for r in [r for r in half if r.supported == label][:most]]


def own_claims() -> list[_Rated]:
    lines = _OWN_CLAIMS.read_text(encoding="utf-8").splitlines()
    return [
        _Rated(question=question, evidence=evidence, answer=each[2:], supported=each[0] == "+")
        for question, evidence, *answers in (line.split(" | ") for line in lines if " | " in line)
        if not question.startswith("#")
        for each in answers
    ]


def train(data: Path, models: ModelSettings) -> None:
    sets = {name: rated_claims(data, name, for_training=True) for name in RATED_SETS}
    sets["own claims"] = own_claims()
    records = [record for each in sets.values() for record in each]
    origins = np.array([name for name, each in sets.items() for _ in each])
    labels = np.array([bool(record.supported) for record in records])
    rows = verdict_features((entailment_prompt(record.claim) for record in records), models)
    # Within each set, right and wrong answers weigh the same.
    trust = [
        0.5 / np.mean(labels[origins == origin] == label)
        for origin, label in zip(origins, labels, strict=True)
    ]
    found = held_out(rows, labels, [record.group for record in records], _FREEDOM, trust) > 0
    for name in sets:
        pairs = list(zip(labels[origins == name], found[origins == name], strict=True))
        print(f"  {name}: {len(pairs)}, balanced accuracy left out {balanced_accuracy(pairs):.1%}")
    save_head(f"{models.judge}/{HEAD}", fit_linear(rows, labels, _FREEDOM, trust).tensors())
