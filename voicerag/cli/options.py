"""Options that several commands share."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from voicerag.bundled import SAMPLE_KB
from voicerag.errors import VoiceragError

if TYPE_CHECKING:
    from voicerag.settings import Settings


class ReplyMode(StrEnum):
    AUTO = "auto"
    GENERATE = "generate"
    READ = "read"


Kb = Annotated[
    Path | None, typer.Option("--kb", metavar="DIR", help="The folder of documents to answer from.")
]
Config = Annotated[
    Path | None,
    typer.Option("--config", metavar="FILE", help="Settings to use instead of DIR/voicerag.toml."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON Lines and nothing else.")]
Reply = Annotated[
    ReplyMode | None,
    typer.Option("--reply", help="Word answers with the LLM: where it helps, always or never."),
]
JournalFile = Annotated[
    Path | None, typer.Option("--journal", metavar="FILE", help="The journal's SQLite file.")
]
Deliver = Annotated[
    bool,
    typer.Option("--deliver", help="Send confirmed requests to the operator's command or URL."),
]


def folder_or_sample(kb: Path | None) -> Path:
    if kb is None:
        print("Using the sample clinic; pass --kb DIR for your own documents.", file=sys.stderr)
    return kb or SAMPLE_KB


def settings_for(kb: Path, config: Path | None, reply: ReplyMode | None = None) -> "Settings":
    from voicerag.settings.load import load_settings

    return load_settings(kb, config).forcing(reply.value if reply else None)


def existing(kb: Path | None) -> Path:
    """For a command that reads no documents, and so would not notice a mistyped folder."""
    if kb and not kb.is_dir():
        raise VoiceragError(f"There is no folder {kb}. Check the path after --kb.")
    return kb or SAMPLE_KB
