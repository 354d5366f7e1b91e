"""`voicerag kiosk`."""

import logging
from typing import Annotated

import typer

from voicerag.bundled import SAMPLE_KB
from voicerag.cli import live_options, options
from voicerag.cli.signals import StopSignals
from voicerag.cli.unattended import log_to_stderr, turn_reporter
from voicerag.errors import VoiceragError

log = logging.getLogger(__name__)


def run(
    kb: options.Kb = None,
    sample: Annotated[bool, typer.Option("--sample", help="Serve the sample clinic.")] = False,
    config: options.Config = None,
    microphone: live_options.Input = None,
    speaker: live_options.Output = None,
    half_duplex: live_options.HalfDuplex = False,
    journal: options.JournalFile = None,
    no_journal: live_options.NoJournal = False,
    reply: options.Reply = None,
    as_json: options.Json = False,
) -> None:
    """Serve visitors unattended, with no terminal. SIGTERM stops it."""
    if sample == (kb is not None):
        raise VoiceragError(
            "Say what the kiosk answers from: either --kb DIR for your own documents, "
            "or --sample for the made-up clinic."
        )
    log_to_stderr()
    with StopSignals() as signals:
        from voicerag.kiosk.service import serve

        folder = kb or SAMPLE_KB
        settings = live_options.with_live_options(
            options.settings_for(folder, config, reply),
            microphone,
            speaker,
            half_duplex=half_duplex,
            journal=journal,
            no_journal=no_journal,
        )
        report = turn_reporter(as_json=as_json)
        serve(folder, settings, journal, signals.ticks(), report, config)
    log.info("Stopped.")
