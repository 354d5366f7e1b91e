"""The life of a server process, from binding its ports to the last reply."""

import asyncio
import gc
import logging
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import Self

import uvicorn
from fastapi import APIRouter

from voicerag.errors import VoiceragError
from voicerag.kiosk.systemd import Systemd
from voicerag.live.cache_warmer import shared_warmer
from voicerag.live.turn_model import warm_up
from voicerag.server.app import build_app
from voicerag.server.home_assistant import serve_wyoming
from voicerag.server.http_protocol import with_request_deadline
from voicerag.server.listeners import (
    Handler,
    TcpService,
    address_text,
    bind,
    serve_audiosocket,
    tls_context,
)
from voicerag.server.options import ServerOptions
from voicerag.server.phone_call import busy_frames
from voicerag.server.service import Service

log = logging.getLogger(__name__)

_HANDLERS: dict[str, Handler] = {"audiosocket": serve_audiosocket, "wyoming": serve_wyoming}
_TICK_S = 0.05
_PING_S = 10
# Time for an exchange to ask why its last call came back.
_LINGER_S = 0.5
_SWITCH_S = 0.001


class Ports:
    """Bound at once, and listened on only when the models are ready."""

    def __init__(self, options: ServerOptions) -> None:
        given = {
            "port": options.port,
            "audiosocket": options.audiosocket_port,
            "wyoming": options.wyoming_port,
        }
        numbers = [port for port in given.values() if port]
        if len(set(numbers)) < len(numbers):
            raise VoiceragError("Give --port, --audiosocket and --wyoming a different port each.")
        self.tls = tls_context(options.certificate, options.key) if options.certificate else None
        with ExitStack() as stack:
            self.tcp = {
                name: stack.enter_context(bind(options.host, port, f"--{name}"))
                for name, port in given.items()
                if port is not None
            }
            self._closing = stack.pop_all()
        self.http = self.tcp.pop("port")
        self.url = f"{'https' if self.tls else 'http'}://{address_text(self.http)}"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.close()


class _HttpServer(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Uvicorn's own handlers would close every WebSocket in the middle of its reply."""
        yield


def favour_audio() -> None:
    """Keep Python from pausing the event loop for long. Call it once everything is loaded."""
    # A full collection would otherwise walk every object of the libraries and the index.
    gc.collect()
    gc.freeze()
    # The loop waits this long for a computing thread after each read and write.
    sys.setswitchinterval(_SWITCH_S)


async def run_server(
    service: Service,
    ports: Ports,
    stop_requests: Callable[[], int],
    operator_routes: APIRouter | None = None,
    on_ready: Callable[[], None] = lambda: None,
) -> None:
    """Serve until asked to stop, then let the turns under way finish, unless asked twice."""
    engine, systemd = service.engine, Systemd()
    # A thread for each call that is opening or closing, and some for typed questions and chores.
    threads = ThreadPoolExecutor(service.options.max_callers + 4, "voicerag-server")
    asyncio.get_running_loop().set_default_executor(threads)
    _load_speech_models(service)
    http = _HttpServer(_http_config(service, ports, operator_routes))
    tcp = {name: TcpService(service, _HANDLERS[name]) for name in ports.tcp}
    for name, listener in tcp.items():
        await listener.start(ports.tcp[name])
    serving = asyncio.create_task(http.serve([ports.http]))
    while not (http.started or serving.done()):
        await asyncio.sleep(_TICK_S)
    on_ready()
    chores = asyncio.create_task(_do_chores(service))
    with shared_warmer(engine) as warmer:
        while not (stop_requests() or serving.done()):
            if not service.is_hung:
                systemd.alive()
            if service.is_idle:
                warmer.step()
            await asyncio.sleep(_TICK_S)
    systemd.stopping()
    chores.cancel()
    await _let_callers_finish(service, stop_requests)
    await asyncio.gather(*(listener.stop() for listener in tcp.values()))
    http.should_exit = True
    await serving


def _load_speech_models(service: Service) -> None:
    """Now, so that the first caller does not wait for them."""
    models = service.engine.models
    models.new_detector()
    if models.turn_model:
        warm_up(models.turn_model)
    busy_frames(models.voice)


async def _do_chores(service: Service) -> None:
    while True:
        service.conversations.expire()
        await asyncio.to_thread(service.check_stores)
        await asyncio.sleep(60)


async def _let_callers_finish(service: Service, stop_requests: Callable[[], int]) -> None:
    service.lines.is_closing = True
    if service.lines.in_use or not service.questions.is_empty:
        log.info("Stopping once the replies under way are over. Signal again to stop now.")
        while service.lines.in_use or not service.questions.is_empty:
            service.is_hurried = stop_requests() > 1
            await asyncio.sleep(_TICK_S)
        await asyncio.sleep(_LINGER_S)


def _http_config(
    service: Service, ports: Ports, operator_routes: APIRouter | None
) -> uvicorn.Config:
    limits, tls = service.limits, ports.tls
    return uvicorn.Config(
        build_app(service, operator_routes),
        http=with_request_deadline(limits.request_s),
        lifespan="off",
        log_config=None,
        log_level="error",
        access_log=False,
        server_header=False,
        limit_concurrency=limits.connections,
        timeout_graceful_shutdown=round(limits.stall_s),
        ws_max_size=limits.message_bytes,
        ws_per_message_deflate=False,
        ws_ping_interval=_PING_S,
        ws_ping_timeout=_PING_S,
        ssl_context_factory=(lambda *_: tls) if tls else None,
    )
