"""The rehearsal, which the page follows by asking for it again."""

from collections.abc import Callable
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel

from voicerag.dialog.conversation import check_question
from voicerag.engine import Engine
from voicerag.operations.operator_routes.answers import Text
from voicerag.operations.rehearsal.background import Rehearsal
from voicerag.operations.rehearsal.figures import Probe
from voicerag.operations.rehearsal.plan import QUESTIONS_A_RUN


class Mark(BaseModel):
    question: str
    reply: str
    is_right: bool | None


def rehearsal_routes(engine: Engine, has_callers: Callable[[], bool]) -> APIRouter:
    router, rehearsal = APIRouter(prefix="/rehearsal"), Rehearsal(engine, has_callers)

    @router.get("")
    def show() -> dict[str, Any]:
        with rehearsal.lock:
            rehearsal.follow_changes()
            approved, wrong, rows = rehearsal.marks.approved(), rehearsal.marks.wrong(), []
            for question, turn in rehearsal.rows.items():
                probe = rehearsal.probes.get(question, Probe(question, "own"))
                shown = ("heard", "query", "reply", "outcome", "source", "evidence", "method")
                rows.append(
                    {key: getattr(turn, key) for key in shown}
                    | probe.findings(turn, approved.get(question))
                    | {
                        "title": engine.index.titles.get(turn.source or ""),
                        "is_wrong": question in wrong and wrong[question].reply == turn.reply,
                        "is_waiting": question in rehearsal.queue,
                    }
                )
            return {
                "rows": rows,
                "waiting": len(rehearsal.queue),
                "next_run": min(len(rehearsal.unasked()), QUESTIONS_A_RUN),
                "is_again": rehearsal.probes.keys() <= rehearsal.rows.keys(),
                "is_paused": has_callers(),
                "unnamed": [each.sentence for each in rehearsal.unnamed],
                "problem": rehearsal.problem,
            }

    @router.post("/start")
    def start() -> dict[str, Any]:
        rehearsal.follow_changes()
        with rehearsal.lock:
            rehearsal.ask(rehearsal.unasked()[:QUESTIONS_A_RUN])
        return show()

    @router.post("/stop")
    def stop() -> dict[str, Any]:
        rehearsal.stop()
        return show()

    @router.post("/ask")
    def ask(question: Text) -> dict[str, Any]:
        check_question(question.text)
        rehearsal.ask([" ".join(question.text.split())])
        return show()

    @router.post("/mark")
    def mark(given: Mark) -> dict[str, Any]:
        rehearsal.mark(given.question, given.reply, given.is_right)
        return show()

    return router
