"""What the operator's page shows and does. The server puts these routes behind its token."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime, timedelta
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Query
from pydantic import BaseModel

from voicerag.engine import Engine
from voicerag.inference.interfaces import Vectors
from voicerag.operations.review.findings import review
from voicerag.operations.teach import teach
from voicerag.settings.load import load_settings
from voicerag.storage.journal import read_records, waiting_turns
from voicerag.storage.journal_folders import View
from voicerag.understanding.utterance import gist

MOST_ROWS = 50
_MOST_DAYS = 366


class Lesson(BaseModel):
    questions: list[str]
    reply: str


def operator_routes(engine: Engine, kb: Path, config: Path | None) -> APIRouter:
    """The routes are plain functions, so they run off the event loop that carries the calls."""
    router = APIRouter()

    def embed(texts: Sequence[str]) -> Vectors:
        # One at a time, so that no caller waits for a whole batch.
        return np.vstack([engine.models.embedder.embed([text]) for text in texts])

    @router.get("/review")
    def show_review(days: Annotated[int, Query(ge=1, le=_MOST_DAYS)] = 7) -> dict[str, Any]:
        since = datetime.now(engine.settings.timezone).date() - timedelta(days - 1)
        journal = engine.journal
        records, waiting = [], 0
        if journal and journal.is_on and journal.path.exists():
            records = read_records(journal.path, since, View(journal.owner))
            waiting = sum(waiting_turns(journal.path, journal.owner).values())
        findings = review(records, embed)
        # From the file, since the engine takes a moment to notice what was just taught.
        answers = load_settings(kb, config).answers
        taught = {gist(question) for answer in answers for question in answer.questions}
        lists = findings.unanswered, findings.failed_checks
        return {
            "has_journal": journal is not None and journal.is_on,
            "waiting": waiting,
            "total": findings.total,
            "days": findings.days,
            "unanswered": [
                asdict(group) | {"is_taught": gist(group.question) in taught}
                for group in findings.unanswered[:MOST_ROWS]
            ],
            "failed_checks": findings.failed_checks[:MOST_ROWS],
            "left_out": sum(len(rows[MOST_ROWS:]) for rows in lists),
        }

    @router.get("/requests")
    def show_requests() -> dict[str, Any]:
        newest_first = engine.requests.records()[::-1]
        for record in newest_first:
            del record["folder"]
        # Only what the desk has been sent may be left out.
        sent = [record for record in newest_first if record["delivery"] == "delivered"]
        unsent = [record for record in newest_first if record["delivery"] != "delivered"]
        unsent.sort(key=lambda record: record["delivery"] != "pending")
        return {
            "requests": unsent + sent[:MOST_ROWS],
            "left_out": len(sent[MOST_ROWS:]),
            "stranded": sum(engine.requests.stranded().values()),
        }

    @router.post("/teach")
    def teach_answer(lesson: Lesson) -> dict[str, Any]:
        saved = teach(kb, config, lesson.questions, lesson.reply)
        return {"file": saved.path.name, "left": saved.left}

    return router
