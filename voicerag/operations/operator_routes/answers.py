"""What was taught, the organisation's details, and putting a reply right."""

from datetime import date
from functools import lru_cache
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel

from voicerag.engine import Engine
from voicerag.errors import VoiceragError
from voicerag.index.search import search
from voicerag.operations.answers.details import details_of, edit_details, set_left_out
from voicerag.operations.answers.disagreements import Site
from voicerag.operations.answers.recent import Recent
from voicerag.operations.teach import forget, lesson, sharing, teach
from voicerag.settings import Settings
from voicerag.settings.load import load_settings
from voicerag.settings.own_answers import PinnedAnswer

_PASSAGES_OFFERED = 5
# The settings were replaced whole, so there is little to wait for.
_SETTLE_S = 0.1


class Lesson(BaseModel):
    """`old` is the answer being edited, and `seen` those that the operator knows it replaces."""

    questions: list[str]
    reply: str | None
    until: date | None = None
    source: str = ""
    despite: list[str] = []
    old: PinnedAnswer | None = None
    seen: list[PinnedAnswer] = []

    def answer(self) -> PinnedAnswer:
        return lesson(**self.model_dump(exclude={"old", "seen"}))


class Text(BaseModel):
    text: str


def answer_routes(engine: Engine) -> APIRouter:
    router, recent = APIRouter(), Recent(engine)
    kb, path = engine.kb, engine.settings_path
    site_of = lru_cache(1)(lambda index: Site(index.passages))

    def saved() -> Settings:
        return load_settings(kb, path if path.exists() else None)

    def in_service() -> dict[str, object]:
        return {"problems": engine.reloader.reload(settle_s=_SETTLE_S)}

    @router.get("/answers")
    def answers() -> dict[str, Any]:
        settings = saved()
        return {
            "answers": [(each, site_of(engine.index).against(each)) for each in settings.answers],
            "today": engine.today(),
            "details": details_of(settings),
            "left_out": settings.documents.exclude,
        }

    @router.get("/answers/unanswered")
    def unanswered() -> dict[str, Any]:
        groups, is_complete = recent.unanswered()
        return {"groups": groups, "is_complete": is_complete}

    @router.post("/answers/passages")
    def passages(asked: Text) -> dict[str, Any]:
        asking, embedder = {asked.text: 1}, engine.models.embedder
        hits = search(engine.index, asking, embedder, count=_PASSAGES_OFFERED, hybrid=True)
        found = [
            {"source": each.source, "headings": each.headings, "text": each.text}
            for each in (hit.passage for hit in hits)
        ]
        return {"passages": found}

    @router.post("/answers/preview")
    def preview(given: Lesson) -> dict[str, Any]:
        answer, now = given.answer(), saved().answers
        others = [each for each in now if each != given.old]
        is_gone = given.old is not None and given.old not in now
        asked = [*answer.questions, *(given.old.questions if given.old and is_gone else ())]
        turns = recent.taken_over(answer, others)
        return {
            "is_gone": is_gone,
            "replaces": sharing(others, asked),
            "takes_over": [
                {key: each[key] for key in ("heard", "query", "reply")} for each in turns
            ],
        }

    @router.post("/answers")
    def save(given: Lesson) -> dict[str, object]:
        answer = given.answer()
        if not answer.holds_on(engine.today()):
            raise VoiceragError("That last day has passed. Choose a later one, or none.")
        teach(kb, path, answer, given.old, given.seen)
        result = in_service()
        alarming = (q for q in answer.questions if engine.trial().ask(q).outcome == "safety")
        return result | {"alarming": list(alarming)}

    @router.post("/answers/remove")
    def remove(answer: PinnedAnswer) -> dict[str, object]:
        forget(kb, path, answer)
        return in_service()

    @router.post("/details")
    def save_details(changes: dict[str, tuple[str, str]]) -> dict[str, object]:
        edit_details(kb, path, changes)
        return in_service()

    @router.post("/pages/leave-out")
    def leave_out(source: Text) -> dict[str, object]:
        paths = engine.snapshot.folder.paths
        if source.text not in paths:
            raise VoiceragError("That page is no longer in use.")
        if len(paths) == 1:
            raise VoiceragError("That is the only page, and there must be one to answer from.")
        pattern = f"/{paths[source.text].relative_to(kb).as_posix()}"
        set_left_out(kb, path, pattern, is_left_out=True)
        return in_service()

    @router.post("/pages/put-back")
    def put_back(pattern: Text) -> dict[str, object]:
        set_left_out(kb, path, pattern.text, is_left_out=False)
        return in_service()

    return router
