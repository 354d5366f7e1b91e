"""The model's state after a prompt's instructions and examples, kept on disk between starts."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from voicerag.inference.llama import api
from voicerag.inference.llama.vocabulary import Tokens
from voicerag.models.cache_entry import keep

_FOLDER = "prompts-v1"
_DIGEST_BYTES = 32


class Prefixes:
    def __init__(self, cache: Path, model: Path) -> None:
        self._folder = cache / _FOLDER
        file = model.stat()
        self._reader = (api.__version__, str(model), file.st_size, file.st_mtime_ns)

    def load(self, batches: Sequence[Tokens]) -> bytes | None:
        with suppress(OSError):
            stored = self._entry(batches).read_bytes()
            digest, state = stored[:_DIGEST_BYTES], stored[_DIGEST_BYTES:]
            # llama.cpp would take damaged numbers as they are, and garble every reply.
            if hashlib.sha256(state).digest() == digest:
                return state
        return None

    def save(self, batches: Sequence[Tokens], state: bytes) -> None:
        keep(self._entry(batches), hashlib.sha256(state).digest() + state)

    def _entry(self, batches: Sequence[Tokens]) -> Path:
        return self._folder / hashlib.sha256(ascii((self._reader, batches)).encode()).hexdigest()
