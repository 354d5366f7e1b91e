"""`voicerag teach`: the operator's own answer to a question."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from voicerag.cli import options
from voicerag.cli.printing import print_json, print_turn, printable, say
from voicerag.errors import VoiceragError

if TYPE_CHECKING:
    from voicerag.settings.own_answers import PinnedAnswer

Question = Annotated[
    str | None,
    typer.Argument(help="Without it, go through what callers asked and were not surely told."),
]
Reply = Annotated[str | None, typer.Argument(help="What to say, word for word.")]
Also = Annotated[
    list[str] | None, typer.Option(metavar="QUESTION", help="Another wording; may be repeated.")
]
Refuse = Annotated[bool, typer.Option("--refuse", help="Never answer this question.")]
Until = Annotated[
    datetime | None, typer.Option(formats=["%Y-%m-%d"], help="The last day on which it is said.")
]
Listing = Annotated[bool, typer.Option("--list", help="Show what was taught.")]
Remove = Annotated[
    str | None, typer.Option(metavar="QUESTION", help="Remove the answer to this question.")
]


def run(
    question: Question = None,
    reply: Reply = None,
    also: Also = None,
    refuse: Refuse = False,
    until: Until = None,
    listing: Listing = False,
    remove: Remove = None,
    kb: options.Kb = None,
    config: options.Config = None,
    journal: options.JournalFile = None,
    as_json: options.Json = False,
) -> None:
    """Put an answer right, without editing the documents."""
    is_managing = listing or remove is not None
    if is_managing and (question or also or refuse or until or (listing and remove)):
        raise VoiceragError('Give --list alone, or --remove "QUESTION" alone.')
    if question is None and not is_managing and (also or refuse or until or as_json):
        raise VoiceragError('Name the question: voicerag teach "QUESTION" "REPLY".')
    if question is not None and refuse == (reply is not None):
        raise VoiceragError(
            'Give either a reply or --refuse: voicerag teach "QUESTION" "REPLY", each in quotes.'
        )
    from voicerag.cli.teach_walk import walk
    from voicerag.operations.teach import forget, lesson, teach
    from voicerag.settings.editing import settings_path

    folder = options.folder_or_sample(kb)
    if is_managing:
        path = settings_path(folder, config)
        if remove is None:
            answers = list(options.settings_for(folder, config).answers)
        else:
            answers = forget(folder, config, remove)
        say(f"Answers {'in' if listing else 'removed from'} {path}: {len(answers)}.")
        _list(answers, as_json=as_json)
        return
    if question is None:
        taught = walk(folder, config, journal)
    else:
        taught = [question, *(also or ())]
        zone = options.settings_for(folder, config).timezone if until else None
        if until and until.date() < datetime.now(zone).date():
            raise VoiceragError(f"{until:%Y-%m-%d} has passed. Give --until a day to come.")
        saved = teach(folder, config, lesson(taught, reply, until=until and until.date()))
        say(f"Saved in {saved.path}.")
        for wording in saved.left:
            say(f'"{wording}" keeps its earlier reply. To change that too, name it with --also.')
    if taught:
        _show(folder, config, taught, as_json=as_json)


def _list(answers: Sequence["PinnedAnswer"], *, as_json: bool) -> None:
    for answer in answers:
        if as_json:
            print_json(answer.model_dump(mode="json"))
        else:
            ending = f" (until {answer.until})" * bool(answer.until)
            print(*map(printable, answer.questions), sep="\n")
            print(printable(f"  {answer.reply or 'Always refused.'}{ending}"), end="\n\n")


def _show(folder: Path, config: Path | None, taught: list[str], *, as_json: bool) -> None:
    from voicerag.engine import Engine, read_documents

    settings = options.settings_for(folder, config, options.ReplyMode.READ)
    try:
        documents = read_documents(folder, settings)
    except VoiceragError as error:  # The answer is saved, so the command has not failed.
        say(f"The answer cannot be tried yet. {error}")
        return
    with Engine(folder, settings, keep_requests=False, folder=documents) as engine:
        turns = [engine.dialog().ask(question) for question in taught]
    for turn in turns:
        print_turn(turn, as_json=as_json)
    if any(turn.outcome == "safety" for turn in turns):
        say("That sounds like an emergency, and the [safety] reply comes first.")
        raise typer.Exit(1)
