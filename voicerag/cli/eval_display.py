"""An evaluation's figures, as tables for the terminal."""

from collections.abc import Iterable
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from voicerag.cli.printing import printable
from voicerag.evaluation.pages import percent

Figures = dict[str, Any]


def print_summary(summary: Figures) -> None:
    if summary["turns"]:
        _print_single_turns(summary)
    if summary["calls"]:
        _print_calls(summary["calls"])
    print("In brackets: 95% confidence intervals.")


def _print_single_turns(summary: Figures) -> None:
    kinds = [*summary["kinds"].items(), ("all", summary)]
    _print_table("Kind", kinds, "turns", "right", "wrong", "refused")
    if bands := [(f"about {band['confidence']}", band) for band in summary["reliability"]]:
        _print_table("Confidence", bands, "answers", "right")
    for label, name in (
        ("Asked back", "asked_back"),
        ("Top-1 recall", "top1_recall"),
        ("In the labelled evidence", "in_evidence"),
        ("Worded by the LLM", "generated"),
        ("Word errors", "word_errors"),
    ):
        if summary[name] is not None:
            print(f"{label}: {percent(summary[name])}")
    spreads = {f"Time in {stage}, ms": times for stage, times in summary["timings_ms"].items()}
    for label, spread in {"Words an answer": summary["answer_words"], **spreads}.items():
        if spread:
            print(f"{label}: median {spread['p50']:.0f}, 95th percentile {spread['p95']:.0f}")


def _print_calls(calls: Figures) -> None:
    columns = ("turns", "apt", "misleading", "offered")
    _print_table("Kind, in calls", calls["kinds"].items(), *columns)
    _print_table("Expected", [*calls["expects"].items(), ("all", calls)], *columns)
    offers = (f"{offer} {percent(share)}" for offer, share in calls["offers"].items())
    print(f"Turns with an offer: {', '.join(offers)}")
    if calls["word_errors"] is not None:
        print(f"Word errors in calls: {percent(calls['word_errors'])}")
    print(f"Calls that succeed: {_cell(calls, 'succeed').strip()} of {calls['calls']}")


def _print_table(
    heading: str, rows: Iterable[tuple[str, Figures]], count: str, *shares: str
) -> None:
    table = Table(heading, *map(str.capitalize, (count, *shares)), box=box.SIMPLE_HEAD)
    for name, figures in rows:
        cells = (_cell(figures, share) for share in shares)
        table.add_row(Text(printable(name)), str(figures[count]), *cells)
    Console().print(table)


def _cell(figures: Figures, name: str) -> str:
    if figures[name] is None:
        return "-"
    low, high = figures[f"{name}_interval"]
    return f"{figures[name]:4.0%} ({low * 100:.0f}-{high * 100:.0f})"
