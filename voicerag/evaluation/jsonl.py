"""Reading JSON Lines files as people save them."""

import json
import re
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from voicerag.documents.tree import Unreadable
from voicerag.documents.unpacking import decode, refuse_if_large
from voicerag.errors import VoiceragError

Record = TypeVar("Record", bound=BaseModel)

_BETWEEN_RECORDS = re.compile(r"[\s,\[\]\ufeff]*")


def read_records(path: Path, model: type[Record]) -> list[Record]:
    """Every object in the file, be they one a line, indented over several, or in an array."""
    text = _text_of(path)
    records = []
    decoder = json.JSONDecoder()
    start = _skip(text, 0)
    while start < len(text):
        try:
            value, end = decoder.raw_decode(text, start)
            records.append(model.model_validate(value))
        except json.JSONDecodeError as error:
            problem = f"this is not JSON ({error.msg}); write one JSON object a line"
        except ValidationError as error:
            problem = _problem(error)
        except (ValueError, RecursionError):
            problem = "a value is too long or too deeply nested; shorten it"
        else:
            start = _skip(text, end)
            continue
        line = text.count("\n", 0, start) + 1
        raise VoiceragError(f"{path}, line {line}: {problem}.")
    if not records:
        raise VoiceragError(f"{path} is empty; write one JSON object a line.")
    return records


def _text_of(path: Path) -> str:
    try:
        refuse_if_large(path.stat().st_size)
        data = path.read_bytes()
        return decode(data) if data else ""
    except OSError as error:
        raise VoiceragError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except Unreadable as error:
        raise VoiceragError(f"Cannot read {path}: {error}.") from error


def _skip(text: str, start: int) -> int:
    gap = _BETWEEN_RECORDS.match(text, start)
    return gap.end() if gap else start


def _problem(error: ValidationError) -> str:
    first = error.errors()[0]
    field = ".".join(map(str, first["loc"]))
    if not field and first["type"] == "model_type":
        return "this is not a JSON object; write one JSON object a line"
    if first["type"] == "missing":
        return f'"{field}" is missing; add it'
    return f'"{field}": {first["msg"]}' if field else first["msg"]
