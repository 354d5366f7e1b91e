"""What `eval` and `calibrate` share: their arguments, and running cases behind a progress bar."""

from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from voicerag.cli import options

if TYPE_CHECKING:
    from voicerag.evaluation.cases import CaseFile
    from voicerag.evaluation.running import Result
    from voicerag.settings import Settings

Item = TypeVar("Item")
Paths = Annotated[
    list[Path],
    typer.Argument(
        metavar="PATH...",
        help="Cases files, folders that hold them, or a voicerag.toml for what was taught.",
    ),
]
Spoken = Annotated[
    bool, typer.Option("--spoken", help="Synthesise each question and let the recogniser hear it.")
]
Phone = Annotated[bool, typer.Option("--phone", help="As --spoken, over a noisy phone line.")]


def case_files(paths: list[Path], *, with_calls: bool) -> list["CaseFile"]:
    from voicerag.evaluation.cases import read_case_files
    from voicerag.evaluation.taught import taught_cases

    labelled = (path for path in paths if not _is_settings(path))
    return [
        *read_case_files(labelled, with_calls=with_calls),
        *map(taught_cases, filter(_is_settings, paths)),
    ]


def _is_settings(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def score(
    files: list["CaseFile"],
    kb: Path | None,
    config: Path | None,
    reply: options.ReplyMode | None,
    *,
    spoken: bool,
    phone: bool,
    caller: str | None = None,
) -> tuple[list["Result"], "Settings"]:
    """Every turn's result, and the first file's settings."""
    from voicerag.evaluation.running import run_cases
    from voicerag.evaluation.speaking import said_and_heard

    folders = list(map(cache(options.folder_or_sample), (kb or file.kb for file in files)))
    settings = [
        options.settings_for(
            folder, config or (file.path if _is_settings(file.path) else None), reply
        )
        for file, folder in zip(files, folders, strict=True)
    ]
    hearing = partial(said_and_heard, phone=phone, caller=caller) if spoken or phone else None
    runs = zip(files, folders, settings, strict=True)
    results = (result for run in runs for result in run_cases(*run, hearing))
    total = sum(len(case.turns) for file in files for case in file.cases)
    return list(with_progress(results, "Asking", total)), settings[0]


def with_progress(items: Iterable[Item], label: str, total: int) -> Iterable[Item]:
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    hidden = not console.is_terminal
    return track(items, label, total, console=console, transient=True, disable=hidden)
