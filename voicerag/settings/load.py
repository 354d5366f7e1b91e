"""Reading `voicerag.toml`."""

import os
import tomllib
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from voicerag.decoding import decode
from voicerag.errors import VoiceragError
from voicerag.settings import Settings
from voicerag.settings.mistakes import describe_mistakes, describe_syntax_error

FILE_NAME = "voicerag.toml"
# A rehearsal's marks under voicerag.toml are in voicerag-cases.jsonl and voicerag-wrong.jsonl.
APPROVED_ENDING, WRONG_ENDING = "-cases.jsonl", "-wrong.jsonl"
_LARGEST_FILE_BYTES = 1_000_000
_MODEL_NAMES_OR_PATHS = ("llm", "recogniser", "second_recogniser", "voice")


def load_settings(kb: Path, config: Path | None = None) -> Settings:
    """The settings in `config`, else in the knowledge folder's own file, else the defaults."""
    path = config or kb / FILE_NAME
    if config is None and not path.is_file():
        return Settings()
    return parse_settings(read_settings_text(path), path)


def parse_settings(text: str, path: Path) -> Settings:
    if len(text) > _LARGEST_FILE_BYTES:
        raise VoiceragError(f"{path} would be over 1 MB. Remove answers that are not needed.")
    try:
        tables = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise VoiceragError(
            f"{path} is not valid TOML: {describe_syntax_error(error, text)}"
        ) from None
    version = tables.get("version")
    if isinstance(version, int) and version > Settings().version:
        raise VoiceragError(f"{path} is of version {version}, too new to read. Upgrade voicerag.")
    if isinstance(models := tables.get("models"), dict):
        _anchor_paths(models, path.absolute().parent)
    try:
        return Settings.model_validate(tables)
    except ValidationError as error:
        raise VoiceragError(f"{path}: {describe_mistakes(error)}") from None


def read_settings_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            saved = file.read(_LARGEST_FILE_BYTES + 1)
    except OSError as error:
        raise VoiceragError(
            f"Cannot read the settings file {path}: {error.strerror}. "
            "Give --config the path of a readable TOML file."
        ) from None
    if len(saved) > _LARGEST_FILE_BYTES:
        raise VoiceragError(f"{path} is over 1 MB. Give --config the path of a settings file.")
    return decode(saved)


def _anchor_paths(models: dict[str, Any], folder: Path) -> None:
    """A relative path starts at the settings file, wherever the command is run from."""
    for key in ("cache", *_MODEL_NAMES_OR_PATHS):
        value = models.get(key)
        if not isinstance(value, str) or not value or value.startswith("~"):
            continue
        if key == "cache" or os.path.exists(folder / value):  # noqa: PTH110 - never raises
            models[key] = str(folder / value)
