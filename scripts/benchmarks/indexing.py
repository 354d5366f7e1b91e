"""Time and memory to index 1,000 to 10,000 paragraphs, and what one edit embeds again.

python -m scripts.benchmarks.indexing
"""

import random
import resource
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from voicerag.bundled import SAMPLE_KB
from voicerag.documents.folder import read_folder
from voicerag.index.index import build_index
from voicerag.inference.embedder import load_embedder
from voicerag.inference.interfaces import Vectors
from voicerag.settings import Settings
from voicerag.text.words import words

_PARAGRAPHS_A_DOCUMENT = 20
_SIZES = (1_000, 2_500, 5_000, 10_000)


class _CountingEmbedder:
    def __init__(self) -> None:
        self._embedder = load_embedder(Settings().models)
        self.identity = self._embedder.identity
        self.count = 0

    def knows(self, word: str) -> bool:
        return False

    def embed(self, texts: Sequence[str]) -> Vectors:
        self.count += len(texts)
        return self._embedder.embed(texts)


def _write_documents(kb: Path, paragraphs: int) -> None:
    """Two sentences a paragraph, of the sample's words at random, so that none repeats."""
    vocabulary = words(" ".join(path.read_text("utf-8") for path in sorted(SAMPLE_KB.glob("*.md"))))
    chance = random.Random(0)

    def sentence() -> str:
        return " ".join(chance.choices(vocabulary, k=chance.randint(8, 18))).capitalize() + "."

    kb.mkdir()
    for number in range(paragraphs // _PARAGRAPHS_A_DOCUMENT):
        body = "\n\n".join(f"{sentence()} {sentence()}" for _ in range(_PARAGRAPHS_A_DOCUMENT))
        (kb / f"{number}.md").write_text(f"# Topic {number}\n\n{body}\n", "utf-8")


def _peak_mb() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e3)


def _measure(paragraphs: int) -> str:
    embedder = _CountingEmbedder()
    with TemporaryDirectory() as scratch:
        kb, cache = Path(scratch, "kb"), Path(scratch, "cache")
        _write_documents(kb, paragraphs)

        def index() -> tuple[float, int]:
            embedder.count, started_s = 0, time.perf_counter()
            build_index(read_folder(kb, cache).documents, embedder, cache)
            return time.perf_counter() - started_s, embedder.count

        before_mb = _peak_mb()
        cold_s, texts = index()
        grown_mb = _peak_mb() - before_mb
        warm_s, _ = index()
        with (kb / "0.md").open("a", encoding="utf-8") as document:
            document.write("\nThis paragraph is new. So is its second sentence.\n")
        edit_s, again = index()
    cells = f"{texts:,} | {cold_s:.1f} s | {grown_mb:.0f} MB | {warm_s:.1f} s | {edit_s:.1f} s"
    return f"| {paragraphs:,} | {cells} | {again} |"


def main(paragraphs: Annotated[list[int] | None, typer.Argument()] = None) -> None:
    print("| paragraphs | texts | cold | added memory | warm | after an edit | re-embedded |")
    print("| --- " * 7 + "|")
    # A process a size, so that each has its own peak.
    with ProcessPoolExecutor(max_workers=1, max_tasks_per_child=1) as processes:
        for row in processes.map(_measure, paragraphs or _SIZES):
            print(row, flush=True)


if __name__ == "__main__":
    typer.run(main)
