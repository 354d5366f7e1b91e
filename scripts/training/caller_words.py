"""The words and pairs of words that callers say anywhere, which the recogniser expects."""

import json
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from scripts.training.fitting import save_head
from scripts.training.phrases import as_tensor
from voicerag.settings.models import ModelSettings
from voicerag.speech.word_model import CALLERS_HEAD, counted

_FIXTURES = Path(__file__).parents[2] / "fixtures"
# Were it expected, any faint speech would be heard as "mm-hmm", which is a yes.
_HUM = re.compile(r"\b[hm]*m[hm]+\b|\bhm\b", re.IGNORECASE)


def train(data: Path, models: ModelSettings) -> None:
    turns = list(_turns(data))
    keys, counts = zip(*sorted(counted(_HUM.sub(" ", each) for each in turns).items()), strict=True)
    save_head(CALLERS_HEAD, {"keys": as_tensor(keys), "counts": np.array(counts, np.uint16)})
    print(f"{len(turns):,} turns, {len(keys):,} words and pairs")


def _turns(data: Path) -> Iterator[str]:
    """None is about a site of `real`, on which hearing is tuned."""
    for file in (*_FIXTURES.glob("acts/*.toml"), *_FIXTURES.glob("routing/fitting/*.toml")):
        yield from _texts_in(tomllib.loads(file.read_text("utf-8")))
    own = (*_FIXTURES.glob("training/calls/*.jsonl"), *_FIXTURES.glob("training/further/*/*.jsonl"))
    for file in (*own, *data.glob("training/*/*.jsonl")):
        for row in map(json.loads, filter(str.strip, file.read_text("utf-8").splitlines())):
            yield from (turn["text"] for turn in row.get("turns", [row]))


def _texts_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts_in(each)
