"""`voicerag check`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from voicerag.cli import options
from voicerag.cli.printing import print_json, printable

if TYPE_CHECKING:
    from voicerag.operations.check import Report
    from voicerag.operations.check_problem import Location, Problem

_QUOTE_CHARACTERS = 160
_MOST_ALIKE_SHOWN = 5


def run(
    kb: options.Kb = None,
    config: options.Config = None,
    passages: Annotated[
        bool, typer.Option("--passages", help="Also print the text read from each file.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Show what was read from each document, and warn of what will go wrong aloud."""
    from voicerag.operations.check import check_folder

    folder = options.folder_or_sample(kb)
    report = check_folder(folder, options.settings_for(folder, config), config)
    if as_json:
        _print_records(report)
    else:
        _show_documents(report, with_passages=passages)
        _show_the_rest(report)
        _show_problems(report)
    has_skipped = any(problem.kind == "skipped" for problem in report.problems)
    raise typer.Exit(int(has_skipped or not report.documents))


def _print_records(report: "Report") -> None:
    for document in report.documents:
        print_json({"type": "document", **asdict(document)})
    for task in report.tasks:
        print_json({"type": "task", "description": task})
    for excluded in report.excluded:
        print_json({"type": "excluded", **asdict(excluded)})
    for ignored in report.ignored:
        print_json({"type": "ignored", **asdict(ignored)})
    for problem in report.problems:
        print_json({"type": "problem", **asdict(problem)})
    for note in report.notes:
        print_json({"type": "note", "message": note})


def _show_documents(report: "Report", *, with_passages: bool) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    counts = [Column(name, justify="right") for name in ("Paragraphs", "Items", "Rows")]
    names = [Column(name, overflow="fold") for name in ("File", "Title")]
    table = Table(*names, *counts, box=None, pad_edge=False)
    for document in report.documents:
        numbers = (document.paragraphs, document.list_items, document.table_rows)
        table.add_row(printable(document.file), _short(document.title or ""), *map(str, numbers))
        if with_passages:
            print(
                printable(document.file), *map(printable, document.passages), sep="\n  ", end="\n\n"
            )
    if report.documents:
        Console(markup=False, highlight=False, emoji=False).print(table)


def _show_the_rest(report: "Report") -> None:
    from voicerag.documents.folder import some_of

    sections = {
        "Tasks": report.tasks,
        "Matched by [documents] exclude": [
            f"{each.pattern}: {some_of(each.files) or 'nothing'}" for each in report.excluded
        ],
        "Not read": [f"{each.kind}: {some_of(each.files)}" for each in report.ignored],
    }
    for title, lines in sections.items():
        if lines:
            print(f"\n{title}", *map(printable, lines), sep="\n  ")


def _show_problems(report: "Report") -> None:
    from rich.console import Console

    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    totals = Counter((problem.kind, problem.files) for problem in report.problems)
    shown: Counter[object] = Counter()
    for problem in report.problems:
        shown[alike := (problem.kind, problem.files)] += 1
        if shown[alike] > _MOST_ALIKE_SHOWN:
            continue
        style = "red" if problem.kind == "skipped" else "yellow"
        console.print(f"\n{_headline(problem)}", style=style)
        for quote in problem.quotes:
            print(f'  "{_short(quote)}"')
        if shown[alike] == _MOST_ALIKE_SHOWN < totals[alike]:
            print(f"  And {totals[alike] - _MOST_ALIKE_SHOWN} more there, which --json lists.")
    skipped = [problem for problem in report.problems if problem.kind == "skipped"]
    counts = (
        f"Files read: {len(report.documents)}. Skipped: {sum(len(p.files) for p in skipped)}. "
        f"Warnings: {len(report.problems) - len(skipped)}."
    )
    print("", *report.notes, counts, sep="\n")


def _headline(problem: "Problem") -> str:
    from voicerag.documents.folder import some_of

    label = "Skipped" if problem.kind == "skipped" else "Warning in"
    places: Sequence[str] = list(map(_place, problem.files, problem.locations)) or problem.files
    stop = "" if problem.message.endswith("?") else "."
    return printable(f"{label} {some_of(list(dict.fromkeys(places)))}: {problem.message}{stop}")


def _place(file: str, location: "Location") -> str:
    if location.line:
        return f"{file}:{location.line}"
    if location.page:
        return f"{file} (page {location.page})"
    return f'{file} (under "{_short(location.heading)}")' if location.heading else file


def _short(text: str) -> str:
    return printable(text if len(text) <= _QUOTE_CHARACTERS else f"{text[:_QUOTE_CHARACTERS]} ...")
