"""How well turns are routed: to tasks, alarms and the operator's own answers.

python -m scripts.benchmarks.routing DATA [--part NAME]... [--judge NAME] [--show]
"""

import argparse
from collections.abc import Iterable, Sequence
from datetime import date
from functools import cache
from pathlib import Path
from typing import get_args

from scripts import routing_sets as sets
from scripts.routing_sets import HELD_OUT, rows
from scripts.training.features import cached_encoder
from voicerag.budget import Budget
from voicerag.bundled import SAMPLE_KB
from voicerag.dialog.task_turns import TaskTurns
from voicerag.index.places import Places
from voicerag.inference.judge import TrainedJudge
from voicerag.models.store import cache_folder
from voicerag.query.clean import clean
from voicerag.settings.load import load_settings
from voicerag.settings.models import JudgeName, ModelSettings
from voicerag.settings.own_answers import PinnedAnswer
from voicerag.settings.routing import SafetySettings
from voicerag.shared_models import Models
from voicerag.understanding.about import AboutClassifier
from voicerag.understanding.acts import ActClassifier, Move
from voicerag.understanding.phrase_cache import PhraseCache
from voicerag.understanding.pinned import PinnedMatcher
from voicerag.understanding.safety import Safety
from voicerag.understanding.smalltalk import kinds_in
from voicerag.understanding.utterance import EmbeddedUtterance


class CountingJudge(TrainedJudge):
    passes = 0

    def verdict(self, head: str, parts: Sequence[str], budget: Budget | None = None) -> float:
        self.passes += 1
        return super().verdict(head, parts, budget)


class Benchmark:
    def __init__(self, data: Path, judge: JudgeName, *, shows_misses: bool) -> None:
        self._data, self._shows_misses = data, shows_misses
        models = ModelSettings(judge=judge, threads=1)
        self._settings = load_settings(SAMPLE_KB).model_copy(update={"models": models})
        self._judge = CountingJudge(cached_encoder(models), judge)
        self._models = Models(self._settings, judge=self._judge)
        self._cache = PhraseCache(self._models.embedder, cache_folder(models))

    def tasks(self) -> None:
        clinc_tasks, clinc_turns = sets.clinc_tasks(self._data)
        acts, clinic = ActClassifier(self._models.acts), self._settings.tasks
        for name, tasks, turns in (
            ("clinic requests", clinic, sets.labelled(HELD_OUT / "tasks.jsonl")),
            ("clinic, out of scope", clinic, sets.labelled(HELD_OUT / "out-of-scope.jsonl")),
            ("clinic, questions", clinic, sets.labelled(HELD_OUT / "task-questions.jsonl")),
            ("clinc-tasks", tuple(clinc_tasks), clinc_turns[1::2]),
        ):
            settings = self._settings.model_copy(update={"tasks": tasks})
            router, started = (
                TaskTurns(settings, self._models, self._cache),
                [],
            )
            for text, label in turns:
                said = self._said(text)
                task = router.asked_for(said, acts.classify(said, Move.TOLD), Budget())
                started.append((text, task and task.name, label))
            self._count(f"{name}, caught", ((x, got == want) for x, got, want in started if want))
            self._count(
                f"{name}, no wrong task", ((x, got in (None, want)) for x, got, want in started)
            )

    def alarms(self) -> None:
        """As in a folder with no settings."""
        safety = Safety(SafetySettings(), self._cache, self._models)
        for name, texts in (
            ("emergencies", _texts("emergencies")),
            ("near misses", _texts("near-misses")),
            ("everyday turns", sets.everyday_turns(self._data, is_held_out=True)),
        ):
            wanted = name == "emergencies"
            self._count(name, ((text, self._alarms(safety, text) == wanted) for text in texts))
        dangers = [
            (Safety(SafetySettings(phrases=(row["phrase"],)), self._cache, self._models), row)
            for row in rows(HELD_OUT / "dangers.jsonl")
        ]
        for key in ("reports", "harmless"):
            outcomes = (
                (text, self._alarms(each, text) == (key == "reports"))
                for each, row in dangers
                for text in row[key]
            )
            self._count(f"other dangers, {key}", outcomes)

    def about(self) -> None:
        classifier = cache(lambda name: AboutClassifier(name, self._models))
        turns = [
            (text, label, classifier(sets.name_for(text)).wanted(text, Budget()))
            for text, label in sets.labelled(HELD_OUT / "about.jsonl")
        ]
        self._count("own details", ((x, label in got) for x, label, got in turns if label))
        self._count("near misses", ((x, not got) for x, label, got in turns if not label))
        wanted = classifier("Elm").wanted
        self._count("vague turns", ((x, not wanted(x, Budget())) for x in _texts("vague")))

    def pinned(self) -> None:
        by_set = sets.written_wordings(HELD_OUT, self._data)
        by_set["cdc-faq"] = sets.cdc_wordings(self._data, self._models.embedder)[1::2]
        by_set["clinc-tasks"] = sets.clinc_wordings(self._data, self._models.embedder)
        for name, groups in by_set.items():
            others = ((x, self._matches([group], x)) for group in groups for x in group.others)
            self._count(f"{name}, other wordings", others)
            near = ((x, not self._matches([one], x)) for one in groups for x in one.neighbours)
            self._count(f"{name}, neighbours", near)
        taught = [*by_set["model-written"], *by_set["real"]]
        self._count("vague turns", ((x, not self._matches(taught, x)) for x in _texts("vague")))

    def _said(self, text: str) -> EmbeddedUtterance:
        return EmbeddedUtterance(text, clean(text, self._settings.rewrite), self._models.embedder)

    def _alarms(self, safety: Safety, text: str) -> bool:
        said = self._said(text)
        return safety.is_emergency(said, bool(kinds_in(said)), Budget())

    def _matches(self, groups: Sequence[sets.Wordings], text: str) -> bool:
        answers = [PinnedAnswer(questions=tuple(each.questions), reply="Yes.") for each in groups]
        matcher = PinnedMatcher(answers, self._cache, self._models)
        return matcher.match(text, None, Places(), date.today(), Budget()) is not None

    def _count(self, name: str, outcomes: Iterable[tuple[str, bool]]) -> None:
        if not (scored := list(outcomes)):
            return
        misses = [text for text, is_right in scored if not is_right]
        right, passes, self._judge.passes = len(scored) - len(misses), self._judge.passes, 0
        print(f"{name}: {right} of {len(scored)} routed rightly, in {passes} passes", flush=True)
        for text in misses if self._shows_misses else ():
            print(f"  {text}")


def _texts(name: str) -> list[str]:
    return [row["text"] for row in rows(HELD_OUT / f"{name}.jsonl")]


def main() -> None:
    parts = ["tasks", "alarms", "about", "pinned"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of evaluation sets")
    parser.add_argument("--part", choices=parts, action="append")
    parser.add_argument("--judge", choices=get_args(JudgeName), default=ModelSettings().judge)
    parser.add_argument("--show", action="store_true", help="list the misses, which spends a set")
    arguments = parser.parse_args()
    benchmark = Benchmark(arguments.data, arguments.judge, shows_misses=arguments.show)
    for part in arguments.part or parts:
        getattr(benchmark, part)()


if __name__ == "__main__":
    main()
