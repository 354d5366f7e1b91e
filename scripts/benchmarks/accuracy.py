"""Right and wrong on every labelled set, and what each part of selection earns.

python -m scripts.benchmarks.accuracy DATA_FOLDER [--table sets|modes|parts|checks]
"""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import typer

from scripts.benchmarks import claims, wording
from scripts.labelled import FITTED_SETS, labelled_sets, remembering_judge
from voicerag.evaluation.pages import percent
from voicerag.evaluation.running import Hearing, run_cases
from voicerag.evaluation.speaking import said_and_heard
from voicerag.evaluation.summary import summarise
from voicerag.query.followups import Context
from voicerag.settings.load import load_settings

HELD_OUT_SETS = ("town",)
_PART_SETS = ("library", "dstc10", "vet", "town")
_QUESTIONS, _CONTENDERS = "voicerag.dialog.questions", "voicerag.answer.select.contenders"


def measure(
    data: Path, name: str, mode: str, hearing: Hearing | None = None, *, hybrid: bool = False
) -> dict[str, Any]:
    results = []
    for _, file, kb in labelled_sets(data, [name]):
        settings = load_settings(kb)
        reply = settings.reply.model_copy(update={"mode": mode})
        retrieval = settings.retrieval.model_copy(update={"hybrid": hybrid})
        settings = settings.model_copy(update={"reply": reply, "retrieval": retrieval})
        results += list(run_cases(file, kb, settings, hearing))
    return summarise(results, spoken=hearing is not None)


def sets_table(data: Path) -> Iterator[Iterable[object]]:
    yield "set", "turns", "right", "wrong", "asked back", "in evidence", "LLM-worded", "words"
    for name in (*FITTED_SETS, *HELD_OUT_SETS):
        found = measure(data, name, "auto")
        shares = (
            found[key] for key in ("right", "wrong", "asked_back", "in_evidence", "generated")
        )
        lengths = "{p50:.0f} / {p95:.0f}".format(**found["answer_words"])
        yield name, found["turns"], *map(percent, shares), lengths


def modes_table(data: Path) -> Iterator[Iterable[object]]:
    yield "library", "right", "wrong", "LLM-worded", "word errors"
    for label, mode, hearing in (
        ("`--reply read`", "read", None),
        ("`--reply generate`", "generate", None),
        ("`--spoken`", "auto", partial(said_and_heard, phone=False)),
        ("`--phone`", "auto", partial(said_and_heard, phone=True)),
    ):
        found = measure(data, "library", mode, hearing)
        yield label, *(percent(found[k]) for k in ("right", "wrong", "generated", "word_errors"))


def parts_table(data: Path) -> Iterator[Iterable[object]]:
    def unchanged(text: object, *_: object) -> object:
        return text

    no_follow_ups = patch(f"{_QUESTIONS}.resolve", lambda query, *_: Context(query))
    no_recovery = patch(f"{_QUESTIONS}.Vocabulary.recover", lambda _, query: query)
    variants: dict[str, list[Any]] = {
        "defaults": [],
        "hybrid search": [],
        "raw queries": [patch(f"{_QUESTIONS}.clean", unchanged), no_follow_ups, no_recovery],
        "no follow-up rule": [no_follow_ups],
        "no word recovery": [no_recovery],
        "no scope rules": [patch(f"{_CONTENDERS}.disagreement", lambda *_: None)],
        "no kind of answer": [patch("voicerag.answer.select.question.kind_asked", lambda _: None)],
        "no judge": [patch(f"{_CONTENDERS}.JUDGE_WEIGHT", 0)],
        "judge sees negations": [patch(f"{_CONTENDERS}.neutral_pair", lambda *pair: pair)],
    }
    yield "right / wrong", *_PART_SETS
    for label, patches in variants.items():
        with ExitStack() as stack:
            for each in patches:
                stack.enter_context(each)
            runs = [measure(data, n, "read", hybrid=label == "hybrid search") for n in _PART_SETS]
        yield label, *(f"{run['right']:.0%} / {run['wrong']:.0%}" for run in runs)


def main(data: Path, table: list[str] | None = None) -> None:
    tables = {"sets": sets_table, "modes": modes_table, "parts": parts_table}
    for name in table or [*tables, "checks"]:
        if name == "checks":
            claims.main([str(data)])
            wording.main([str(data)])
            continue
        with remembering_judge() as judge, patch(f"{_QUESTIONS}.load_judge", lambda _: judge):
            for number, row in enumerate(map(list, tables[name](data))):
                print("| " + " | ".join(map(str, row)) + " |", flush=True)
                if not number:
                    print("| --- " * len(row) + "|")
        print()


if __name__ == "__main__":
    typer.run(main)
