"""Which models are chosen, which others are known, and which are on this machine."""

from dataclasses import dataclass

from voicerag.models.catalogue import ROLES, Role, chosen_name, find_entry, listed_entries
from voicerag.models.local import local_model
from voicerag.models.store import entry_folder, is_whole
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


def inventory(settings: ModelSettings) -> list[ModelStatus]:
    """The chosen models, then the rest of the catalogue."""
    chosen = [_status(role, chosen_name(role, settings), settings, chosen=True) for role in ROLES]
    others = (entry for entry in listed_entries() if all(entry.name != c.name for c in chosen))
    return chosen + [_status(entry.role, entry.name, settings, chosen=False) for entry in others]


def _status(role: Role, name: str, settings: ModelSettings, *, chosen: bool) -> ModelStatus:
    entry = find_entry(role, name)
    if entry is None:
        return ModelStatus(role, name, chosen, True, None, None, None, str(local_model(role, name)))
    folder = entry_folder(entry, settings)
    facts = entry.download_mb, entry.stored_mb, entry.licence
    return ModelStatus(role, entry.name, chosen, is_whole(folder), *facts, str(folder))
