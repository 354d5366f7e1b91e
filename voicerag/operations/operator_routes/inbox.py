"""The requests that callers left, and what keeps them from the desk."""

from contextlib import suppress
from typing import Annotated, Any

from fastapi import APIRouter, Body, HTTPException, Query

from voicerag.engine import Engine
from voicerag.errors import VoiceragError
from voicerag.storage.inbox import PAGE_ROWS, inbox_page
from voicerag.storage.wording import written


def inbox_routes(engine: Engine) -> APIRouter:
    router, store = APIRouter(), engine.requests

    @router.get("/requests")
    def requests(
        done: bool = False, text: str = "", page: Annotated[int, Query(ge=0, le=10**6)] = 0
    ) -> dict[str, Any]:
        found = inbox_page(store, is_done=done, text=text, page=page)
        for request in (each for thread in found["threads"] for each in thread["requests"]):
            title, details = written(request["task"], request["values"], engine.settings)
            request |= {"title": title, "details": details, "folder": None}
        return found | {"page_rows": PAGE_ROWS}

    @router.post("/requests/done")
    def mark(ids: Annotated[list[str], Body()], done: Annotated[bool, Body()]) -> None:
        """By the ids that the desk saw, so that a correction which has just come stays to do."""
        if not store.mark_done(ids, is_done=done):
            raise HTTPException(404, "That request has been erased.")

    @router.get("/status")
    def status() -> dict[str, Any]:
        """It must not fail with the store, since the page signs in by it."""
        found: dict[str, Any] = {}
        with suppress(VoiceragError):
            found = store.counts() | {"stranded": sum(store.stranded().values())}
        journal = engine.journal
        return found | {
            "today": engine.today(),
            "has_destination": engine.settings.requests.has_destination,
            "takes_requests": engine.settings.takes_requests,
            "store_fails": store.is_failing or not found,
            "journal_fails": bool(journal and journal.is_failing),
        }

    return router
