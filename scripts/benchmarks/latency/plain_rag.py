"""What the baselines share: Whisper, and the three nearest paragraphs, handed to the LLM."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from llama_cpp import Llama

from scripts.benchmarks.latency.paragraphs import paragraphs_in
from voicerag.index.pages import described
from voicerag.index.passages import Passage
from voicerag.index.vectors import cached_vectors
from voicerag.inference.embedder import load_embedder
from voicerag.models.store import cache_folder, model_path
from voicerag.settings import Settings

_PARAGRAPHS = 3
_MOST_TOKENS = 96
_INSTRUCTION = (
    "You are a voice assistant. Answer in one short sentence, using only the documents. "
    "If they do not hold the answer, say that you do not know."
)
_JSON_INSTRUCTION = ' Reply in JSON, with "answer" and the id of the document as "source".'


def whisper_folder(settings: Settings) -> Path:
    """The same whichever recogniser voicerag uses, so that ratios compare across versions."""
    models = settings.models.model_copy(update={"recogniser": "whisper-base.en"})
    return model_path("recogniser", models)


class PlainRag:
    """llama-cpp-python keeps the instruction's tokens from one question to the next."""

    def __init__(self, kb: Path, settings: Settings) -> None:
        models = settings.models
        self._embedder = load_embedder(models)
        self._paragraphs = paragraphs_in(kb)
        texts = [described(paragraph, paragraph.text) for paragraph in self._paragraphs]
        self._vectors = cached_vectors(texts, self._embedder, cache_folder(models))
        self._min_similarity = settings.retrieval.min_similarity
        self._llm: Any = Llama(
            str(model_path("llm", models)),
            n_ctx=1024,
            n_threads=models.threads,
            n_threads_batch=models.threads,
            use_mmap=False,
            verbose=False,
        )

    def retrieve(self, question: str) -> list[Passage]:
        """Nothing, if even the nearest paragraph is far off."""
        similarities = self._vectors @ self._embedder.embed([question])[0]
        if similarities.max() < self._min_similarity:
            return []
        return [self._paragraphs[row] for row in (-similarities).argsort()[:_PARAGRAPHS]]

    def stream_answer(self, question: str, passages: Sequence[Passage]) -> Iterator[str]:
        for chunk in self._complete(_INSTRUCTION, question, passages, stream=True):
            if text := chunk["choices"][0]["delta"].get("content"):
                yield text

    def cited_answer(self, question: str, passages: Sequence[Passage]) -> tuple[str, str] | None:
        """The answer and its source, or None if the LLM did not finish."""
        sources = list(dict.fromkeys(passage.source for passage in passages))
        schema = {
            "type": "object",
            "properties": {"answer": {"type": "string"}, "source": {"enum": sources}},
            "required": ["answer", "source"],
        }
        [choice] = self._complete(
            _INSTRUCTION + _JSON_INSTRUCTION,
            question,
            passages,
            response_format={"type": "json_object", "schema": schema},
        )["choices"]
        if choice["finish_reason"] != "stop":
            return None
        output = json.loads(choice["message"]["content"], strict=False)
        return output["answer"], output["source"]

    def _complete(
        self, instruction: str, question: str, passages: Sequence[Passage], **options: Any
    ) -> Any:
        documents = "\n".join(f"[{passage.source}] {passage.text}" for passage in passages)
        messages = [
            {"role": "system", "content": instruction},
            {"role": "user", "content": f"Documents:\n{documents}\n\nQuestion: {question}"},
        ]
        return self._llm.create_chat_completion(
            messages, temperature=0, max_tokens=_MOST_TOKENS, **options
        )
