"""The first token of Flan-T5's answer: one encoder pass and one decoder step a prompt."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from voicerag.inference.judge import TrainedJudge, load_encoder
from voicerag.inference.likeliest import likeliest
from voicerag.inference.model_queue import ModelQueue
from voicerag.inference.runtimes import encodable, loaded_once, prepare_runtimes
from voicerag.models.catalogue import Role
from voicerag.models.integrity import loading
from voicerag.models.store import model_path
from voicerag.settings.models import ModelSettings

MAX_TOKENS = 512


class T5Judge(TrainedJudge):
    """The weights load on first use: a question far from every document needs no judge."""

    def __init__(self, folder: Path, settings: ModelSettings) -> None:
        super().__init__(load_encoder(settings), settings.judge)
        threads = settings.threads
        self._folder, self._threads = folder, threads
        self._queue = ModelQueue(f"model {folder.name.partition('@')[0]}")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        added = self._tokenizer.get_added_tokens_decoder().values()
        self._special = {token.content for token in added}
        self._yes, self._no = map(self._tokenizer.token_to_id, ("▁yes", "▁no"))

    @cached_property
    def _model(self) -> Any:
        prepare_runtimes()
        from ctranslate2 import Translator

        with loading(self._folder):
            return Translator(str(self._folder), compute_type="int8", intra_threads=self._threads)

    def log_odds(self, prompts: Sequence[str]) -> list[float]:
        return [float(row[self._yes] - row[self._no]) for row in map(self._logits, prompts)]

    def first_tokens(self, prompt: str) -> dict[str, float]:
        return {
            (self._tokenizer.id_to_token(token) or "").replace("▁", " "): chance
            for token, chance in likeliest(self._logits(prompt)).items()
        }

    def _logits(self, prompt: str) -> NDArray[np.float64]:
        """Never in a batch: on some processors its padding moves a score, through int8 rounding."""
        with self._queue.slot():
            (result,) = self._model.translate_batch(
                [self.tokens(prompt)], beam_size=1, max_decoding_length=1, return_logits_vocab=True
            )
        return np.array(result.logits[0][0], np.float64)

    def tokens(self, prompt: str) -> list[str]:
        """A long prompt loses its middle, since the question comes first or last."""
        text = encodable(" ".join(prompt.split()))
        # CTranslate2 gives no logits for an empty prompt, so that becomes a space.
        plain = self._tokenizer.encode(text, add_special_tokens=False).tokens or ["▁"]
        tokens = ["<unk>" if token in self._special else token for token in plain] + ["</s>"]
        if len(tokens) > MAX_TOKENS:
            return tokens[: MAX_TOKENS // 2] + tokens[-MAX_TOKENS // 2 :]
        return tokens


_shared_judge = loaded_once(T5Judge)


def load_judge(settings: ModelSettings, role: Role = "judge") -> T5Judge:
    return _shared_judge(model_path(role, settings), settings)
