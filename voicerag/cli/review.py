"""`voicerag review`: what callers were not told, and how the figures drift."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from voicerag.cli import options
from voicerag.cli.printing import print_json, say
from voicerag.errors import VoiceragError

if TYPE_CHECKING:
    from voicerag.inference.interfaces import Vectors
    from voicerag.settings import Settings
    from voicerag.settings.models import ModelSettings
    from voicerag.storage.journal_folders import View

Since = Annotated[
    datetime | None,
    typer.Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="Leave out earlier days."),
]
Html = Annotated[Path | None, typer.Option(metavar="FILE", help="Write a page with charts.")]
Csv = Annotated[Path | None, typer.Option(metavar="FILE", help="Write a spreadsheet.")]
Cases = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Export the questions as cases for eval.")
]
Erase = Annotated[
    str | None, typer.Option(metavar="CONVERSATION", help="Erase this conversation for good.")
]
Adopt = Annotated[
    Path | None,
    typer.Option(metavar="OLD_DIR", help="Give --kb the turns stored when it was at OLD_DIR."),
]
AdoptUnowned = Annotated[
    bool, typer.Option("--adopt-unowned", help="Give --kb the older turns that name no folder.")
]


def run(
    journal: options.JournalFile = None,
    since: Since = None,
    html: Html = None,
    csv: Csv = None,
    cases: Cases = None,
    erase: Erase = None,
    adopt: Adopt = None,
    adopt_unowned: AdoptUnowned = False,
    kb: options.Kb = None,
    config: options.Config = None,
    as_json: options.Json = False,
) -> None:
    """Show what callers were not told, failed checks, and the rates by day."""
    from voicerag.cli.own_turns import own_turns, view_of
    from voicerag.cli.review_display import print_findings
    from voicerag.operations.review.exports import write_cases, write_csv
    from voicerag.operations.review.findings import review
    from voicerag.operations.review.page import write_review_page
    from voicerag.operations.review.records import HOW_TURNS_ARRIVE
    from voicerag.storage.journal import default_journal_path

    named, journal = journal, journal or default_journal_path()
    if erase is not None and (since or html or csv or cases or adopt or adopt_unowned):
        raise VoiceragError("--erase takes no option that reviews or adopts. Run it alone.")
    settings = options.settings_for(options.existing(kb), config)
    if erase is not None:
        _erase(journal, erase, view_of(kb, settings, named), as_json=as_json)
        return
    _check_outputs(journal, html, csv, cases)
    if adopt:
        _adopt(journal, kb, settings, adopt)
    if adopt_unowned:
        _adopt(journal, kb, settings, None)
    records = own_turns(kb, settings, named, since.date() if since else None)
    if not records:
        rest = f" since {since:%Y-%m-%d}." if since else f" yet. {HOW_TURNS_ARRIVE}"
        say(f"No turns{f' of {kb}' if kb else ''} in {journal}{rest}")
    findings = review(records, partial(embed_questions, settings.models))
    # Files first: they should not be lost to a pager that was closed early.
    if html:
        write_review_page(html, findings)
    if csv:
        write_csv(csv, findings)
    exported = write_cases(cases, records) if cases else 0
    if as_json:
        for row in findings.rows():
            print_json(row)
    elif records:
        print_findings(findings)
    if exported:
        say(
            f"Conversations written to {cases}: {exported}. Their labels only say what happened: "
            'correct "expect" and "source", and fill in "contains", before you trust a score.'
        )


def _check_outputs(journal: Path, html: Path | None, csv: Path | None, cases: Path | None) -> None:
    from voicerag.evaluation.private_files import check_writable

    taken = [journal, Path(f"{journal}-wal"), Path(f"{journal}-shm")]
    for path in filter(None, (html, csv, cases)):
        check_writable(path, inputs=taken)
        taken.append(path)
    if cases and cases.is_file() and cases.stat().st_size:
        raise VoiceragError(f"{cases} exists, and may hold your labels. Name a new file.")


def _adopt(journal: Path, kb: Path | None, settings: "Settings", old_path: Path | None) -> None:
    from voicerag.storage.journal_folders import adopt_turns
    from voicerag.storage.ownership import Owner

    if kb is None:
        raise VoiceragError("Adopting needs --kb DIR, the folder that takes the turns over.")
    turns = adopt_turns(journal, Owner.of(kb, settings), settings.journal.retention_days, old_path)
    if not turns:
        raise VoiceragError(
            f"No such turns wait in {journal}. `voicerag review --kb DIR` names those that do."
        )
    say(f"Turns adopted: {turns}.")


def _erase(journal: Path, named: str, view: "View | None", *, as_json: bool) -> None:
    from voicerag.storage.journal import SHORT_ID_CHARACTERS, erase_conversation

    conversation, turns = erase_conversation(journal, named.strip().lower(), view)
    if not turns:
        raise VoiceragError(
            f"There is no conversation {named!r} in {journal}. Give at least the first "
            f"{SHORT_ID_CHARACTERS} characters of its id, as `voicerag review` shows them."
        )
    if as_json:
        print_json({"type": "erased", "conversation": conversation, "turns": turns})
    else:
        typer.echo(f"Erased conversation {conversation}. Turns: {turns}.")
    say("Exported files and confirmed requests are kept: erase those separately.")


def embed_questions(models: "ModelSettings", texts: Sequence[str]) -> "Vectors":
    import numpy as np

    from voicerag.cli.scoring import with_progress
    from voicerag.inference.embedder import load_embedder

    embedder = load_embedder(models)
    return np.vstack([embedder.embed([t]) for t in with_progress(texts, "Grouping", len(texts))])
