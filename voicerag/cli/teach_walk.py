"""`voicerag teach` with no question: going through the journal with the operator."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import typer

from voicerag.cli import options
from voicerag.cli.own_turns import own_turns
from voicerag.cli.printing import printable, say
from voicerag.engine import Engine
from voicerag.errors import VoiceragError
from voicerag.operations.review.grouping import unanswered
from voicerag.operations.review.records import HOW_TURNS_ARRIVE, is_doubtful, is_refusal
from voicerag.operations.teach import lesson, teach
from voicerag.storage.journal import default_journal_path
from voicerag.turn import Candidate, Turn
from voicerag.understanding.pinned import Listed
from voicerag.understanding.utterance import gist

_MOST_PASSAGES = 3
_MOST_OTHER_WORDINGS = 3
_CHOICES = "Type a reply, or a passage's number; r to always refuse, Enter to skip, q to stop"


def walk(kb: Path, config: Path | None, journal: Path | None) -> list[str]:
    """The questions that were taught. Each is saved at once, so stopping loses none."""
    path = journal or default_journal_path()
    settings, taught = options.settings_for(kb, config, options.ReplyMode.READ), []
    records = own_turns(kb, settings, journal)
    if not records:
        say(f"No turns in {path}. {HOW_TURNS_ARRIVE}")
        return []
    settled = Listed(settings.answers)
    with Engine(kb, settings, keep_requests=False) as engine, suppress(typer.Abort):
        groups = unanswered(
            records,
            engine.models.embedder.embed,
            lambda each: is_refusal(each) or is_doubtful(each),
        )
        for group in groups:
            wordings = [group.question, *group.also_asked_as[:_MOST_OTHER_WORDINGS]]
            unsettled = [
                each for each in wordings if not settled.answer_to(engine.today(), gist(each))
            ]
            if not unsettled or (turn := engine.dialog().ask(unsettled[0])).method == "pinned":
                continue
            typer.secho(f"\n{printable(unsettled[0])} (times asked: {group.times})", bold=True)
            typer.echo(printable(f"  Now: {turn.reply}"))
            if put_right(turn, unsettled, kb, config):
                taught.append(unsettled[0])
        typer.echo("\nNothing more in the journal needs an answer.")
    return taught


def put_right(turn: Turn, wordings: list[str], kb: Path, config: Path | None) -> bool:
    """Whether the operator taught an answer. Stopping raises `typer.Abort`."""
    passages = turn.candidates[:_MOST_PASSAGES]
    for number, passage in enumerate(passages, 1):
        typer.echo(printable(f"  {number}. {passage.text} [{passage.source}]"))
    while typed := str(typer.prompt(_CHOICES, "", show_default=False)).strip():
        if typed.lower() == "q":
            raise typer.Abort
        try:
            reply = _reply_for(typed, passages)
            # Grouping goes by likeness, which cannot tell one question from its neighbour.
            others = [each for each in wordings[1:] if typer.confirm(_same(each), default=False)]
            teach(kb, config, lesson([wordings[0], *others], reply))
        except VoiceragError as error:
            say(str(error))
        else:
            return True
    return False


def _same(wording: str) -> str:
    return printable(f'  The same for "{wording}"?')


def _reply_for(typed: str, passages: Sequence[Candidate]) -> str | None:
    if typed.lower() == "r":
        return None
    if numbered := {str(at): each.text for at, each in enumerate(passages, 1)}.get(typed):
        return numbered
    # One word is as likely to be "skip", "quit" or a slip, and callers would hear it.
    is_word = " " not in typed
    if len(typed) == 1 or (is_word and not typer.confirm(printable(f'  Say only "{typed}"?'))):
        raise VoiceragError(f"{typed} is not one of the choices.")
    return typed
