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
_MOST_FILES_SHOWN = 30


def run(
    kb: options.Kb = None,
    config: options.Config = None,
    passages: Annotated[
        bool, typer.Option("--passages", help="Also print the text read from each file.")
    ] = False,
    everything: Annotated[
        bool, typer.Option("--all", help="List every warning and file, not only the foremost.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Show what was read from each document, and warn of what will go wrong aloud."""
    from voicerag.operations.check import check_folder

    folder = options.folder_or_sample(kb)
    report = check_folder(folder, options.settings_for(folder, config), config)
    skipped = [problem for problem in report.problems if problem.kind == "skipped"]
    if as_json:
        _print_records(report)
    else:
        _show_problems(report, everything=everything)
        if everything or passages or len(report.documents) <= _MOST_FILES_SHOWN:
            _show_documents(report, with_passages=passages)
        _show_the_rest(report)
        counts = (
            f"Files read: {len(report.documents)}. Skipped: {sum(len(p.files) for p in skipped)}. "
            f"Warnings: {len(report.problems) - len(skipped)}."
        )
        print("", *report.notes, counts, sep="\n")
    raise typer.Exit(int(bool(skipped) or not report.documents))


def _print_records(report: "Report") -> None:
    records = {
        "document": map(asdict, report.documents),
        "task": ({"description": task} for task in report.tasks),
        "excluded": map(asdict, report.excluded),
        "ignored": map(asdict, report.ignored),
        "problem": map(asdict, report.problems),
        "note": ({"message": note} for note in report.notes),
    }
    for kind, rows in records.items():
        for row in rows:
            print_json({"type": kind, **row})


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


def _show_problems(report: "Report", *, everything: bool) -> None:
    from rich.console import Console

    from voicerag.operations.check_problem import KINDS, foremost

    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    shown, rest = (report.problems, []) if everything else foremost(report.problems)
    for problem in shown:
        style = "red" if problem.kind == "skipped" else "yellow"
        console.print(_headline(problem, everything=everything), style=style)
        print(*(f'  "{_short(quote)}"\n' for quote in problem.quotes), sep="")
    if rest:
        print("Also found, which --all lists:")
        for kind, count in Counter(problem.kind for problem in rest).items():
            files = len(
                {file for problem in rest if problem.kind == kind for file in problem.files}
            )
            print(f"{count:>6}  {KINDS[kind]}, in {files} file{'s' * (files > 1)}")
        print()


def _headline(problem: "Problem", *, everything: bool) -> str:
    from voicerag.documents.folder import some_of

    label = "Skipped" if problem.kind == "skipped" else "Warning in"
    places: Sequence[str] = list(map(_place, problem.files, problem.locations)) or problem.files
    stop = "" if problem.message.endswith("?") else "."
    places = list(dict.fromkeys(places))
    where = ", ".join(places) if everything else some_of(places)
    return printable(f"{label} {where}: {problem.message}{stop}")


def _place(file: str, location: "Location") -> str:
    if location.line:
        return f"{file}:{location.line}"
    if location.page:
        return f"{file} (page {location.page})"
    return f'{file} (under "{_short(location.heading)}")' if location.heading else file


def _short(text: str) -> str:
    return printable(text if len(text) <= _QUOTE_CHARACTERS else f"{text[:_QUOTE_CHARACTERS]} ...")
