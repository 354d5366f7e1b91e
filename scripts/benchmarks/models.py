"""Load time, memory and speed of each model alone: python -m scripts.benchmarks.models"""

import json
import statistics
import time
from collections.abc import Callable
from typing import TypeVar

import psutil

from voicerag.answer.checks.claim import Claim
from voicerag.answer.checks.suite import judge_check
from voicerag.inference.interfaces import Message
from voicerag.models.local import chosen_names
from voicerag.models.store import model_path
from voicerag.settings import Settings
from voicerag.shared_models import Models

Model = TypeVar("Model")

REPEATS = 15
FACT = "Ferry {} leaves from the old stone pier every half hour, except on public holidays."


def measure(name: str, load: Callable[[], Model], use: Callable[[Model, str], object]) -> None:
    """Each use gets a fact that the model has not just seen."""
    process = psutil.Process()
    before_bytes, started_s = process.memory_info().rss, time.perf_counter()
    model = load()
    use(model, FACT)  # Weights load on first use.
    load_s = time.perf_counter() - started_s
    spent_s = []
    for repeat in range(REPEATS):
        started_s = time.perf_counter()
        use(model, FACT.format(repeat))
        spent_s.append(time.perf_counter() - started_s)
    figures = {
        "model": name,
        "first_use_ms": round(load_s * 1000),
        "added_mb": round((process.memory_info().rss - before_bytes) / 1e6),
        "median_ms": round(statistics.median(spent_s) * 1000, 1),
    }
    print(json.dumps(figures), flush=True)


def main() -> None:
    settings = Settings()
    for role in chosen_names(settings.models):
        model_path(role, settings.models)
    models = Models(settings)
    measure("embedder", lambda: models.embedder, lambda model, fact: model.embed([fact]))
    measure(
        "judge",
        lambda: models.judge,
        lambda model, fact: judge_check(Claim("", fact, fact), model),
    )
    measure(
        "llm",
        lambda: models.llm,
        lambda model, fact: model.complete(
            [Message("system", "Repeat the user's sentence exactly."), Message("user", fact)],
            'root ::= [^.]+ "."',
            max_tokens=40,
            should_stop=lambda: False,
        ),
    )


if __name__ == "__main__":
    main()
