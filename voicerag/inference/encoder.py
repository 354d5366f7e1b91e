"""Flan-T5's encoder on CTranslate2, which gives a state for each token of a prompt."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from voicerag.budget import Budget
from voicerag.inference.interfaces import Vectors
from voicerag.inference.model_queue import ModelQueue
from voicerag.inference.runtimes import encodable, prepare_runtimes
from voicerag.models.integrity import loading

MAX_TOKENS = 512


class T5Encoder:
    """The weights load on first use: a question far from every document needs none."""

    def __init__(self, folder: Path, threads: int) -> None:
        self._folder, self._threads = folder, threads
        self._queue = ModelQueue(f"model {folder.name.partition('@')[0]}")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        added = self._tokenizer.get_added_tokens_decoder().values()
        self._special = {token.content for token in added}

    @cached_property
    def _model(self) -> Any:
        prepare_runtimes()
        from ctranslate2 import Encoder

        with loading(self._folder):
            return Encoder(str(self._folder), compute_type="int8", intra_threads=self._threads)

    def states(self, parts: Sequence[str], budget: Budget | None = None) -> list[Vectors]:
        """Never in a batch: on some processors its padding moves a score, through int8 rounding."""
        tokens = self.tokens(parts)
        with self._queue.slot(budget):
            output = self._model.forward_batch([[token for part in tokens for token in part]])
        states = np.array(output.last_hidden_state, np.float32)[0]
        states /= np.sqrt(np.square(states).mean(axis=1, keepdims=True))
        return np.split(states, np.cumsum([len(part) for part in tokens[:-1]], dtype=int))

    def tokens(self, parts: Sequence[str]) -> list[list[str]]:
        """At least one a part. In a long prompt, the longest part loses its middle."""
        tokens = [self._plain_tokens(part) or ["<unk>"] for part in parts]
        tokens[-1].append("</s>")
        while (excess := sum(map(len, tokens)) - MAX_TOKENS) > 0:
            longest = max(tokens, key=len)
            if not (cut := min(excess, len(longest) // 2)):
                break
            start = (len(longest) - cut) // 2
            del longest[start : start + cut]
        return tokens

    def _plain_tokens(self, text: str) -> list[str]:
        """The vocabulary has no curly quotes, and a marker in the text must stay text."""
        text = encodable(" ".join(text.replace("’", "'").split()))
        tokens = self._tokenizer.encode(text, add_special_tokens=False).tokens
        return ["<unk>" if token in self._special else token for token in tokens]
