"""`voicerag serve`."""

import logging
import secrets
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from voicerag.cli import live_options, options
from voicerag.cli.signals import StopSignals
from voicerag.cli.unattended import log_to_stderr, turn_reporter
from voicerag.errors import VoiceragError

if TYPE_CHECKING:
    from voicerag.server.options import ServerOptions
    from voicerag.server.running import Ports

log = logging.getLogger(__name__)


def _port(flag: str, meaning: str) -> object:
    return typer.Option(flag, metavar="PORT", min=0, max=65_535, help=meaning)


def _value(flag: str, metavar: str, meaning: str) -> object:
    return typer.Option(flag, metavar=metavar, help=meaning)


def run(
    kb: options.Kb = None,
    config: options.Config = None,
    host: Annotated[str, _value("--host", "ADDRESS", "The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, _port("--port", "For the page and the HTTP API.")] = 8080,
    audiosocket: Annotated[int | None, _port("--audiosocket", "Take calls from Asterisk.")] = None,
    wyoming: Annotated[int | None, _port("--wyoming", "Answer Home Assistant.")] = None,
    max_callers: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Calls at once; by default two a core, at most 8."),
    ] = None,
    hosts: Annotated[
        list[str] | None, _value("--allow-host", "NAME", "A host name of this server. Repeatable.")
    ] = None,
    origins: Annotated[
        list[str] | None, _value("--allow-origin", "URL", "A site that may embed it. Repeatable.")
    ] = None,
    addresses: Annotated[
        list[str] | None,
        _value("--allow-address", "IP", "Who may use AudioSocket and Wyoming. Repeatable."),
    ] = None,
    cert: Annotated[Path | None, _value("--cert", "FILE", "A PEM certificate, for HTTPS.")] = None,
    key: Annotated[Path | None, _value("--key", "FILE", "The certificate's private key.")] = None,
    twilio: Annotated[
        str | None, _value("--twilio", "URL", "Take Twilio's calls at this public address.")
    ] = None,
    transfer_to: Annotated[
        str | None, _value("--twilio-transfer", "NUMBER", "Where Twilio sends a hand-over.")
    ] = None,
    journal: options.JournalFile = None,
    no_journal: live_options.NoJournal = False,
    reply: options.Reply = None,
    as_json: options.Json = False,
) -> None:
    """Answer many callers: a web page, an HTTP API, the phone and Home Assistant."""
    if key and not cert:
        raise VoiceragError("--key needs --cert as well.")
    log_to_stderr()
    with StopSignals() as signals:
        import asyncio
        from contextlib import closing

        from voicerag.live.serving import serving
        from voicerag.operations.operator_routes import operator_routes
        from voicerag.server import arguments
        from voicerag.server.options import LOOPBACK, ServerOptions
        from voicerag.server.running import Ports, favour_audio, run_server
        from voicerag.server.service import Service

        given_token = arguments.token_from_environment()
        chosen = ServerOptions(
            host=host,
            port=port,
            audiosocket_port=audiosocket,
            wyoming_port=wyoming,
            max_callers=max_callers or arguments.default_max_callers(),
            token=given_token or secrets.token_urlsafe(24),
            allowed_hosts=frozenset(map(arguments.parse_host, hosts or ())),
            allowed_origins=tuple(map(arguments.parse_origin, origins or ())),
            allowed_addresses=tuple(map(arguments.parse_network, addresses or ())) or LOOPBACK,
            certificate=cert,
            key=key,
            twilio=arguments.parse_twilio(twilio, transfer_to),
        )
        folder = options.folder_or_sample(kb)
        settings = live_options.with_live_options(
            options.settings_for(folder, config, reply),
            None,
            None,
            journal=journal,
            no_journal=no_journal,
        )
        if settings.timezone is None and time.tzname[0] == "UTC":
            log.warning('"Today" and "open now" go by UTC. Set `timezone` in voicerag.toml.')
        with Ports(chosen) as ports:
            log.info("Loading the documents and models.")
            with (
                serving(folder, settings, journal, config) as engine,
                closing(Service(engine, chosen, turn_reporter(as_json=as_json))) as service,
            ):
                favour_audio()
                asyncio.run(
                    run_server(
                        service,
                        ports,
                        signals.counted(),
                        operator_routes=operator_routes(engine, lambda: service.lines.in_use > 0),
                        on_ready=lambda: _announce(ports, chosen, has_token=bool(given_token)),
                    )
                )
    log.info("Stopped.")


def _announce(ports: "Ports", chosen: "ServerOptions", *, has_token: bool) -> None:
    from voicerag.server.arguments import TOKEN_VARIABLE
    from voicerag.server.listeners import address_text
    from voicerag.server.options import LOOPBACK, is_within

    allowed = ", ".join(map(str, chosen.allowed_addresses))
    for name, bound in ports.tcp.items():
        log.info("Taking %s on %s, from %s.", name, address_text(bound), allowed)
    if not (ports.tls or is_within(ports.http.getsockname()[0], LOOPBACK)):
        log.warning("Browsers on other machines need HTTPS for the microphone: --cert, or a proxy.")
    # A terminal is the operator's own; a log may be read by others.
    if not has_token and sys.stderr.isatty():
        log.info("The operator's page: %s/operator.html#token=%s", ports.url, chosen.token)
    elif not has_token:
        log.info("Set %s to use the operator's page and /metrics.", TOKEN_VARIABLE)
    log.info("Ready for %d callers at %s", chosen.max_callers, ports.url)
