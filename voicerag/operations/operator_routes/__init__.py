"""What the operator's page shows and does, a module a view. The server wants its token for all.

The routes are plain functions, so they run off the event loop that carries the calls.
"""

from collections.abc import Callable

from fastapi import APIRouter

from voicerag.engine import Engine
from voicerag.operations.operator_routes.answers import answer_routes
from voicerag.operations.operator_routes.calls import call_routes
from voicerag.operations.operator_routes.inbox import inbox_routes
from voicerag.operations.operator_routes.rehearsal import rehearsal_routes


def operator_routes(engine: Engine, has_callers: Callable[[], bool] = lambda: False) -> APIRouter:
    router = APIRouter()
    router.include_router(inbox_routes(engine))
    router.include_router(call_routes(engine))
    router.include_router(answer_routes(engine))
    router.include_router(rehearsal_routes(engine, has_callers))
    return router
