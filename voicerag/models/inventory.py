"""Which models are chosen, which others are known, and which are on this machine."""

from dataclasses import dataclass, replace

from voicerag.models.catalogue import ROLES, Entry, Role, chosen_name, find_entry, listed_entries
from voicerag.models.local import local_model
from voicerag.models.store import entry_folder, is_whole
from voicerag.settings.models import ModelSettings


@dataclass(frozen=True, kw_only=True)
class ModelStatus:
    role: Role
    name: str
    chosen: bool
    ready: bool
    download_mb: int | None = None
    stored_mb: int | None = None
    licence: str | None = None
    path: str


def inventory(settings: ModelSettings) -> list[ModelStatus]:
    """The chosen models, then the rest of the catalogue."""
    chosen = [_chosen_status(role, settings) for role in ROLES]
    names = {status.name for status in chosen}
    others = (entry for entry in listed_entries() if entry.name not in names)
    return chosen + [_status(entry, settings, chosen=False) for entry in others]


def _chosen_status(role: Role, settings: ModelSettings) -> ModelStatus:
    name = chosen_name(role, settings)
    if entry := find_entry(role, name):
        return replace(_status(entry, settings, chosen=True), role=role)
    return ModelStatus(
        role=role, name=name, chosen=True, ready=True, path=str(local_model(role, name))
    )


def _status(entry: Entry, settings: ModelSettings, *, chosen: bool) -> ModelStatus:
    folder = entry_folder(entry, settings)
    return ModelStatus(
        role=entry.role,
        name=entry.name,
        chosen=chosen,
        ready=is_whole(folder),
        download_mb=entry.download_mb,
        stored_mb=entry.stored_mb,
        licence=entry.licence,
        path=str(folder),
    )
