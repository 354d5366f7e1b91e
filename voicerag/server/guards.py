"""Who may use the HTTP server: its host names, other sites' pages, request rates and the token."""

import secrets
from collections.abc import Awaitable, Callable
from ipaddress import ip_network
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from voicerag.server.admission import Refused, too_many_requests
from voicerag.server.options import ServerOptions, is_within
from voicerag.server.service import Service
from voicerag.transports.connection import Ending

_ANY_ADDRESS = (ip_network("0.0.0.0/0"), ip_network("::/0"))
_RATE_LIMITED_PATHS = ("/api/", "/metrics", "/twilio/")
_HEADERS_BY_STATUS = {
    401: {"WWW-Authenticate": "Bearer"},
    429: {"Retry-After": "1"},
    503: {"Retry-After": "5"},
}


def address_of(connection: HTTPConnection) -> str:
    return connection.client.host if connection.client else ""


def is_same_secret(given: str, expected: str) -> bool:
    return secrets.compare_digest(given.encode(), expected.encode())


def has_token(connection: HTTPConnection, token: str) -> bool:
    scheme, _, given = connection.headers.get("authorization", "").partition(" ")
    return scheme.lower() == "bearer" and is_same_secret(given.strip(), token)


def token_guard(token: str) -> Callable[[HTTPConnection], Awaitable[None]]:
    """A FastAPI dependency that wants `Authorization: Bearer TOKEN`."""

    async def require_token(connection: HTTPConnection) -> None:
        if not has_token(connection, token):
            message = "This needs the operator's token, as 'Authorization: Bearer TOKEN'."
            raise Refused("token", message, 401)

    return require_token


def refuse(service: Service, connection: HTTPConnection, refusal: Refused) -> ASGIApp:
    service.count_refusal(refusal.reason)
    if connection.scope["type"] == "websocket":
        return WebSocketClose()
    headers = _HEADERS_BY_STATUS.get(refusal.status)
    return JSONResponse({"detail": str(refusal)}, refusal.status, headers)


class Guard:
    """Middleware that checks every request before it is read, and adds protective headers."""

    def __init__(self, app: ASGIApp, service: Service) -> None:
        self._app, self._service = app, service
        ancestors = " ".join(("'self'", *service.options.allowed_origins))
        self._headers = {
            "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; "
            f"base-uri 'none'; form-action 'self'; frame-ancestors {ancestors}",
            "X-Content-Type-Options": "nosniff",
            "Referrer-Policy": "same-origin",
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        connection, app = HTTPConnection(scope), self._app
        try:
            check_host_and_origin(connection, self._service.options)
            _check_size(connection, self._service.limits.message_bytes)
            is_limited = scope["path"].startswith(_RATE_LIMITED_PATHS)
            if is_limited and not self._service.allowance_of(address_of(connection)).take():
                raise too_many_requests()
        except Refused as refusal:
            app = refuse(self._service, connection, refusal)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                # Files are checked for changes; callers' words are never kept by a cache.
                headers.setdefault("Cache-Control", "no-cache" if "etag" in headers else "no-store")
                for name, value in self._headers.items():
                    headers.setdefault(name, value)
            await send(message)

        await app(scope, receive, send_with_headers)


def check_host_and_origin(connection: HTTPConnection, options: ServerOptions) -> None:
    host = connection.headers.get("host", "").lower()
    if not _is_our_name(host, options):
        message = "This server does not answer to that host name. Add it with --allow-host."
        raise Refused("host", message, 403)
    origin = connection.headers.get("origin")
    if origin not in (None, f"http://{host}", f"https://{host}", *options.allowed_origins):
        message = "Pages from that origin may not use this server. Add it with --allow-origin."
        raise Refused("origin", message, 403)


def _check_size(connection: HTTPConnection, limit_bytes: int) -> None:
    """Starlette enforces the limit too, but refuses a stated length in plain text."""
    if int(connection.headers.get("content-length", 0)) > limit_bytes:
        message = f"The request is over the limit of {limit_bytes:,} bytes. Send less."
        raise Refused(Ending.BAD_MESSAGE, message, 413)


def _is_our_name(host: str, options: ServerOptions) -> bool:
    """Another site can point a name of its own at this server, but not an IP address."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return False
    names = {"localhost", options.host.lower(), *options.allowed_hosts}
    if options.twilio:
        names.add(urlsplit(options.twilio.url).hostname or "localhost")
    return name in names or is_within(name, _ANY_ADDRESS)
