"""Models that the operator gives by path."""

import os
from pathlib import Path
from typing import Literal

from voicerag.errors import VoiceragError
from voicerag.models.catalogue import ROLES, Role, chosen_name, find_entry, listed_entries
from voicerag.settings.models import ModelSettings

_WHISPER_FILES = ("model.bin", "tokenizer.json", "generation_config.json")
_OTHER_CHOICES = {
    "llm": "hf:OWNER/REPOSITORY/FILE.gguf, or the path of a .gguf file",
    "recogniser": "a Vosk model's name, or the path of a Vosk or converted Whisper folder",
    "voice": "another Piper voice's name, or the path of its .onnx file",
}


def expanded(path: str | Path) -> Path:
    return Path(os.path.expanduser(path)).absolute()  # noqa: PTH111  Path's raises on "~typo".


def chosen_names(settings: ModelSettings) -> dict[Role, str]:
    """The name or path for each role that is played. Only Whisper uses a second recogniser."""
    roles = (r for r in ROLES if r != "second_recogniser" or _is_whisper(settings.recogniser))
    return {role: chosen_name(role, settings) for role in roles}


def local_model(role: Role, name: str) -> Path:
    """The path, once it is seen to hold the sort of model that the role needs."""
    path = expanded(name)
    if role == "second_recogniser" and not _is_whisper(name):
        raise VoiceragError(
            f"models.second_recogniser: {name!r} is not a Whisper model. Use {_names(role)}, or "
            "the path of a converted Whisper folder. Any other can only be models.recogniser."
        )
    if not os.path.exists(path):  # noqa: PTH110  Unlike Path.exists, it never raises.
        raise VoiceragError(
            f"models.{role}: {name!r} is neither a model's name nor an existing path. "
            f"Use {_names(role)}, {_OTHER_CHOICES.get(role, 'or a path')}."
        )
    if role == "recogniser":
        recogniser_kind(path)
    elif role == "llm" and not (path.is_file() and path.suffix.lower() == ".gguf"):
        raise VoiceragError(f"models.llm: {path} is not a .gguf file. Give the path of one.")
    elif role == "voice" and not Path(f"{path}.json").is_file():
        raise VoiceragError(
            f"models.voice: {path} is not a Piper voice. "
            "Give the path of its .onnx file, with its .onnx.json file beside it."
        )
    return path


def recogniser_kind(folder: Path) -> Literal["parakeet", "whisper", "vosk"]:
    if (folder / "encoder.weights").is_file():
        return "parakeet"
    if (folder / "am" / "final.mdl").is_file() or (folder / "final.mdl").is_file():
        return "vosk"
    if _holds_whisper(folder):
        return "whisper"
    raise VoiceragError(
        f"models.recogniser: {folder} is not a recogniser. Give an unpacked Vosk model (with "
        f"am/final.mdl) or a CTranslate2 Whisper folder (with {', '.join(_WHISPER_FILES)})."
    )


def _is_whisper(name: str) -> bool:
    entry = find_entry("recogniser", name)
    return entry.kind == "whisper" if entry else _holds_whisper(expanded(name))


def _holds_whisper(folder: Path) -> bool:
    return all(os.path.isfile(folder / name) for name in _WHISPER_FILES)  # noqa: PTH113


def _names(role: Role) -> str:
    return ", ".join(entry.name for entry in listed_entries() if find_entry(role, entry.name))
