"""Reading a publisher's checkpoint."""

import json
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  Teaches numpy the bfloat16 that SmolLM2 is stored in.
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Tokenizer

Weights = NDArray[np.float32]


class Checkpoint:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.config = self.read_json("config.json")

    def tensor(self, *names: str) -> Weights:
        """The named tensors, stacked row upon row."""
        # Opened anew each time, since what was read of a mapped file counts as our memory.
        tensors: Any = safe_open(self._folder / "model.safetensors", "numpy")
        return np.concatenate([tensors.get_tensor(name) for name in names], dtype=np.float32)

    def read_json(self, name: str) -> Any:
        return json.loads((self._folder / name).read_bytes())

    def vocabulary(self) -> list[str]:
        """A token for each row of the embeddings, of which the last may be padding."""
        tokenizer = Tokenizer.from_file(str(self._folder / "tokenizer.json"))
        tokens = map(tokenizer.id_to_token, range(self.config["vocab_size"]))
        # The empty token must stay: by it CTranslate2 knows a multilingual Whisper.
        return [f"<unused_{row}>" if token is None else token for row, token in enumerate(tokens)]
