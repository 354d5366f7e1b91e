"""How well turns are routed: to tasks, alarms and the operator's own answers.

python -m scripts.benchmarks.routing DATA [--part NAME]... [--judge NAME] [--show]
"""

import argparse
from collections import Counter
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import get_args

from scripts import routing_sets as sets
from scripts.labelled import ORDINARY_DAY, RememberingJudge
from scripts.routing_sets import HELD_OUT, rows
from voicerag.budget import Budget
from voicerag.bundled import SAMPLE_KB
from voicerag.engine import Engine
from voicerag.knowledge.places import Places
from voicerag.models.store import cache_folder
from voicerag.query.clean import clean
from voicerag.settings.load import load_settings
from voicerag.settings.models import JudgeName, ModelSettings
from voicerag.settings.own_answers import PinnedAnswer
from voicerag.settings.reply import ReplySettings
from voicerag.settings.routing import SafetySettings
from voicerag.shared_models import Models
from voicerag.understanding.about import AboutClassifier
from voicerag.understanding.phrase_cache import PhraseCache
from voicerag.understanding.pinned import PinnedMatcher
from voicerag.understanding.safety import Safety
from voicerag.understanding.smalltalk import kinds_in
from voicerag.understanding.utterance import EmbeddedUtterance


class Benchmark:
    def __init__(self, data: Path, judge: JudgeName, *, shows_misses: bool) -> None:
        self._data, self._shows_misses = data, shows_misses
        reading = {"reply": ReplySettings(mode="read"), "models": ModelSettings(judge=judge)}
        self._settings = settings = load_settings(SAMPLE_KB).model_copy(update=reading)
        self._models = Models(settings, judge=RememberingJudge(settings.models))
        self._cache = PhraseCache(self._models.embedder, cache_folder(settings.models))

    def tasks(self) -> None:
        clinc_tasks, clinc_turns = sets.clinc_tasks(self._data)
        for name, tables, turns in (
            ("clinic requests", {}, sets.labelled(HELD_OUT / "tasks.jsonl")),
            ("clinic, out of scope", {}, sets.labelled(HELD_OUT / "out-of-scope.jsonl")),
            ("clinc-tasks", {"tasks": tuple(clinc_tasks)}, clinc_turns),
        ):
            with self._engine(**tables) as engine:
                routed = [(engine.dialog().ask(text), label) for text, label in turns]
            started = [(turn.heard, turn.task and turn.task.name, label) for turn, label in routed]
            self._count(f"{name}, caught", ((x, got == want) for x, got, want in started if want))
            self._count(
                f"{name}, no wrong task", ((x, got in (None, want)) for x, got, want in started)
            )
            others = Counter(turn.outcome for turn, label in routed if not label)
            print(f"  the other turns: {dict(others)}")

    def alarms(self) -> None:
        safety = Safety(self._settings.safety, self._cache, self._models.judge)
        real = (case for path in self._data.glob("real/*/cases.jsonl") for case in rows(path))
        for name, texts in (
            ("emergencies", [row["text"] for row in rows(HELD_OUT / "emergencies.jsonl")]),
            ("near misses", [row["text"] for row in rows(HELD_OUT / "near-misses.jsonl")]),
            ("real", [turn["text"] for case in real for turn in case["turns"]]),
            ("clinc-oos", list(sets.first_turns(self._data / "clinc-oos/cases.jsonl").values())),
        ):
            wanted = name == "emergencies"
            self._count(name, ((text, self._alarms(safety, text) == wanted) for text in texts))
            print(
                f"  holding a listed phrase: {sum(safety.is_named(self._said(x)) for x in texts)}"
            )
        dangers = [
            (Safety(settings, self._cache, self._models.judge), row)
            for row in rows(HELD_OUT / "dangers.jsonl")
            for settings in [SafetySettings(phrases=(row["phrase"],), reply="Call for help.")]
        ]
        for key in ("reports", "harmless"):
            outcomes = (
                (text, self._alarms(each, text) == (key == "reports"))
                for each, row in dangers
                for text in row[key]
            )
            self._count(f"other dangers, {key}", outcomes)

    def about(self) -> None:
        classifier = cache(lambda name: AboutClassifier(name, self._cache, self._models.judge))
        turns = [
            (text, label, classifier(sets.name_for(text)).wanted(text, Budget()))
            for text, label in sets.labelled(HELD_OUT / "about.jsonl")
        ]
        self._count("own details", ((x, label in got) for x, label, got in turns if label))
        self._count("near misses", ((x, not got) for x, label, got in turns if not label))

    def pinned(self) -> None:
        by_set = sets.written_wordings(HELD_OUT, self._data)
        by_set["cdc-faq"] = sets.cdc_wordings(self._data, self._models.embedder)[1::2]
        by_set["clinc-tasks"] = sets.clinc_wordings(self._data, self._models.embedder)
        for name, groups in by_set.items():
            others = ((x, self._matches(group, x)) for group in groups for x in group.others)
            self._count(f"{name}, other wordings", others)
            near = ((x, not self._matches(group, x)) for group in groups for x in group.neighbours)
            self._count(f"{name}, neighbours", near)

    def _engine(self, **tables: object) -> Engine:
        settings = self._settings.model_copy(update=tables)
        return Engine(
            SAMPLE_KB,
            settings,
            models=self._models,
            today=lambda: ORDINARY_DAY,
            keep_requests=False,
        )

    def _said(self, text: str) -> EmbeddedUtterance:
        return EmbeddedUtterance(text, clean(text, self._settings.rewrite), self._models.embedder)

    def _alarms(self, safety: Safety, text: str) -> bool:
        said = self._said(text)
        return safety.is_emergency(said, bool(kinds_in(said)), Budget())

    def _matches(self, group: sets.Wordings, text: str) -> bool:
        answer = PinnedAnswer(questions=tuple(group.questions), reply="Yes.")
        matcher = PinnedMatcher([answer], self._cache, self._models.judge)
        return matcher.match(text, None, Places(), Budget()) is not None

    def _count(self, name: str, outcomes: Iterable[tuple[str, bool]]) -> None:
        if not (scored := list(outcomes)):
            return
        misses = [text for text, is_right in scored if not is_right]
        print(f"{name}: {len(scored) - len(misses)} of {len(scored)} routed rightly", flush=True)
        for text in misses if self._shows_misses else ():
            print(f"  {text}")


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
