"""What a large website costs: its first index, a later start, and one page's edit going live.

python -m scripts.benchmarks.indexing [PASSAGES]
"""

import resource
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from scripts.benchmarks.large_site import write_site
from voicerag.engine import Engine
from voicerag.inference.embedder import load_embedder
from voicerag.inference.interfaces import Vectors
from voicerag.settings import Settings
from voicerag.settings.models import ModelSettings
from voicerag.shared_models import Models

_NEW = "Our new sauna costs $7 an hour."
_PATIENCE_S = 120


class _CountingEmbedder:
    def __init__(self) -> None:
        self._embedder = load_embedder(ModelSettings())
        self.identity, self.knows = self._embedder.identity, self._embedder.knows
        self.count, self.cpu_s = 0, 0.0

    def embed(self, texts: Sequence[str]) -> Vectors:
        started_s = time.process_time()
        vectors = self._embedder.embed(texts)
        self.count += len(texts)
        self.cpu_s += time.process_time() - started_s
        return vectors


@contextmanager
def _row(name: str, embedder: _CountingEmbedder) -> Iterator[None]:
    embedder.count, embedder.cpu_s = 0, 0
    wall_s, cpu_s = time.perf_counter(), time.process_time()
    yield
    wall_s, cpu_s = time.perf_counter() - wall_s, time.process_time() - cpu_s
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    peak_mb = peak / (1e6 if sys.platform == "darwin" else 1e3)
    embedding = f"{embedder.cpu_s:.1f} s | {embedder.count:,}"
    print(
        f"| {name} | {wall_s:.1f} s | {cpu_s:.1f} s | {embedding} | {peak_mb:.0f} MB |", flush=True
    )


def _start(scratch: Path, is_first: bool) -> int:
    """The models come from the user's cache, and all that is derived goes to an empty one."""
    kb, embedder = scratch / "kb", _CountingEmbedder()
    models = Models(Settings(), embedder=embedder)
    settings = Settings(models=ModelSettings(cache=scratch / "cache")).forcing("read")
    with _row("first start" if is_first else "later start", embedder):
        engine = Engine(kb, settings, models=models, keep_requests=False)
    if not is_first:
        with engine.reloader.watching(), _row("an edit, from saved to live", embedder):
            page, before = kb / "page-7.html", engine.snapshot
            page.write_text(page.read_text("utf-8").replace("</main>", f"<p>{_NEW}</p></main>"))
            give_up_s = time.monotonic() + _PATIENCE_S
            while engine.snapshot is before and time.monotonic() < give_up_s:
                time.sleep(0.02)
        if not any(_NEW in passage.text for passage in engine.index.passages):
            raise SystemExit("The edit did not go live.")
    return len(engine.index.passages)


def main(passages: Annotated[int, typer.Argument()] = 5000) -> None:
    print("| | time | CPU | of which embedding | texts embedded | peak memory |")
    print("| --- " * 6 + "|", flush=True)
    # A process a start, so that nothing is remembered but what is on disk.
    with TemporaryDirectory() as scratch, ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        write_site(Path(scratch, "kb"), passages)
        found, _ = pool.map(_start, [Path(scratch)] * 2, (True, False))
    print(f"\n{found:,} passages")


if __name__ == "__main__":
    typer.run(main)
