"""The labelled sets, for the scripts that fit and measure accuracy."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from voicerag.bundled import SAMPLE_KB
from voicerag.evaluation.cases import CaseFile, read_case_files
from voicerag.inference.judge import load_judge
from voicerag.models.store import cache_folder, model_path
from voicerag.settings.models import ModelSettings

PUBLIC_SETS = ("real", "library", "dstc10", "cdc-faq", "doc2dial", "clinc-oos")
FITTED_SETS = (*PUBLIC_SETS, "clinic", "untidy")
ORDINARY_DAY = date(2026, 3, 4)
_OWN_SETS = Path(__file__).parent.parent / "fixtures" / "evaluation"


@dataclass(frozen=True)
class Labelled:
    """`organisation` is what is left out of a fit: one of `real`, or else the whole set."""

    set_name: str
    organisation: str
    file: CaseFile
    kb: Path


def labelled_sets(data: Path, names: Iterable[str]) -> Iterator[Labelled]:
    """A file that has no documents beside it is put to the sample clinic."""
    for name in names:
        path = data / name if name in PUBLIC_SETS else _OWN_SETS / name
        if name == "fresh":
            for file in read_case_files(sorted(path.glob("*.jsonl"))):
                yield Labelled(name, file.path.stem, file, data / "real" / file.path.stem / "kb")
            continue
        for file in read_case_files([path if path.is_dir() else path.with_suffix(".jsonl")]):
            organisation = file.path.parent.name if name == "real" else name
            yield Labelled(name, organisation, file, file.kb or SAMPLE_KB)


class RememberingJudge:
    """The real judge, with its answers kept in the cache so that a second run is quick."""

    def __init__(self, models: ModelSettings) -> None:
        self._judge = load_judge(models)
        path = cache_folder(models) / f"verdicts-v2-{model_path('judge', models).name}.sqlite"
        self._store = sqlite3.connect(path, isolation_level=None)
        self._store.execute("PRAGMA synchronous = OFF")
        self._store.execute("CREATE TABLE IF NOT EXISTS answers (prompt PRIMARY KEY, answer)")

    def log_odds(self, prompts: Sequence[str]) -> list[float]:
        return [self._answer(each, lambda one: self._judge.log_odds([one])[0]) for each in prompts]

    def first_tokens(self, prompt: str) -> dict[str, float]:
        return dict(self._answer(prompt, self._judge.first_tokens))

    def _answer(self, prompt: str, ask: Callable[[str], object]) -> Any:
        found = self._store.execute("SELECT answer FROM answers WHERE prompt = ?", (prompt,))
        (answer,) = found.fetchone() or (json.dumps(ask(prompt)),)
        self._store.execute("INSERT OR IGNORE INTO answers VALUES (?, ?)", (prompt, answer))
        return json.loads(answer)
