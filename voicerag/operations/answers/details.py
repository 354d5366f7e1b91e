"""Editing the organisation's details, and which pages are left out."""

from collections.abc import Mapping
from pathlib import Path

from voicerag.errors import VoiceragError
from voicerag.operations.teach import STALE
from voicerag.settings import Settings
from voicerag.settings.editing import editing, settings_path
from voicerag.settings.own_answers import AboutSettings


def details_of(settings: Settings) -> dict[str, str]:
    return settings.model_dump(include={"name", "greeting", "contact"}) | dict(settings.about)


def edit_details(kb: Path, config: Path | None, changes: Mapping[str, tuple[str, str]]) -> None:
    """Each change is the text that the operator saw, and the text that they want."""
    with editing(settings_path(kb, config)) as document:
        for name, (seen, wanted) in changes.items():
            is_about = name in AboutSettings.model_fields
            table = document.setdefault("about", {}) if is_about else document
            if str(table.get(name, "")).strip() not in (seen.strip(), wanted.strip()):
                raise VoiceragError(STALE)
            table[name] = wanted.strip()


def set_left_out(kb: Path, config: Path | None, pattern: str, *, is_left_out: bool) -> None:
    with editing(settings_path(kb, config)) as document:
        table = document.setdefault("documents", {})
        if not isinstance(given := table.get("exclude"), list):
            table["exclude"] = [given] if given else []
        if pattern in table["exclude"]:
            table["exclude"].remove(pattern)
        if is_left_out:  # At the end, since the last pattern that matches decides.
            table["exclude"].append(pattern)
