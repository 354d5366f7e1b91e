"""From a model's name to where it comes from."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, get_args

from voicerag.bundled import CATALOGUE
from voicerag.errors import VoiceragError
from voicerag.settings.models import ModelSettings

Role = Literal[
    "detector",
    "recogniser",
    "second_recogniser",
    "turn_model",
    "embedder",
    "judge",
    "llm",
    "voice",
]

ROLES: tuple[Role, ...] = get_args(Role)
_SAME_KIND_AS: dict[Role, Role] = {
    "turn_model": "llm",
    "second_recogniser": "recogniser",
}
_PIPER_NAME = re.compile(r"(([a-z]{2,3})_[A-Z]{2})-(\w+)-(x_low|low|medium|high)")
_WHISPER_NAME = re.compile(r"whisper-(?:tiny|base|small|medium)(?:\.en)?")
_VOSK_NAME = re.compile(r"vosk-model-[\w.-]+")
_HUB_GGUF = re.compile(r"hf:([\w.-]+/[\w.-]+)/((?:\w[\w.-]*/)*\w[\w.-]*\.gguf)")


@dataclass(frozen=True, kw_only=True)
class Entry:
    """Sizes and licence are None for a model that the catalogue does not list."""

    name: str
    kind: str
    role: Role
    repository: str = ""
    revision: str = "main"
    files: tuple[str, ...] = ()
    # Patterns for the tensors that are downloaded, if not all, and the checksum of their file.
    tensors: tuple[str, ...] = ()
    tensors_sha256: str = ""
    download_mb: int | None = None
    stored_mb: int | None = None
    licence: str | None = None
    # Raised when a model is converted in a new way, so that it alone is made again.
    conversion: int = 1


def listed_entries() -> list[Entry]:
    return [_entry(name, **fields) for name, fields in _catalogue()["models"].items()]


def is_earlier_folder(name: str) -> bool:
    return name in _catalogue()["earlier_folders"]


def chosen_name(role: Role, settings: ModelSettings) -> str:
    """The name or path of the model that plays this role."""
    if role == "second_recogniser" and not settings.second_recogniser:
        # A recogniser that the catalogue pairs with no other reads again itself.
        return str(_catalogue()["second_recognisers"].get(settings.recogniser, settings.recogniser))
    return str(_catalogue()["fixed"].get(role) or getattr(settings, role))


def find_entry(role: Role, name: str) -> Entry | None:
    """None if `name` is not the name of a model for this role; it may then be a path."""
    listed = {entry.name.lower(): entry for entry in listed_entries()}
    entry = listed.get(name.lower()) or _unlisted_entry(name)
    if entry and role == "second_recogniser" and entry.kind != "whisper":
        return None
    return entry if entry and entry.role == _SAME_KIND_AS.get(role, role) else None


def _unlisted_entry(name: str) -> Entry | None:
    if _PIPER_NAME.fullmatch(name):
        return _entry(name, "piper", repository="rhasspy/piper-voices")
    if _WHISPER_NAME.fullmatch(name):
        return _entry(name, "whisper", repository=f"openai/{name}")
    if _VOSK_NAME.fullmatch(name):
        return _entry(name, "vosk", files=(f"{name}.zip",))
    if match := _HUB_GGUF.fullmatch(name):
        return _entry(name, "gguf", repository=match[1], files=(match[2],))
    return None


def _entry(name: str, kind: str, **fields: Any) -> Entry:
    fields = {"files": (), "tensors": (), **_catalogue()["kinds"][kind], **fields}
    if match := _PIPER_NAME.fullmatch(name):
        locale, language, speaker, quality = match.groups()
        weights = f"{language}/{locale}/{speaker}/{quality}/{name}.onnx"
        fields["files"] = (weights, f"{weights}.json")
    fields |= {key: tuple(fields[key]) for key in ("files", "tensors")}
    return Entry(name=name, kind=kind, **fields)


@cache
def _catalogue() -> dict[str, Any]:
    catalogue = tomllib.loads(CATALOGUE.read_text("utf-8"))
    if catalogue["version"] != 1:
        raise VoiceragError(f"{CATALOGUE} is from a newer voicerag; install voicerag again.")
    return catalogue
