"""Results and cases files, made to order."""

import json
from dataclasses import replace
from pathlib import Path

from voicerag.evaluation.cases import LabelledTurn
from voicerag.evaluation.running import Result
from voicerag.turn import Candidate, Turn


def result(outcome="answered", *, expect="answer", kind="direct", label=None, best="fees", **turn):
    """Right by default; `best` is the first candidate's source."""
    label = LabelledTurn(**{"text": "Fee?", "expect": expect, "source": ["fees"], **(label or {})})
    fields = {"heard": label.text, "query": label.text, "reply": "It is $5."}
    fields["candidates"] = (Candidate(best, "It is $5.", 0.6, turn.get("confidence")),)
    if outcome == "answered":
        fields |= {"source": best, "evidence": "It is $5.", "method": "extracted"}
    return Result("case-1", kind, label, Turn(outcome=outcome, **fields | turn))


def call(name, *results):
    return [replace(each, case=name, call=(Path(name), 1)) for each in results]


def offered(after_yes, **fields):
    return replace(result("clarify", offer="passage", **fields), after_yes=after_yes.turn)


def write_cases(path, *conversations, **fields):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps({"turns": t, **fields}) + "\n" for t in conversations))
    return path


def write_ferry(folder):
    """A knowledge folder with three cases beside it."""
    (folder / "kb").mkdir()
    (folder / "kb" / "fares.md").write_text("# Fares\n\nA bicycle ticket costs $4.\n")
    (folder / "kb" / "times.md").write_text("# Times\n\nThe last ferry leaves at 9 p.m.\n")
    fare = {"text": "How much is a bicycle ticket?", "source": "fares", "contains": "$4"}
    time = {"text": "When does the last ferry leave?", "source": "times", "contains": "9 p.m."}
    return write_cases(
        folder / "cases.jsonl",
        [{**fare, "expect": "answer"}],
        [{**time, "expect": "answer"}],
        [{"text": "Who painted the Mona Lisa?", "expect": "refuse"}],
    )
