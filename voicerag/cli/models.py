"""`voicerag models`."""

import sys
from collections.abc import Container
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from voicerag.cli.options import Config, Json, Kb, existing, folder_or_sample, settings_for
from voicerag.cli.printing import print_json, say

if TYPE_CHECKING:
    from voicerag.models.inventory import ModelStatus
    from voicerag.models.store import DamagedModel
    from voicerag.settings.models import ModelSettings

Fetch = Annotated[
    bool, typer.Option("--fetch", help="Get the chosen models that are missing or damaged.")
]
Verify = Annotated[
    bool, typer.Option("--verify", help="Read every cached model, and compare its checksums.")
]
Export = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Write the chosen models to a bundle, for another machine."),
]
Import = Annotated[
    Path | None,
    typer.Option("--import", metavar="FILE", help="Add a bundle's models, without the network."),
]

_HOW_TO_GET = "Pass --fetch to get them now, or --import a bundle that has them."
_IMPORT_NOTES = {
    "imported": "Imported {}.",
    "present": "{} is here already.",
    "earlier": "Imported {} in the form that an earlier voicerag uses. This one needs another.",
    "unknown": "Skipped {}: this version of voicerag does not use it in that form. "
    "Export the bundle with the same version.",
}


def run(
    kb: Kb = None,
    config: Config = None,
    fetch: Fetch = False,
    verify: Verify = False,
    export: Export = None,
    bundle: Import = None,
    as_json: Json = False,
) -> None:
    """List, fetch or verify the models, or carry them to a machine with no network."""
    from voicerag.models.inventory import inventory
    from voicerag.models.store import cache_folder

    settings = settings_for(existing(folder_or_sample(kb)), config).models
    all_imported = _import(bundle, settings) if bundle else True
    statuses = inventory(settings, thorough=verify)
    for status in {each.path: each for each in statuses if each.damaged}.values():
        advice = "" if status.chosen else " It is not chosen, so delete that folder."
        say(f"{status.name} is damaged: {', '.join(status.damaged)} in {status.path}.{advice}")
    if missing := {each.path: each for each in statuses if each.chosen and not each.ready}:
        say(_describe_missing(list(missing.values()), fetch))
        if fetch:
            _fetch(missing, settings)
            statuses = inventory(settings)
    if export:
        _export(export, statuses, settings)
    if as_json:
        for status in statuses:
            print_json(asdict(status))
    else:
        _print_table(statuses, cache_folder(settings))
    if not all_imported or (verify and any(status.damaged for status in statuses)):
        raise typer.Exit(1)


def offer_to_fetch(error: "DamagedModel") -> None:
    """Only to a person at a terminal. Their command is not run again, as it may be half done."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return
    from voicerag.models.fetching import fetch

    print("Fetch it again now? [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() in ("y", "yes"):
        fetch({error.entry: error.folder})
        say(f"{error.entry.name} is sound again. Repeat your command.")


def _fetch(paths: Container[str], settings: "ModelSettings") -> None:
    from voicerag.models.fetching import fetch
    from voicerag.models.inventory import chosen_folders

    fetch({entry: path for entry, path in chosen_folders(settings).items() if str(path) in paths})


def _import(bundle: Path, settings: "ModelSettings") -> bool:
    from voicerag.models.bundle import import_bundle

    outcomes = []
    for name, outcome in import_bundle(bundle, settings):
        say(_IMPORT_NOTES[outcome].format(name))
        outcomes.append(outcome)
    return "unknown" not in outcomes


def _export(bundle: Path, statuses: list["ModelStatus"], settings: "ModelSettings") -> None:
    from voicerag.models.bundle import export_bundle
    from voicerag.models.inventory import chosen_folders

    folders = chosen_folders(settings)
    export_bundle(folders, bundle)
    say(
        f"Wrote {len(folders)} models to {bundle} ({bundle.stat().st_size / 1e6:,.0f} MB). "
        "On the other machine, pass that file to `voicerag models --import`."
    )
    for status in statuses:
        if status.chosen and Path(status.path) not in folders.values():
            say(f"Your own {status.role} is not in it. Copy {status.path} yourself.")


def _describe_missing(missing: list["ModelStatus"], fetch: bool) -> str:
    download_mb = sum(status.download_mb or 0 for status in missing)
    stored_mb = sum(status.stored_mb or 0 for status in missing)
    sizes = f" ({download_mb:,} MB to download, {stored_mb:,} MB to keep)"
    known = all(status.download_mb for status in missing)
    names = ", ".join(status.name for status in missing) + (sizes if known else "")
    return f"Fetching {names}." if fetch else f"Missing: {names}. {_HOW_TO_GET}"


def _print_table(statuses: list["ModelStatus"], cache: Path) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    # Headings of two lines leave the names room at 80 columns.
    sizes = (Column(title, justify="right") for title in ("fetch\nMB", "keep\nMB"))
    model = Column("model", overflow="fold")
    table = Table("role", model, "ready", *sizes, "licence", box=None, pad_edge=False)
    for status in statuses:
        cells = (
            status.role,
            status.name + (" *" if status.chosen else ""),
            "yes" if status.ready else "damaged" if status.damaged else "no",
            status.download_mb,
            status.stored_mb,
            status.licence,
        )
        table.add_row(*(Text(str(cell or "")) for cell in cells))
    Console().print(table)
    print(f"* chosen. Cache: {cache}")
