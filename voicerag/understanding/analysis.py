"""The LLM's record of a turn that rules cannot decide: its analysis first, then its decision."""

import json
import logging
import re
from collections.abc import Sequence

from voicerag.budget import Budget, Cancelled
from voicerag.inference.interfaces import LanguageModel, Message
from voicerag.turn import Analysis
from voicerag.understanding.intent import Intent

_FIELDS = ("words", "in_scope", "format_ok", "task", "value")
_MAX_WORDS = 30
_MAX_QUOTED_WORDS = 8
_DEADLINE_MS = 2500
_SYSTEM = (
    "Fill in a record of what the caller said. A request is in scope only if it asks for one of "
    "the listed tasks. Copy words and values exactly."
)
_TASKS = "Tasks: report_fault (report a fault)"
_WANTED = f"{_TASKS}\nWanted: meter number, 4 digits"
_EXAMPLES = (
    (
        _TASKS,
        "my heater has broken down",
        ("broken down", True, None, "report_fault", None),
    ),
    (_TASKS, "I want to buy a new heater", ("buy a new heater", False, None, None, None)),
    (_WANTED, "it was 1180 now 4471", ("now 4471", True, True, "report_fault", "4471")),
)

log = logging.getLogger(__name__)


class Analyst:
    """Its records are advice: the code that asks for one checks it and decides."""

    def __init__(self, llm: LanguageModel) -> None:
        self._llm = llm

    def analyse(
        self, text: str, tasks: Sequence[Intent], budget: Budget, wanted: str = "", note: str = ""
    ) -> Analysis | None:
        """`wanted` describes a value to find. None if the model fails or runs out of time."""
        # Only these characters reach the grammar, so nothing a caller says can break it.
        said = re.findall(r"[A-Za-z0-9][A-Za-z0-9'-]{0,39}", text)[:_MAX_WORDS]
        if not said:
            return None
        setting = "Tasks: " + ", ".join(f"{task.name} ({task.label})" for task in tasks)
        if wanted:
            setting += f"\nWanted: {wanted}"
        question = Message("user", f"{setting}\nCaller: {' '.join(said)}\n{note}".strip())
        try:
            with budget.stage("analysis"):
                output = self._llm.complete(
                    [*self._few_shot(), question],
                    self._grammar(said, tasks, wants_value=bool(wanted)),
                    max_tokens=120,
                    should_stop=lambda: budget.cancelled() or budget.past(_DEADLINE_MS),
                    opening=f'{{"{_FIELDS[0]}":',
                    budget=budget,
                )
            budget.raise_if_cancelled()
            return Analysis(**json.loads(output)) if output else None
        except Cancelled:
            raise
        except Exception:
            log.exception("The language model failed; going on without its analysis.")
            return None

    def _few_shot(self) -> list[Message]:
        messages = [Message("system", _SYSTEM)]
        for setting, said, answers in _EXAMPLES:
            record = dict(zip(_FIELDS, answers, strict=True))
            messages += [
                Message("user", f"{setting}\nCaller: {said}"),
                Message("assistant", json.dumps({field: record[field] for field in _FIELDS})),
            ]
        return messages

    def _grammar(self, said: list[str], tasks: Sequence[Intent], *, wants_value: bool) -> str:
        """The record can name only declared tasks, and quote only the caller's own words."""
        names = " | ".join(json.dumps(json.dumps(task.name)) for task in tasks)
        fields = {
            "words": "quote",
            "in_scope": "verdict",
            "format_ok": "verdict" if wants_value else '"null"',
            "task": f'({names} | "null")',
            "value": '(quote | "null")' if wants_value else '"null"',
        }
        body = ' ", " '.join(f'"\\"{field}\\": " {fields[field]}' for field in _FIELDS)
        stretches = (said[start : start + _MAX_QUOTED_WORDS] for start in range(len(said)))
        quotes = " | ".join(
            '"' + '" (" '.join(stretch) + '"' + ")?" * (len(stretch) - 1) for stretch in stretches
        )
        return (
            f'root ::= "{{" {body} "}}"\n'
            'verdict ::= "true" | "false"\n'
            f'quote ::= "\\"" ({quotes}) "\\""\n'
        )
