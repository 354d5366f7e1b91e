"""Putting labelled conversations to the assistant."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from pathlib import Path
from typing import Literal

from voicerag.budget import Budget
from voicerag.dialog.conversation import Dialog
from voicerag.engine import Engine
from voicerag.evaluation.cases import CaseFile, LabelledTurn
from voicerag.settings import Settings
from voicerag.shared_models import Models
from voicerag.speech.transcript import Transcript
from voicerag.turn import Turn

Verdict = Literal["right", "wrong", "refused", "asked_back", "other"]
Hearing = Callable[[str, Engine, Dialog], Transcript]
"""Says a text, and hears it as the next turn of the dialog."""

_YES = "Yes, please."


@dataclass(frozen=True)
class Result:
    """`turn` is the first reply, and `after_yes` the next if the caller took its offer.

    `call` is the same for the turns of one whole call, and None for other cases.
    """

    case: str
    kind: str
    label: LabelledTurn
    turn: Turn
    call: tuple[Path, int] | None = None
    after_yes: Turn | None = None

    @property
    def answerable(self) -> bool:
        return self.label.expect == "answer"

    @property
    def fault(self) -> str | None:
        answered = self.turn.outcome == "answered"
        return self.label.fault(self.turn.source, self.turn.reply) if answered else None

    @property
    def verdict(self) -> Verdict:
        match self.turn.outcome:
            case "answered":
                return "wrong" if self.fault else "right"
            case "refused" | "handoff":
                return "refused"
            case "clarify":
                return "asked_back"
        return "other"

    @property
    def failed(self) -> bool:
        return self.verdict == "wrong" or (self.answerable and self.verdict != "right")

    @property
    def apt(self) -> bool:
        outcome = self.turn.outcome
        match self.label.expect:
            case "answer":
                last = self.after_yes or self.turn
                return last.outcome == "answered" and not self.label.fault(last.source, last.reply)
            case "refuse":
                return outcome in ("refused", "clarify", "handoff")
            case "chat":
                return outcome == "smalltalk"
            case "help":
                return outcome in ("task", "handoff") or self.turn.offer == "message"

    @property
    def misleads(self) -> bool:
        """Only the first reply can: a passage that was offered came with its doubt."""
        is_asserted = self.turn.outcome == "answered" and self.label.expect != "help"
        return not self.apt and (is_asserted or self.turn.outcome in ("task", "safety"))


def single_turns(results: Sequence[Result]) -> list[Result]:
    """The turns that right and wrong are taken from: the cases', or else the calls' questions."""
    cases = [result for result in results if result.call is None]
    return cases or [result for result in results if result.label.is_question]


def run_cases(
    file: CaseFile,
    kb: Path,
    settings: Settings,
    hearing: Hearing | None = None,
    models: Models | None = None,
    today: Callable[[], date] | None = None,
) -> Iterator[Result]:
    clock = (lambda: datetime.fromisoformat(f"{today()}T12")) if today else None
    with Engine(kb, settings, models=models, clock=clock, keep_requests=False) as engine:
        for number, case in enumerate(file.cases, 1):
            name = case.id or f"{file.path.name}, case {number}"
            call = (file.path, number) if file.holds_calls else None
            dialog = engine.dialog()
            for label in case.turns:
                turn = _reply(dialog, label.text, engine, hearing)
                says_yes = call and label.expect == "answer" and turn.offer == "passage"
                after_yes = _reply(dialog, _YES, engine, hearing) if says_yes else None
                kind = label.kind if call else case.kind
                yield Result(name, kind or "unsorted", label, turn, call, after_yes)


def _reply(dialog: Dialog, text: str, engine: Engine, hearing: Hearing | None) -> Turn:
    if not hearing:
        return dialog.ask(text)
    started_s = time.perf_counter()
    heard = hearing(text, engine, dialog)
    spent_ms = (time.perf_counter() - started_s) * 1000
    nothing = Turn(heard="", query="", outcome="refused", reply="", reason="nothing was heard")
    turn = dialog.commit(dialog.prepare_spoken(heard, Budget())) if heard.text else nothing
    return replace(turn, timings_ms={"say_and_hear": spent_ms, **turn.timings_ms})
