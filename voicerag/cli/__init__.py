"""The command line: one small module a command, which parses and prints."""

import io
import logging
import sys
from importlib import import_module

import typer

from voicerag.cli.logs import PrintableRecord
from voicerag.errors import VoiceragError

COMMANDS = (
    "ask", "replay", "listen", "kiosk", "serve", "import", "init", "check", "doctor", "models",
    "eval", "calibrate", "verify", "review", "teach", "rehearse", "requests",
)  # fmt: skip
_MODULES = {"import": "import_site"}


def build_app() -> typer.Typer:
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)

    @app.callback()
    def describe() -> None:
        """Answer spoken questions from your documents, offline."""

    for name in COMMANDS:
        app.command(name)(import_module(f"voicerag.cli.{_MODULES.get(name, name)}").run)
    return app


def main() -> None:
    logging.setLogRecordFactory(PrintableRecord)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        build_app()(prog_name="voicerag")
    except VoiceragError as error:
        _report(error)
        sys.exit(2)


def _report(error: VoiceragError) -> None:
    from voicerag.cli.models import offer_to_fetch
    from voicerag.models.store import DamagedModel

    print(f"voicerag: {error}", file=sys.stderr)
    if isinstance(error, DamagedModel):
        try:
            offer_to_fetch(error)
        except VoiceragError as failure:
            _report(failure)
        except KeyboardInterrupt:
            sys.exit(130)
