"""The model's state after a prompt's instructions and examples, kept on disk between starts."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from voicerag.inference.llama import api
from voicerag.inference.llama.vocabulary import Tokens
from voicerag.models.cache_entry import keep, prune, read_kept

_FOLDER = "prompts-v1"


class Prefixes:
    def __init__(self, cache: Path, model: Path) -> None:
        self._folder = cache / _FOLDER
        file = model.stat()
        self._reader = (api.__version__, str(model), file.st_size, file.st_mtime_ns)

    def load(self, batches: Sequence[Tokens]) -> bytes | None:
        return read_kept(self._entry(batches))

    def save(self, batches: Sequence[Tokens], state: bytes) -> None:
        keep(entry := self._entry(batches), state)
        prune(entry.parent)

    def _entry(self, batches: Sequence[Tokens]) -> Path:
        return self._folder / hashlib.sha256(ascii((self._reader, batches)).encode()).hexdigest()
