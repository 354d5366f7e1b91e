"""Which models are chosen, which others are known, and which are on this machine."""

from dataclasses import dataclass
from pathlib import Path

from voicerag.models.catalogue import Entry, Role, find_entry, listed_entries
from voicerag.models.integrity import damaged_files
from voicerag.models.local import chosen_names, local_model
from voicerag.models.manifest import whole_manifest
from voicerag.models.store import entry_folder
from voicerag.settings.models import ModelSettings


@dataclass(frozen=True)
class ModelStatus:
    role: Role
    name: str
    chosen: bool
    ready: bool
    download_mb: int | None
    stored_mb: int | None
    licence: str | None
    path: str
    damaged: tuple[str, ...] = ()


def inventory(settings: ModelSettings, *, thorough: bool = False) -> list[ModelStatus]:
    """The chosen models, then the rest of the catalogue. `thorough` reads every byte of them."""
    chosen = [_status(*each, settings, True, thorough) for each in chosen_names(settings).items()]
    others = (entry for entry in listed_entries() if all(entry.name != c.name for c in chosen))
    return chosen + [_status(entry.role, entry.name, settings, False, thorough) for entry in others]


def chosen_folders(settings: ModelSettings) -> dict[Entry, Path]:
    """The chosen models that belong in the cache, which leaves out those given by path."""
    entries = (find_entry(role, name) for role, name in chosen_names(settings).items())
    return {entry: entry_folder(entry, settings) for entry in entries if entry}


def _status(
    role: Role, name: str, settings: ModelSettings, chosen: bool, thorough: bool
) -> ModelStatus:
    entry = find_entry(role, name)
    if entry is None:
        return ModelStatus(role, name, chosen, True, None, None, None, str(local_model(role, name)))
    folder = entry_folder(entry, settings)
    manifest = whole_manifest(folder)
    damaged = damaged_files(folder, manifest, thorough=thorough) if manifest else []
    ready = manifest is not None and not damaged
    facts = entry.download_mb, entry.stored_mb, entry.licence
    return ModelStatus(role, entry.name, chosen, ready, *facts, str(folder), tuple(damaged))
