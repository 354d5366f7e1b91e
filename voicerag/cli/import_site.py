"""`voicerag import`."""

import shlex
import sys
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, get_args

import typer

from voicerag.cli import options
from voicerag.cli.printing import print_json, printable
from voicerag.operations.site_import.limits import Limits

if TYPE_CHECKING:
    from voicerag.operations.site_import.importing import Report

_MOST_LEFT_OUT_SHOWN = 10


def run(
    url: Annotated[str, typer.Argument(metavar="URL", help="The site, or one part of it.")],
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder to save it in.")],
    max_pages: Annotated[
        int, typer.Option(min=1, metavar="N", help="Stop after this many pages and documents.")
    ] = Limits.pages,
    max_mb: Annotated[
        int, typer.Option(min=1, metavar="N", help="Stop after this many megabytes.")
    ] = Limits.megabytes,
    max_minutes: Annotated[
        int, typer.Option(min=1, metavar="N", help="Stop after this many minutes.")
    ] = Limits.minutes,
    browser: Annotated[
        bool, typer.Option(help="Show each page in Chromium first, if the extra is installed.")
    ] = True,
    as_json: options.Json = False,
) -> None:
    """Save a website's pages and documents in a folder, or bring that folder up to date."""
    from voicerag.operations.site_import.updating import Status
    from voicerag.settings.load import FILE_NAME

    try:
        report = _import_with_progress(url, folder, Limits(max_pages, max_mb, max_minutes), browser)
    except KeyboardInterrupt:
        print("Interrupted. Nothing in the folder was lost; run it again.", file=sys.stderr)
        raise
    tally = Counter(outcome.status for outcome in report.outcomes)
    counts = {status: tally[status] for status in get_args(Status)}
    command = "check --kb" if (folder / FILE_NAME).exists() else "init"
    following = f"voicerag {command} {shlex.quote(str(folder))}"
    if as_json:
        for outcome in report.outcomes:
            print_json({"type": "page", **asdict(outcome)})
        ending = {"stopped": report.stopped, "notes": report.notes, "next": following}
        print_json({"type": "summary", **counts, **ending})
    else:
        _show(report, counts)
        print(f"Next:\n  {printable(following)}")
    raise typer.Exit(0 if report.is_complete else 1)


def _import_with_progress(url: str, folder: Path, limits: Limits, browser: bool) -> "Report":
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    from voicerag.operations.site_import.importing import import_site

    print(
        f"Importing at most {limits.pages} pages and {limits.megabytes} MB, "
        f"for at most {limits.minutes} minutes.",
        file=sys.stderr,
    )
    columns = ("Fetching", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    console = Console(stderr=True)
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("", total=None)
        return import_site(
            url,
            folder,
            limits,
            lambda done, total: bar.update(task, completed=done, total=total),
            use_browser=browser,
        )


def _show(report: "Report", counts: dict[str, int]) -> None:
    for status in counts:
        outcomes = [o for o in report.outcomes if o.status == status != "unchanged"]
        # Broken links come by the dozen, and must not crowd out a document that was missed.
        reasons = Counter(outcome.reason for outcome in outcomes)
        outcomes.sort(key=lambda o: (reasons[o.reason], o.file or o.url))
        shown = outcomes[:_MOST_LEFT_OUT_SHOWN] if status == "left_out" else outcomes
        for outcome in shown:
            reason = f": {outcome.reason}" if outcome.reason else ""
            print(printable(f"{_label(status):<9}{outcome.file or outcome.url}{reason}"))
        if len(shown) < len(outcomes):
            print(f"{'':<9}and {len(outcomes) - len(shown)} more, which --json lists")
    print(" ".join(f"{_label(status)}: {count}." for status, count in counts.items() if count))
    for note in report.notes:
        print(printable(note))
    if report.stopped:
        print(f"Not finished: {report.stopped}.")


def _label(status: str) -> str:
    return status.replace("_", " ").capitalize()
