"""How well the sample clinic tells tasks, emergencies and small talk from everything else.

python -m scripts.benchmarks.routing DATA [--part held-out|clinc|small-talk|order]
"""

import argparse
import json
from collections import Counter
from pathlib import Path
from typing import Any

from voicerag.budget import Budget
from voicerag.bundled import SAMPLE_KB
from voicerag.engine import Engine
from voicerag.routing.analysis import Analyst
from voicerag.settings.load import load_settings
from voicerag.tasks.catalogue import load_tasks
from voicerag.turn import Turn

HELD_OUT = Path(__file__).parents[2] / "fixtures" / "routing"
DECISION_FIRST = ("task", "value", "in_scope", "format_ok", "words")
SMALL_TALK = ("greeting", "thank_you", "goodbye", "repeat", "are_you_a_bot", "what_can_i_ask_you")
ORDER_SAMPLE = 20


def rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def destination(turn: Turn) -> str:
    return turn.task.name if turn.task else turn.outcome


def held_out(engine: Engine) -> None:
    for name in sorted(path.stem for path in HELD_OUT.glob("*.jsonl")):
        cases = rows(HELD_OUT / f"{name}.jsonl")
        turns = [engine.dialog().ask(case["text"]) for case in cases]
        for case, turn in zip(cases, turns, strict=True):
            allowed = [case["expect"]] if case["expect"] else ["refused", "clarify"]
            if destination(turn) not in allowed:
                print(f"  {turn.heard!r} -> {destination(turn)}: {turn.reply[:70]}")
        right = sum(destination(t) == c["expect"] for c, t in zip(cases, turns, strict=True))
        consulted = sum(turn.analysis is not None for turn in turns)
        score = f"{right} recognised, " if cases[0]["expect"] else ""
        counts = dict(Counter(map(destination, turns)))
        print(f"{name}: {len(cases)} turns, {score}{consulted} went to the LLM, {counts}")


def clinc(engine: Engine, data: Path) -> None:
    texts = [case["turns"][0]["text"] for case in rows(data / "clinc-oos" / "cases.jsonl")]
    turns = [engine.dialog().ask(text) for text in texts]
    for turn in turns:
        if turn.outcome not in ("refused", "answered", "clarify"):
            print(f"  {turn.heard!r} -> {destination(turn)}")
    print(f"clinc-oos: {len(turns)} turns, {dict(Counter(map(destination, turns)))}")


def small_talk(engine: Engine, data: Path) -> None:
    cases = rows(data / "clinc-oos" / "smalltalk.jsonl")
    for intent in SMALL_TALK:
        turns = [engine.dialog().ask(case["text"]) for case in cases if case["intent"] == intent]
        print(f"{intent}: {dict(Counter(map(destination, turns)))}")


def order(engine: Engine) -> None:
    """The LLM alone, with no rule or checker before or after it."""
    analyst, tasks = Analyst(engine.models.llm), load_tasks(engine.settings.tasks, engine.models)
    for title, fields in (("analysis first", Analyst.order), ("decision first", DECISION_FIRST)):
        analyst.order = fields
        for name in ("out-of-scope", "tasks"):
            cases = rows(HELD_OUT / f"{name}.jsonl")
            right = 0
            for case in cases[:: len(cases) // ORDER_SAMPLE][:ORDER_SAMPLE]:
                record = analyst.analyse(case["text"], tasks, Budget())
                right += (record.task if record and record.in_scope else None) == case["expect"]
            print(f"{title}, {name}: {right} of {ORDER_SAMPLE} right")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds clinc-oos/")
    parser.add_argument("--part", choices=["held-out", "clinc", "small-talk", "order"])
    arguments = parser.parse_args()
    settings = load_settings(SAMPLE_KB)
    reading = settings.model_copy(
        update={"reply": settings.reply.model_copy(update={"mode": "read"})}
    )
    with Engine(SAMPLE_KB, reading, keep_requests=False) as engine:
        if arguments.part in (None, "held-out"):
            held_out(engine)
        if arguments.part in (None, "clinc"):
            clinc(engine, arguments.data)
        if arguments.part in (None, "small-talk"):
            small_talk(engine, arguments.data)
        if arguments.part in (None, "order"):
            order(engine)


if __name__ == "__main__":
    main()
