"""What `kiosk` and `serve` write while nobody watches."""

import logging
from collections.abc import Callable
from typing import TYPE_CHECKING

from voicerag.cli.printing import print_json

if TYPE_CHECKING:
    from voicerag.turn import Turn

log = logging.getLogger(__name__)


def log_to_stderr() -> None:
    logging.basicConfig(format="%(levelname)s %(message)s")
    logging.getLogger("voicerag").setLevel(logging.INFO)


def turn_reporter(*, as_json: bool) -> Callable[["Turn"], None]:
    return _print_record if as_json else _log_turn


def _print_record(turn: "Turn") -> None:
    try:
        print_json(turn.as_dict())
    except OSError as error:
        log.warning("Cannot print a turn: %s", error)


def _log_turn(turn: "Turn") -> None:
    # No words of the visitor's: the system log has neither the journal's privacy nor its expiry.
    delay_ms = turn.timings_ms.get("voice_to_voice")
    notes = [turn.outcome, turn.source, f"{delay_ms:.0f} ms" if delay_ms else None]
    log.info("Turn %d of %s: %s", turn.number, turn.conversation, ", ".join(filter(None, notes)))
