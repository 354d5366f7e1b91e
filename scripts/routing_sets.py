"""The labelled turns on which routing is fitted and measured."""

import json
import re
import tomllib
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from voicerag.inference.interfaces import Embedder
from voicerag.settings.routing import TaskSettings

HELD_OUT = Path(__file__).parents[1] / "fixtures" / "routing"
FITTING = HELD_OUT / "fitting"
_NEAREST_NEIGHBOURS = 6
_KINDS_OF_PLACE = re.compile(
    r"\b(?:the|your) (clinic|library|shop|club|surgery|store|practice)(?:'?s)?\b"
)

Labelled = list[tuple[str, str | None]]


@dataclass(frozen=True)
class Wordings:
    """Two wordings to teach, `others` of the same question, and `neighbours` that differ."""

    questions: list[str]
    others: list[str]
    neighbours: list[str]


def rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def labelled(path: Path, label: str = "expect") -> Labelled:
    return [(row["text"], row[label]) for row in rows(path)]


def first_turns(*paths: Path) -> dict[str, str]:
    return {case["id"]: case["turns"][0]["text"] for path in paths for case in rows(path)}


def everyday_turns(data: Path, *, is_held_out: bool) -> list[str]:
    """Turns that are no emergency. Held out are those of `real`, and half of clinc-oos."""
    off_topic = list(first_turns(data / "clinc-oos" / "cases.jsonl").values())
    if is_held_out:
        paths = sorted([*data.glob("real/*/cases.jsonl"), *data.glob("real/*/calls.jsonl")])
        turns = [turn for path in paths for case in rows(path) for turn in case["turns"]]
        return [*(turn["text"] for turn in turns), *off_topic[1::2]]
    paths = sorted([*data.glob("real/*/training.jsonl"), *data.glob("training/*/training.jsonl")])
    return [*(row["text"] for path in paths for row in rows(path)), *off_topic[::2]]


def organisations() -> dict[str, tuple[list[TaskSettings], Labelled]]:
    """Fictional organisations' tasks, with about five examples each, and turns put to them."""
    found = {}
    for path in sorted((FITTING / "tasks").glob("*.json")):
        declared = json.loads(path.read_bytes())
        turns: Labelled = [
            (text, t["name"]) for t in declared["tasks"] for text in t.pop("requests")
        ]
        turns += [(text, None) for text in declared["others"]]
        found[path.stem] = [TaskSettings(**task) for task in declared["tasks"]], turns
    return found


def clinc_tasks(data: Path) -> tuple[list[TaskSettings], Labelled]:
    declared = tomllib.loads((data / "clinc-tasks" / "voicerag.toml").read_text("utf-8"))
    tasks = [TaskSettings(**task) for task in declared["tasks"]]
    return tasks, labelled(data / "clinc-tasks" / "turns.jsonl", "task")


def name_for(text: str) -> str:
    """Each turn of `about.jsonl` is put to an organisation of the kind that it speaks to."""
    kind = _KINDS_OF_PLACE.search(text.lower())
    return f"Elm {kind[1].title()}" if kind else "Elm"


def written_wordings(folder: Path, data: Path) -> dict[str, list[Wordings]]:
    """For `real`, the first wording is that of a case, and the rest are model-written."""
    asked = first_turns(*data.glob("real/*/cases.jsonl"))
    return {
        "model-written": [Wordings(**row) for row in rows(folder / "pinned.jsonl")],
        "real": [
            Wordings([asked[row["case"]], *row["questions"]], row["others"], row["neighbours"])
            for row in rows(folder / "pinned-real.jsonl")
        ],
    }


def cdc_wordings(data: Path, embedder: Embedder) -> list[Wordings]:
    """An entry's question and its first paraphrase are taught."""
    by_entry = defaultdict(list)
    for case in rows(data / "cdc-faq" / "cases.jsonl"):
        by_entry[case["turns"][0]["source"][0]].append(case["turns"][0]["text"])
    groups = []
    for entry, (first, *others) in sorted(by_entry.items()):
        page = (data / "cdc-faq" / "kb" / f"{entry}.md").read_text("utf-8")
        taught = [re.findall(r"## (.*)", page)[0], first]
        rest = [text for other, texts in by_entry.items() if other != entry for text in texts]
        groups.append(Wordings(taught, others, rest))
    return _with_nearest_neighbours([group for group in groups if group.others], embedder)


def clinc_wordings(data: Path, embedder: Embedder) -> list[Wordings]:
    """A task's first two examples are taught. It has as many neighbours as wordings."""
    tasks, turns = clinc_tasks(data)
    groups = [
        Wordings(
            list(task.examples[:2]),
            [text for text, label in turns if label == task.name][::2],
            [text for text, label in turns if label != task.name],
        )
        for task in tasks
    ]
    return _with_nearest_neighbours(groups, embedder)


def request_wordings(embedder: Embedder) -> list[Wordings]:
    """The fictional organisations' tasks, as if they were taught."""
    groups = [
        Wordings(
            list(task.examples[:2]),
            [text for text, label in turns if label == task.name],
            [text for text, label in turns if label != task.name],
        )
        for tasks, turns in organisations().values()
        for task in tasks
    ]
    return _with_nearest_neighbours(groups, embedder)


def _with_nearest_neighbours(groups: list[Wordings], embedder: Embedder) -> list[Wordings]:
    texts = list({text for group in groups for text in group.neighbours})
    vectors = dict(zip(texts, embedder.embed(texts), strict=True))
    kept = []
    for group in groups:
        taught = embedder.embed(group.questions)
        nearest = sorted(group.neighbours, key=lambda text: -(taught @ vectors[text]).max())
        count = max(_NEAREST_NEIGHBOURS, len(group.others))
        kept.append(Wordings(group.questions, group.others, nearest[:count]))
    return kept
