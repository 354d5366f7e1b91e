"""`voicerag ask`: typed turns."""

import sys
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable
from contextlib import ExitStack
from typing import Annotated

import typer

from voicerag.cli import options
from voicerag.cli.printing import print_explanation, print_turn
from voicerag.decoding import decode
from voicerag.errors import VoiceragError


def run(
    question: Annotated[
        str | None,
        typer.Argument(
            help="Without it, standard input is read: a line is a turn, "
            "and an empty line starts a new conversation."
        ),
    ] = None,
    kb: options.Kb = None,
    config: options.Config = None,
    reply: options.Reply = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show the rewrite, the candidates and each check.")
    ] = False,
    journal: options.JournalFile = None,
    deliver: options.Deliver = False,
    as_json: options.Json = False,
) -> None:
    """Answer typed questions."""
    from voicerag.engine import Engine
    from voicerag.storage.journal import open_journal

    folder = options.folder_or_sample(kb)
    settings = options.settings_for(folder, config, reply)
    with ExitStack() as stack:
        records = open_journal(journal, folder, settings, by_default=False)
        if records:
            stack.callback(records.close)
        engine = stack.enter_context(Engine(folder, settings, journal=records, deliver=deliver))
        dialog = engine.dialog()
        stack.callback(lambda: dialog.close())
        all_taken = True
        for line in _typed_lines() if question is None else [question]:
            if question is None and not line:
                dialog.close()
                dialog = engine.dialog()
                continue
            try:
                turn = dialog.ask(line)
            except VoiceragError as error:
                # One bad line must not lose the rest of the input.
                print(f"voicerag: {error}", file=sys.stderr)
                all_taken = False
                continue
            print_turn(turn, as_json=as_json)
            if explain and not as_json:
                print_explanation(turn, settings.retrieval)
    if not all_taken:
        raise typer.Exit(2)


def _typed_lines() -> Iterable[str]:
    for line in sys.stdin.buffer:
        # UTF-16, as PowerShell saves it, cannot be cut into lines before it is decoded.
        rest = sys.stdin.buffer.read() if line.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) else b""
        yield from map(str.strip, decode(line + rest).removesuffix("\n").split("\n"))
