"""`voicerag listen`."""

import sys
from typing import TYPE_CHECKING

from voicerag.cli import live_options, options
from voicerag.cli.signals import StopSignals

if TYPE_CHECKING:
    from voicerag.engine import Engine


def run(
    kb: options.Kb = None,
    config: options.Config = None,
    microphone: live_options.Input = None,
    speaker: live_options.Output = None,
    half_duplex: live_options.HalfDuplex = False,
    journal: options.JournalFile = None,
    no_journal: live_options.NoJournal = False,
    reply: options.Reply = None,
    as_json: options.Json = False,
) -> None:
    """Hold a conversation on the microphone. Ctrl-C ends it."""
    with StopSignals() as signals:
        from voicerag.audio.devices import choose_devices
        from voicerag.live.serving import serving

        folder = options.folder_or_sample(kb)
        settings = live_options.with_live_options(
            options.settings_for(folder, config, reply),
            microphone,
            speaker,
            half_duplex=half_duplex,
            journal=journal,
            no_journal=no_journal,
        )
        choose_devices(settings.devices)  # Fail before the wait for the models.
        print("Loading the documents and models.", file=sys.stderr)
        with serving(folder, settings, journal) as engine:
            _converse(engine, signals, as_json=as_json)


def _converse(engine: "Engine", signals: StopSignals, *, as_json: bool) -> None:
    from rich.console import Console

    from voicerag.cli.listen_display import Display, Meter
    from voicerag.live.pipeline import Pipeline
    from voicerag.transports.sound_card import SoundCardTransport

    console = Console(stderr=True)
    display = (Meter if console.is_terminal else Display)(console, as_json=as_json)
    was_invited = False
    with (
        display,
        Pipeline(engine, display) as pipeline,
        SoundCardTransport(pipeline, engine.settings.devices) as transport,
    ):
        for _ in signals.ticks():
            audio_flows = transport.tend()
            if audio_flows and not was_invited:
                display.note(f"{transport.status} Ask a question; Ctrl-C ends.")
            was_invited = audio_flows
            display.draw(audio_flows=audio_flows)
            if engine.journal:
                engine.journal.expire()
