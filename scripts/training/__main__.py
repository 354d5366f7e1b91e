"""Train the heads that ship in the package, and print their figures on examples left out.

python -m scripts.training DATA [--only NAME]... [--judge NAME]... [--threads N]
"""

import argparse
from importlib import import_module
from pathlib import Path
from typing import get_args

from voicerag.settings.models import JudgeName, ModelSettings

# Each is a module with `train(data, models)`. The second group is trained for each judge.
_ON_SMALL_MODELS = (
    "acts",
    "ranking",
    "about",
    "caller_words",
)
_ON_THE_JUDGE = (
    "reading",
    "entailment",
    "alarms",
    "tasks",
    "taught",
    "orders",
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", action="append", choices=_ON_SMALL_MODELS + _ON_THE_JUDGE)
    parser.add_argument("--judge", action="append", choices=get_args(JudgeName))
    parser.add_argument("--threads", type=int, default=ModelSettings().threads)
    given = parser.parse_args()
    for name in given.only or _ON_SMALL_MODELS + _ON_THE_JUDGE:
        judges = given.judge or get_args(JudgeName)
        for judge in judges if name in _ON_THE_JUDGE else judges[:1]:
            print(f"\n{name}{f' on {judge}' * (name in _ON_THE_JUDGE)}", flush=True)
            models = ModelSettings(judge=judge, threads=given.threads)
            import_module(f"scripts.training.{name}").train(given.data, models)


if __name__ == "__main__":
    main()
