"""Every call as a transcript."""

from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Path, Query, Response

from voicerag.engine import Engine
from voicerag.storage.calls import CallFilter, find_calls, kept_audio, transcript
from voicerag.storage.journal_folders import waiting_turns


def call_routes(engine: Engine) -> APIRouter:
    router = APIRouter(prefix="/calls")
    journal = engine.journal if engine.journal and engine.journal.is_on else None

    @router.get("")
    def calls(wanted: Annotated[CallFilter, Query()]) -> dict[str, Any]:
        if journal is None:
            return {"is_off": True}
        waiting = waiting_turns(journal.path, journal.owner)
        return find_calls(journal, wanted) | {"waiting": sum(waiting.values())}

    @router.get("/{conversation}")
    def call(conversation: str) -> list[dict[str, Any]]:
        titles = engine.index.titles
        turns = transcript(journal, conversation) if journal else []
        for turn in turns:
            # The first journals have no list of citations.
            cited = turn.get("citations") or [turn] * bool(turn["evidence"])
            turn["sources"] = [(titles.get(c["source"], c["source"]), c["evidence"]) for c in cited]
        return turns

    @router.get("/{conversation}/audio/{number}")
    def audio(conversation: str, number: Annotated[int, Path(ge=0, lt=2**31)]) -> Response:
        if not (flac := journal and kept_audio(journal, conversation, number)):
            raise HTTPException(404, "That recording is no longer kept.")
        return Response(flac, media_type="audio/flac")

    return router
