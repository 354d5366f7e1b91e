"""Text encoders on CTranslate2, which give a state for each token of a prompt."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from voicerag.inference.interfaces import Vectors
from voicerag.inference.model_queue import ModelQueue
from voicerag.inference.runtimes import encodable, prepare_runtimes
from voicerag.models.integrity import loading

MAX_TOKENS = 512


class _Encoder:
    """The weights load on first use: a question far from every document needs none."""

    def __init__(self, folder: Path, threads: int) -> None:
        self._folder, self._threads = folder, threads
        self._queue = ModelQueue(f"model {folder.name.partition('@')[0]}")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        added = self._tokenizer.get_added_tokens_decoder().values()
        self._special = {token.content for token in added}

    @cached_property
    def _model(self) -> Any:
        prepare_runtimes()
        from ctranslate2 import Encoder

        with loading(self._folder):
            return Encoder(str(self._folder), compute_type="int8", intra_threads=self._threads)

    def _tokens(self, parts: Sequence[str], unknown: str, most: int) -> list[list[str]]:
        """A marker in the text stays text. In a long prompt, the longest part loses its middle."""
        texts = (encodable(" ".join(part.replace("’", "'").split())) for part in parts)
        plain = (self._tokenizer.encode(text, add_special_tokens=False).tokens for text in texts)
        tokens = [[unknown if t in self._special else t for t in p] or [unknown] for p in plain]
        while (excess := sum(map(len, tokens)) - most) > 0:
            longest = max(tokens, key=len)
            cut = min(excess, len(longest) // 2)
            if not cut:
                break
            start = (len(longest) - cut) // 2
            del longest[start : start + cut]
        return tokens

    def _run(self, parts: Sequence[Sequence[str]], **inputs: Any) -> list[Vectors]:
        """Never in a batch: on some processors its padding moves a score, through int8 rounding."""
        with self._queue.slot():
            output = self._model.forward_batch([[t for part in parts for t in part]], **inputs)
        states = np.array(output.last_hidden_state, np.float32)[0]
        states /= np.sqrt(np.square(states).mean(axis=1, keepdims=True))
        return np.split(states, np.cumsum([len(part) for part in parts[:-1]], dtype=int))


class T5Encoder(_Encoder):
    def states(self, parts: Sequence[str]) -> list[Vectors]:
        tokens = self._tokens(parts, "<unk>", MAX_TOKENS - 1)
        tokens[-1].append("</s>")
        return self._run(tokens)


class CrossEncoder(_Encoder):
    def states(self, parts: Sequence[str]) -> list[Vectors]:
        """`parts` are a query and a passage. The first row of all sums up the pair."""
        query, passage = self._tokens(parts, "[UNK]", MAX_TOKENS - 3)
        tokens = [["[CLS]", *query, "[SEP]"], [*passage, "[SEP]"]]
        return self._run(tokens, token_type_ids=[[0] * len(tokens[0]) + [1] * len(tokens[1])])
