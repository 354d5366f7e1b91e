"""`voicerag rehearse`: what callers commonly ask, before any caller does."""

from contextlib import suppress
from typing import Annotated, Any

import typer

from voicerag.cli import options
from voicerag.cli.printing import print_json, print_turn, say
from voicerag.errors import VoiceragError

Limit = Annotated[
    int | None,
    typer.Option(metavar="N", min=0, help="Questions beyond the approved ones; 100 by default."),
]
Mark = Annotated[bool, typer.Option("--mark", help="Approve each reply, or put it right.")]


def run(
    kb: options.Kb = None,
    config: options.Config = None,
    limit: Limit = None,
    mark: Mark = False,
    reply: options.Reply = None,
    as_json: options.Json = False,
) -> None:
    """Ask what callers commonly ask, and for each price and opening time on the pages."""
    if mark and as_json:
        raise VoiceragError("--mark asks you questions, so it cannot be used with --json.")
    from voicerag.cli.teach_walk import put_right
    from voicerag.engine import Engine
    from voicerag.operations.rehearsal.approved import Marks
    from voicerag.operations.rehearsal.figures import Probe
    from voicerag.operations.rehearsal.plan import QUESTIONS_A_RUN, plan

    folder, done = options.folder_or_sample(kb), list[tuple[str, dict[str, Any]]]()
    settings = options.settings_for(folder, config, reply)
    with Engine(folder, settings, config=config, keep_requests=False) as engine:
        approved = (marks := Marks(engine.settings_path)).approved()
        probes, unnamed = plan(engine.index, engine.models.embedder)
        new = [question for question in marks.wrong() | probes if question not in approved]
        questions = [*approved, *new[: QUESTIONS_A_RUN if limit is None else limit]]
        say(f"Asking {len(questions)} of {len(approved) + len(new)} questions. Ctrl+C stops.")
        with suppress(KeyboardInterrupt, typer.Abort):
            for question in questions:
                turn, probe = engine.trial().ask(question), probes.get(question)
                found = (probe or Probe(question, "own")).findings(turn, approved.get(question))
                done.append((question, found))
                if as_json:
                    print_json(turn.as_dict() | {"rehearsal": found})
                    continue
                print_turn(turn, as_json=False)
                if mark and not found["is_approved"]:
                    marks.mark(turn, is_right=(is_right := typer.confirm("Is that right?", None)))
                    if is_right:
                        found["was"] = None
                    elif put_right(turn, [question], folder, config):
                        engine.reloader.reload(settle_s=0)
                        questions.append(question)
    _summarise(dict(done), len(unnamed))


def _summarise(done: dict[str, dict[str, Any]], unnamed: int) -> None:
    for question, found in done.items():
        if found["missing"]:
            say(f'Not reached: "{question}" {found["page"]} says: {found["sentence"]}')
    changed = {question: found["was"] for question, found in done.items() if found["was"]}
    for question, was in changed.items():
        say(f'Changed since it was approved: "{question}" It was: {was}')
    missed = sum(bool(found["missing"]) for found in done.values())
    say(
        f"Asked: {len(done)}. Prices and times not reached: {missed}. Changed: {len(changed)}. "
        f"Prices for which no question could be made: {unnamed}."
    )
    raise typer.Exit(int(bool(changed)))
