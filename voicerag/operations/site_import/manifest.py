"""The record, kept in the folder, of which files an import wrote."""

from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, StringConstraints, ValidationError

from voicerag.errors import VoiceragError
from voicerag.settings.writing import write_whole

FILE_NAME = ".voicerag-import.json"
_VERSION = 1


class Entry(BaseModel):
    file: Annotated[str, StringConstraints(pattern=r"^([^./\\:\x00]+/)*[^./\\:\x00]+\.[a-z]+$")]
    sha256: str
    """Of what was written, so that an edit shows."""
    fingerprint: str = ""


class _Versioned(BaseModel):
    version: int = _VERSION


class Manifest(_Versioned):
    site: str
    pages: dict[Annotated[str, StringConstraints(pattern=r'^/[!"$-~]*$')], Entry] = {}
    sitemaps: list[str] = []
    """Those that named pages, which may have no other link."""


def load_manifest(folder: Path) -> Manifest | None:
    path = folder / FILE_NAME
    try:
        saved = path.read_bytes()
        if (version := _Versioned.model_validate_json(saved).version) > _VERSION:
            raise VoiceragError(
                f"{path} is of version {version}, too new to read. Upgrade voicerag."
            )
        return Manifest.model_validate_json(saved)
    except FileNotFoundError:
        return None
    except ValidationError:
        raise VoiceragError(
            f"{path}, the record of the last import, is damaged. Import into a new folder, or "
            "delete it: pages that have changed since are then saved beside their old copies."
        ) from None


def save_manifest(folder: Path, manifest: Manifest) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    write_whole(folder / FILE_NAME, manifest.model_dump_json(indent=1).encode())
