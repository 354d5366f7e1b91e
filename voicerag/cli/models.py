"""`voicerag models`."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from voicerag.cli.options import Config, Json, Kb, folder_or_sample, settings_for
from voicerag.cli.printing import print_json

if TYPE_CHECKING:
    from voicerag.models.inventory import ModelStatus

Fetch = Annotated[
    bool, typer.Option("--fetch", help="Download and convert the chosen models that are missing.")
]


def run(kb: Kb = None, config: Config = None, fetch: Fetch = False, as_json: Json = False) -> None:
    """List the models, or fetch them ahead of first use."""
    from voicerag.models.inventory import inventory
    from voicerag.models.store import cache_folder, model_path

    settings = settings_for(folder_or_sample(kb), config).models
    missing = [each for each in inventory(settings) if each.chosen and not each.ready]
    if missing:
        print(_describe_missing(missing, fetch), file=sys.stderr)
    if fetch:
        for status in missing:
            model_path(status.role, settings)
    if as_json:
        for status in inventory(settings):
            print_json(asdict(status))
    else:
        _print_table(inventory(settings), cache_folder(settings))


def _describe_missing(missing: list["ModelStatus"], fetch: bool) -> str:
    download_mb = sum(status.download_mb or 0 for status in missing)
    stored_mb = sum(status.stored_mb or 0 for status in missing)
    sizes = f" ({download_mb:,} MB to download, {stored_mb:,} MB to keep)"
    known = all(status.download_mb for status in missing)
    names = ", ".join(status.name for status in missing) + (sizes if known else "")
    return f"Fetching {names}." if fetch else f"Missing: {names}. Pass --fetch to get them now."


def _print_table(statuses: list["ModelStatus"], cache: Path) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    sizes = (Column(title, justify="right") for title in ("fetch MB", "keep MB"))
    model = Column("model", overflow="fold")
    table = Table("role", model, "ready", *sizes, "licence", box=None, pad_edge=False)
    for status in statuses:
        cells = (
            status.role,
            status.name + (" *" if status.chosen else ""),
            "yes" if status.ready else "no",
            status.download_mb,
            status.stored_mb,
            status.licence,
        )
        table.add_row(*(Text(str(cell or "")) for cell in cells))
    Console().print(table)
    print(f"* chosen. Cache: {cache}")
