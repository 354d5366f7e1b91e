"""A dialog on scripted models, for a made-up garage."""

import json
import re
from dataclasses import replace

from tests.fakes import FakeActs, FakeJudge, FakeLanguageModel, fake_models
from voicerag.answer.records import Evidence
from voicerag.dialog.caller import NOT_ON_PHONE
from voicerag.dialog.conversation import Dialog
from voicerag.dialog.desk import Desk
from voicerag.dialog.expectations import Expectations
from voicerag.dialog.questions import Memory, Questions
from voicerag.dialog.router import Router
from voicerag.dialog.snapshot import Snapshot
from voicerag.documents.folder import Folder
from voicerag.index.index import build_index
from voicerag.settings import Settings
from voicerag.turn import Citation, Turn
from voicerag.understanding.phrase_cache import PhraseCache

GARAGE = {
    "name": "the garage",
    "contact": "Ring the office.",
    "safety": {"phrases": ["he is not breathing", "gas leak"], "reply": "Dial 112 now."},
    "handoff": {"reply": "Ring the bell for a person."},
    "tasks": [
        {
            "name": "cancel_service",
            "label": "cancel a service",
            "examples": ["cancel my service"],
            "parameters": [
                {"name": "job", "question": "Which job?", "format": "3 letters then 3 digits"}
            ],
        },
        {
            "name": "call_back",
            "examples": ["call me back"],
            "parameters": [
                {"name": "name", "question": "Your name?", "format": "name"},
                {"name": "number", "question": "Your number?", "format": "phone"},
            ],
        },
    ],
}


class FakeQuestions:
    go_on = Questions.go_on

    def answer(self, heard, query, memory, now, budget):
        turn = Turn(heard=heard, query=heard, outcome="refused", reply="I don't know.")
        if "open" in heard or "fee" in heard:
            turn = replace(turn, outcome="answered", reply="A fact.", source="facts")
            turn = replace(turn, evidence="The fact.", citations=(Citation("facts", "The fact."),))
            turn = replace(turn, confidence=0.5 if "maybe" in heard else None)
        if "price" in heard:
            turn = replace(turn, outcome="clarify", reply="For a van?")
        elif memory.asked_back:
            turn = replace(turn, outcome="answered", reply="A price.")
        found = Evidence("The fact.", "facts", ("Fees",)) if turn.confidence else None
        return turn, Memory(options=("van", "car") * (turn.outcome == "clarify"), last_answer=found)


def record(words, task, value=None, *, in_scope=True, format_ok=None):
    fields = {"words": words, "in_scope": in_scope, "format_ok": format_ok}
    return json.dumps({**fields, "task": task, "value": value})


def sees_requests(prompt):
    """Says yes only where it is asked about a task, and the caller began with that task's words."""
    is_about_a_task = "the customer want to" in prompt
    return (
        5
        if is_about_a_task and re.search(r'(?i): "?(cancel my service|call me back)', prompt)
        else -5
    )


def snapshot(
    settings=GARAGE,
    *,
    judge=None,
    llm=None,
    documents=(),
    acts=(),
    is_open=None,
    questions=None,
):
    settings = Settings.model_validate(settings)
    judge = judge or FakeJudge(sees_requests)
    models = fake_models(settings, judge=judge, llm=llm or FakeLanguageModel(), acts=FakeActs(acts))
    router = Router(settings, models, PhraseCache(models.embedder))
    index = build_index(documents, models.embedder, None)
    expectations = Expectations(settings.name, index, models.embedder)
    desk = Desk(settings, router.task_turns, lambda now: is_open)
    return Snapshot(
        settings, Folder(()), index, router, questions or FakeQuestions(), expectations, desk
    )


def dialog(
    settings=GARAGE,
    *,
    take=lambda request: None,
    journal=None,
    caller=NOT_ON_PHONE,
    clock=None,
    **parts,
):
    current = snapshot(settings, **parts)
    return Dialog(lambda: current, take, journal, caller, clock)


def talk(*texts, **options):
    conversation = dialog(**options)
    return [conversation.ask(text) for text in texts]
