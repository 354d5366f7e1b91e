"""A review in the terminal. Text goes through `Text`, so that it is never read as markup."""

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from voicerag.cli.printing import printable
from voicerag.evaluation.pages import whole
from voicerag.operations.review.findings import FailedCheck, Findings, Rates
from voicerag.operations.review.grouping import Unanswered
from voicerag.storage.journal import SHORT_ID_CHARACTERS

_MOST_GROUPS = 15
_MOST_WORDINGS = 2
_MOST_FAILED_CHECKS = 5


def print_findings(findings: Findings) -> None:
    console = Console(highlight=False)
    groups, failed = findings.unanswered, findings.failed_checks
    console.print(_heading("Unanswered questions", len(groups), _MOST_GROUPS, "most frequent"))
    console.print(_groups(groups[:_MOST_GROUPS]) if groups else "")
    console.print(
        _heading("No draft passed its checks", len(failed), _MOST_FAILED_CHECKS, "latest")
    )
    for turn in failed[:_MOST_FAILED_CHECKS]:
        console.print("", _failed_check(turn))
    console.print("\nBy day", style="bold")
    console.print(_days([*findings.days, findings.total]))


def _heading(title: str, count: int, most: int, which: str) -> Text:
    cut = f" (the {most} {which}; --csv has all)" if count > most else ""
    return Text.assemble((f"{title}: {count or 'none'}", "bold"), cut)


def _groups(groups: list[Unanswered]) -> Table:
    table = Table(
        Column("Times", justify="right"),
        Column("Question", overflow="fold"),
        Column("Nearest", overflow="fold", max_width=16),
        Column("Last in", no_wrap=True),
        box=box.SIMPLE_HEAD,
    )
    for group in groups:
        others = (
            (f"\n  {printable(text)}", "dim") for text in group.also_asked_as[:_MOST_WORDINGS]
        )
        table.add_row(
            str(group.times),
            Text.assemble(printable(group.question), *others),
            Text(printable(group.nearest_source or "-")),
            Text(group.conversations[0][:SHORT_ID_CHARACTERS]),
        )
    return table


def _failed_check(turn: FailedCheck) -> Table:
    table = Table.grid(Column(style="bold", min_width=10), Column(overflow="fold"), padding=(0, 1))
    where = f"{turn.day}, {turn.conversation[:SHORT_ID_CHARACTERS]}"
    for label, text, style in (
        ("Question", f"{turn.question} ({where})", ""),
        ("Evidence", f"{turn.evidence} ({turn.source})", ""),
        ("Draft 1", turn.first_draft, ""),
        ("  failed", turn.first_fault, "yellow"),
        ("Draft 2", turn.second_draft, ""),
        ("  failed", turn.second_fault, "yellow"),
        ("Said", "the evidence" if turn.reply == turn.evidence else turn.reply, "green"),
    ):
        if text:
            table.add_row(f"  {label}", Text(printable(text), style))
    return table


def _days(days: list[Rates]) -> Table:
    names = ("Turns", "Refused", "Retried", "Fallback", "Disagreed", "Delay, ms")
    columns = (Column(name, justify="right") for name in names)
    table = Table("Day", *columns, box=box.SIMPLE_HEAD, collapse_padding=True)
    table.caption = (
        "Refused: of questions. Retried, fallback: of answers the LLM drafted. "
        "Disagreed: of the LLM's task analyses. Delay: median/95th percentile."
    )
    for day in days:
        rates = (day.refusal_rate, day.retry_rate, day.fallback_rate, day.disagreement_rate)
        table.add_row(
            day.day or "all",
            whole(day.turns),
            *("-" if rate is None else f"{rate:.0%}" for rate in rates),
            "-" if day.delay_p50_ms is None else f"{day.delay_p50_ms:.0f}/{day.delay_p95_ms:.0f}",
            style=None if day.day else "bold",
        )
    return table
