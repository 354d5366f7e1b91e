"""The cache of models: where each one is, fetched if it is missing and refused if damaged."""

import os
import re
from pathlib import Path

from platformdirs import user_cache_path

from voicerag.errors import VoiceragError
from voicerag.models.catalogue import Entry, Role, chosen_name, find_entry
from voicerag.models.integrity import damaged_files
from voicerag.models.local import expanded, local_model
from voicerag.models.manifest import whole_manifest
from voicerag.settings.models import ModelSettings


class DamagedModel(VoiceragError):
    """Not fetched again unasked: that may be gigabytes, and the disk may be failing."""

    entry: Entry
    folder: Path


def cache_folder(settings: ModelSettings) -> Path:
    chosen = os.environ.get("VOICERAG_CACHE") or settings.cache
    return expanded(chosen) if chosen else user_cache_path("voicerag")


def model_path(role: Role, settings: ModelSettings) -> Path:
    """A file for an LLM and the voice, else a folder. Fetched first if the cache lacks it."""
    name = chosen_name(role, settings)
    entry = find_entry(role, name)
    if entry is None:
        return local_model(role, name)
    folder = entry_folder(entry, settings)
    manifest = whole_manifest(folder)
    if manifest is None:
        from voicerag.models.fetching import fetch

        fetch({entry: folder})
    elif damaged := damaged_files(folder, manifest):
        raise damage_error(entry, folder, damaged)
    if role in ("llm", "turn_model"):
        return next(folder.glob("*.gguf"))
    return next(folder.glob("*.onnx")) if role == "voice" else folder


def entry_folder(entry: Entry, settings: ModelSettings) -> Path:
    safe_name = re.sub(r"[:/]", "--", entry.name)
    remade = f"-{entry.conversion}" if entry.conversion > 1 else ""
    return cache_folder(settings) / "models" / f"{safe_name}@{entry.revision[:8]}{remade}"


def is_whole(folder: Path) -> bool:
    return whole_manifest(folder) is not None


def damage_error(entry: Entry, folder: Path, files: list[str]) -> DamagedModel:
    size = f" ({entry.download_mb:,} MB)" if entry.download_mb else ""
    error = DamagedModel(
        f"The model {entry.name} is damaged: the checksum is wrong for {', '.join(files)} in "
        f"{folder}. Fetch it again{size} with `voicerag models --fetch`, adding any --kb or "
        "--config that you gave, or import it from a bundle."
    )
    error.entry, error.folder = entry, folder
    return error
