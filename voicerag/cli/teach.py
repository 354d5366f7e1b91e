"""`voicerag teach`: the operator's own answer to a question."""

from pathlib import Path
from typing import Annotated

import typer

from voicerag.cli import options
from voicerag.cli.printing import print_turn, say
from voicerag.errors import VoiceragError

Question = Annotated[
    str | None,
    typer.Argument(help="Without it, go through what callers asked and were not surely told."),
]
Reply = Annotated[str | None, typer.Argument(help="What to say, word for word.")]
Also = Annotated[
    list[str] | None, typer.Option(metavar="QUESTION", help="Another wording; may be repeated.")
]
Refuse = Annotated[bool, typer.Option("--refuse", help="Never answer this question.")]


def run(
    question: Question = None,
    reply: Reply = None,
    also: Also = None,
    refuse: Refuse = False,
    kb: options.Kb = None,
    config: options.Config = None,
    journal: options.JournalFile = None,
    as_json: options.Json = False,
) -> None:
    """Put an answer right, without editing the documents."""
    if question is None and (also or refuse or as_json):
        raise VoiceragError('Name the question: voicerag teach "QUESTION" "REPLY".')
    if question is not None and refuse == (reply is not None):
        raise VoiceragError(
            'Give either a reply or --refuse: voicerag teach "QUESTION" "REPLY", each in quotes.'
        )
    from voicerag.cli.teach_walk import walk
    from voicerag.operations.teach import teach

    folder = options.folder_or_sample(kb)
    if question is None:
        taught = walk(folder, config, journal)
    else:
        taught = [question, *(also or ())]
        saved = teach(folder, config, taught, reply)
        say(f"Saved in {saved.path}.")
        for wording in saved.left:
            say(f'"{wording}" keeps its earlier reply. To change that too, name it with --also.')
    if taught:
        _show(folder, config, taught, as_json=as_json)


def _show(folder: Path, config: Path | None, taught: list[str], *, as_json: bool) -> None:
    from voicerag.engine import Engine, read_documents

    settings = options.settings_for(folder, config, options.ReplyMode.READ)
    try:
        documents = read_documents(folder, settings)
    except VoiceragError as error:  # The answer is saved, so the command has not failed.
        typer.echo(f"The answer cannot be tried yet. {error}", err=True)
        return
    with Engine(folder, settings, keep_requests=False, folder=documents) as engine:
        turns = [engine.dialog().ask(question) for question in taught]
    for turn in turns:
        print_turn(turn, as_json=as_json)
    if any(turn.outcome == "safety" for turn in turns):
        typer.echo("That sounds like an emergency, and the [safety] reply comes first.", err=True)
        raise typer.Exit(1)
