"""The requests that callers left."""

from typing import Any

from fastapi import APIRouter

from voicerag.engine import Engine


def inbox_routes(engine: Engine) -> APIRouter:
    router = APIRouter()

    @router.get("/status")
    def status() -> dict[str, Any]:
        return {"stranded": sum(engine.requests.stranded().values())}

    @router.get("/requests")
    def requests() -> dict[str, Any]:
        return {"requests": engine.requests.records()}

    return router
