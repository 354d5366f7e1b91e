"""Models that the operator gives by path."""

import os
from pathlib import Path
from typing import Literal

from voicerag.errors import VoiceragError
from voicerag.models.catalogue import Role, find_entry, listed_entries

_WHISPER_FILES = ("model.bin", "tokenizer.json", "generation_config.json")
_OTHER_CHOICES = {
    "llm": "hf:OWNER/REPOSITORY/FILE.gguf, or the path of a .gguf file",
    "recogniser": "a Vosk model's name, or the path of a Vosk or converted Whisper folder",
    "second_recogniser": "or the path of a converted Whisper folder",
    "voice": "another Piper voice's name, or the path of its .onnx file",
}


def expanded(path: str | Path) -> Path:
    return Path(os.path.expanduser(path)).absolute()  # noqa: PTH111  Path's raises on "~typo".


def local_model(role: Role, name: str) -> Path:
    """The path, once it is seen to hold the sort of model that the role needs."""
    path = expanded(name)
    if not os.path.exists(path):  # noqa: PTH110  Unlike Path.exists, it never raises.
        names = ", ".join(entry.name for entry in listed_entries() if find_entry(role, entry.name))
        raise VoiceragError(
            f"models.{role}: {name!r} is neither a model's name nor an existing path. "
            f"Use {names}, {_OTHER_CHOICES.get(role, 'or a path')}."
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
    if all((folder / name).is_file() for name in _WHISPER_FILES):
        return "whisper"
    raise VoiceragError(
        f"models.recogniser: {folder} is not a recogniser. Give an unpacked Vosk model (with "
        f"am/final.mdl) or a CTranslate2 Whisper folder (with {', '.join(_WHISPER_FILES)})."
    )
