"""Twilio's three requests: a call comes in, its audio streams, and it comes back."""

from urllib.parse import parse_qsl
from xml.sax.saxutils import escape, quoteattr

from fastapi import APIRouter, Request, Response, WebSocket
from starlette.requests import HTTPConnection

from voicerag.server.admission import Refused
from voicerag.server.guards import is_same_secret
from voicerag.server.options import TwilioOptions
from voicerag.server.phone_call import BUSY, answer_phone
from voicerag.server.service import Service, is_diallable
from voicerag.transports.connection import Ending
from voicerag.transports.twilio import TwilioConnection, signature
from voicerag.transports.websocket import Socket

_NEEDS_NOBODY = (Ending.GOODBYE, Ending.SILENCE, Ending.HUNG_UP)


def twilio_routes(service: Service, twilio: TwilioOptions) -> APIRouter:
    router = APIRouter(prefix="/twilio")
    stream_url = f"wss{twilio.url.removeprefix('https')}/twilio/stream"

    def transfer(fields: dict[str, str]) -> str:
        if not twilio.transfer_to:
            return "<Hangup/>"
        # Twilio passes the caller's id on, and carriers may reject one that is no number.
        rung = fields.get("To", "")
        shows_ours = is_diallable(rung) and not is_diallable(fields.get("From", ""))
        caller_id = f" callerId={quoteattr(rung)}" if shows_ours else ""
        return f"<Dial{caller_id}>{escape(twilio.transfer_to)}</Dial>"

    def check(request: HTTPConnection, urls: list[str], fields: list[tuple[str, str]]) -> None:
        given = request.headers.get("x-twilio-signature", "")
        if not any(is_same_secret(given, signature(twilio.auth_token, u, fields)) for u in urls):
            message = "The signature is wrong. Check --twilio and TWILIO_AUTH_TOKEN."
            raise Refused("signature", message, 403)

    async def signed_fields(request: Request) -> dict[str, str]:
        fields = parse_qsl((await request.body()).decode("latin-1"), keep_blank_values=True)
        query = f"?{request.url.query}" if request.url.query else ""
        check(request, [f"{twilio.url}{request.url.path}{query}"], fields)
        return dict(fields)

    @router.post("/voice")
    async def incoming(request: Request) -> Response:
        fields = await signed_fields(request)
        if not service.lines.has_room:
            service.count_refusal(Ending.BUSY)
            return _twiml(f"<Say>{BUSY}</Say>{transfer(fields)}")
        service.note_callers_number(fields.get("CallSid", ""), fields.get("From", ""))
        return _twiml(
            f"<Connect><Stream url={quoteattr(stream_url)}/></Connect>"
            f"<Redirect>{escape(twilio.url)}/twilio/after</Redirect>"
        )

    @router.websocket("/stream")
    async def stream(websocket: WebSocket) -> None:
        # Twilio may sign a WebSocket's address with a final slash.
        check(websocket, [stream_url, f"{stream_url}/"], [])
        await websocket.accept()
        await answer_phone(service, "twilio", TwilioConnection(Socket(websocket)))

    @router.post("/after")
    async def came_back(request: Request) -> Response:
        fields = await signed_fields(request)
        ending = service.endings.get(fields.get("CallSid", ""))
        return _twiml("<Hangup/>" if ending in _NEEDS_NOBODY else transfer(fields))

    return router


def _twiml(verbs: str) -> Response:
    document = f'<?xml version="1.0" encoding="UTF-8"?><Response>{verbs}</Response>'
    return Response(document, media_type="text/xml")
