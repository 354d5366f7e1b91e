"""How well `review` groups paraphrases, and how long a busy month takes it."""

import argparse
import itertools
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path

from voicerag.evaluation.cases import read_case_files
from voicerag.inference.embedder import load_embedder
from voicerag.inference.interfaces import Embedder
from voicerag.operations.review.findings import review
from voicerag.operations.review.grouping import SAME_MEANING, leaders_of
from voicerag.settings import Settings
from voicerag.storage.journal import Journal, read_records
from voicerag.turn import Outcome, Turn


def print_grouping(data: Path, embedder: Embedder) -> None:
    """Two questions belong together when they are paraphrases of one FAQ entry."""
    (file,) = read_case_files([data / "cdc-faq" / "cases.jsonl"])
    turns = [turn for case in file.cases for turn in case.turns]
    vectors = embedder.embed([turn.text for turn in turns])
    pairs = list(itertools.combinations(range(len(turns)), 2))
    alike = {(a, b) for a, b in pairs if turns[a].source == turns[b].source}
    for threshold in sorted({0.6, 0.7, 0.8, 0.9, SAME_MEANING}):
        leaders = leaders_of(vectors, threshold)
        joined = {(a, b) for a, b in pairs if leaders[a] == leaders[b]}
        right = len(joined & alike)
        print(
            f"threshold {threshold}: {len(turns)} questions in {len(set(leaders))} groups, "
            f"precision {right / max(1, len(joined)):.0%}, recall {right / len(alike):.0%}"
        )


def print_month(data: Path, embedder: Embedder, count: int) -> None:
    """A third of the turns are refused, and no two of those have the same words."""
    files = read_case_files([data / "clinc-oos"])
    texts = [turn.text for file in files for case in file.cases for turn in case.turns]
    now = datetime.now().astimezone()
    with tempfile.TemporaryDirectory() as folder:
        journal = Journal(Path(folder) / "journal.sqlite", Settings().journal)
        for number in range(count):
            text = f"{texts[number // 3 % len(texts)]} {number}"
            outcome: Outcome = "answered" if number % 3 else "refused"
            at = (now - timedelta(days=number % 30)).isoformat()
            journal.store(
                Turn(heard=text, query=text, outcome=outcome, reply="", number=number, at=at)
            )
        journal.close()
        started_s = time.perf_counter()
        findings = review(read_records(journal.path), embedder.embed)
    print(f"{findings.total.turns} turns reviewed in {time.perf_counter() - started_s:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the evaluation data folder")
    parser.add_argument("--turns", type=int, default=15_000)
    arguments = parser.parse_args()
    embedder = load_embedder(Settings().models)
    print_grouping(arguments.data, embedder)
    print_month(arguments.data, embedder, arguments.turns)


if __name__ == "__main__":
    main()
