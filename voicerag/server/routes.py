"""The routes that callers and exchanges use (docs/api.md)."""

from uuid import UUID

from fastapi import APIRouter, HTTPException, Request, WebSocket
from fastapi.responses import JSONResponse, PlainTextResponse
from pydantic import BaseModel, ValidationError
from starlette.requests import ClientDisconnect

from voicerag.audio import HEARING_RATE, SPEAKING_RATE
from voicerag.dialog.lines import greeting
from voicerag.server.admission import Refused
from voicerag.server.browser_call import BrowserCall
from voicerag.server.guards import address_of, has_token
from voicerag.server.options import is_within
from voicerag.server.records import record_for
from voicerag.server.service import Service
from voicerag.transports.browser import RATES, BrowserConnection
from voicerag.transports.websocket import Socket


class Question(BaseModel):
    text: str
    conversation: str | None = None


def public_routes(service: Service) -> APIRouter:
    router, token = APIRouter(), service.options.token

    @router.api_route("/healthz", methods=["GET", "HEAD"])
    async def health() -> PlainTextResponse:
        if service.lines.is_closing:
            return PlainTextResponse("stopping", 503)
        if service.is_hung:
            return PlainTextResponse("hung", 503)
        # Still 200, or a proxy would turn away the callers who can be answered.
        failing = ", ".join(service.failing_stores)
        return PlainTextResponse(f"degraded: cannot write to store: {failing}" if failing else "ok")

    @router.api_route("/readyz", methods=["GET", "HEAD"])
    async def readiness() -> PlainTextResponse:
        has_room = service.lines.has_room
        return PlainTextResponse("ready") if has_room else PlainTextResponse("busy", 503)

    @router.get("/api/about")
    async def about() -> dict[str, str]:
        settings = service.engine.settings
        return {"name": settings.name, "greeting": greeting(settings), "contact": settings.contact}

    @router.post("/api/ask")
    async def ask(request: Request) -> JSONResponse:
        question, address = await _question_in(request), address_of(request)
        if not question.conversation:
            dialog = service.engine.dialog()
        elif found := service.conversations.find(f"http {question.conversation}"):
            dialog = found
        else:
            detail = 'That conversation is unknown or has expired. Leave out "conversation".'
            raise HTTPException(404, detail)
        turn = await service.questions.ask(dialog, question.text, "http", address)
        service.conversations.keep(f"http {turn.conversation}", dialog, address)
        return JSONResponse(record_for(turn, is_operator=has_token(request, token)))

    @router.websocket("/api/talk")
    async def talk(
        websocket: WebSocket, rate: int = HEARING_RATE, output_rate: int = SPEAKING_RATE
    ) -> None:
        await websocket.accept()
        socket = Socket(websocket)
        if rate in RATES and output_rate in RATES:
            page = BrowserConnection(socket, rate, output_rate)
            call = BrowserCall(service, page, is_operator=has_token(websocket, token))
            await call.run(address_of(websocket))
        else:
            message = f"The rate and the output_rate must each be one of {RATES} Hz."
            await socket.send({"type": "closed", "reason": "bad-message", "message": message})
            await socket.close()

    def require_exchange(request: Request) -> None:
        if not is_within(address_of(request), service.options.allowed_addresses):
            raise Refused("address", "This address is not allowed. See --allow-address.", 403)

    @router.post("/api/calls/{call_id}")
    async def announce(request: Request, call_id: UUID) -> PlainTextResponse:
        require_exchange(request)
        service.note_callers_number(str(call_id), (await request.body()).decode("latin-1"))
        return PlainTextResponse("ok")

    @router.get("/api/calls/{call_id}")
    async def ending(request: Request, call_id: str) -> PlainTextResponse:
        require_exchange(request)
        found = service.endings.get(call_id.lower())
        return PlainTextResponse(found) if found else PlainTextResponse("unknown", 404)

    return router


async def _question_in(request: Request) -> Question:
    """Whatever its Content-Type says, so that a bare `curl -d` works."""
    try:
        return Question.model_validate_json(await request.body())
    except (ValidationError, ClientDisconnect):
        detail = 'Send UTF-8 JSON such as {"text": "When do you open?", "conversation": "ID"}.'
        raise HTTPException(400, detail) from None
