"""The heads that tell a request for a task from a question or a remark about it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from scripts import routing_sets as sets
from scripts.training.decisions import Case, Parts, train_decision
from scripts.training.phrases import Example, LeftOut, examples_in, train_phrases
from voicerag.settings.models import ModelSettings
from voicerag.tasks.catalogue import load_tasks
from voicerag.understanding.intent import TASK, IntentClassifier


def train(data: Path, models: ModelSettings) -> None:
    heads = train_phrases("request", list(examples(data)), models)
    guesses = list(cases(data, heads, Parts(models)))
    train_decision(TASK, guesses, models, false_share=0.055, most_judged=420)


def examples(data: Path) -> Iterator[Example]:
    for kind, texts in examples_in("requests").items():
        yield from (Example(text, kind if kind == "request" else None) for text in texts)
    for name, (tasks, turns) in sets.organisations().items():
        requests = [text for task in tasks for text in task.examples]
        requests += [text for text, label in turns if label]
        yield from (Example(text, "request", name) for text in requests)
    for path in sorted(data.glob("training/*/training.jsonl")):
        asked = (row for row in sets.rows(path) if row["kind"] != "personal")
        yield from (Example(row["text"], None) for row in asked if row["text"].endswith("?"))


def cases(data: Path, heads: Sequence[LeftOut], parts: Parts) -> Iterator[Case]:
    clinc_tasks, clinc_turns = sets.clinc_tasks(data)
    organisations = {**sets.organisations(), "clinc-tasks": (clinc_tasks, clinc_turns[::2])}
    for name, (declared, turns) in organisations.items():
        tasks = load_tasks(tuple(declared), parts.models)
        classifier = IntentClassifier(tasks, parts.cache, parts.without(name, heads))
        source = name if name == "clinc-tasks" else "fictional organisations"
        for text, label in turns:
            guesses = list(classifier.guesses(parts.said(text)))
            yield from (Case(source, name, each.meant.name == label, each) for each in guesses)
            if not any(each.meant.name == label or not label for each in guesses):
                yield Case(source, name, bool(label), None)
