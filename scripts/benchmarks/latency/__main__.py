"""Plays spoken questions to each system at real-time pace, and times voice to voice.

The baselines, sequential and pipecat, always hear with whisper-base.en.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, nullcontext
from dataclasses import asdict
from pathlib import Path

from scripts.benchmarks.latency.caller import Exchange
from scripts.benchmarks.latency.chart import draw
from scripts.benchmarks.latency.pipecat_environment import pipecat_python
from scripts.benchmarks.latency.preparation import prepare
from scripts.benchmarks.latency.summary import Summary, summarise
from voicerag.bundled import SAMPLE_KB
from voicerag.errors import VoiceragError
from voicerag.evaluation.cases import LabelledTurn, read_case_files
from voicerag.models.store import cache_folder
from voicerag.settings.models import ModelSettings

SYSTEMS = ("sequential", "pipecat", "voicerag", "voicerag-generate")
_ROOT = Path(__file__).parents[3]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    add = parser.add_argument
    add("--json", action="store_true", help="print a JSON line a system")
    add("--systems", default=",".join(SYSTEMS), metavar="A,B", help="default: %(default)s")
    add("--cases", type=Path, metavar="DIR", help="a folder with kb/ and cases.jsonl")
    add("--questions", type=int, metavar="N", help="ask only the first N")
    add("--paragraphs", type=int, default=0, metavar="N", help="pad the documents to N paragraphs")
    add("--busy-core", action="store_true", help="keep one core busy with another process")
    add("--chart", type=Path, metavar="FILE.svg", help="draw where a turn's time goes")
    arguments = parser.parse_args()
    arguments.systems = arguments.systems.split(",")
    if not set(arguments.systems) <= set(SYSTEMS):
        parser.error(f"--systems takes any of {','.join(SYSTEMS)}")
    if arguments.questions is not None and arguments.questions < 1:
        parser.error("--questions takes 1 or more")
    if arguments.cases and not (
        (arguments.cases / "kb").is_dir() and (arguments.cases / "cases.jsonl").is_file()
    ):
        parser.error(f"--cases: {arguments.cases} must hold a kb folder and cases.jsonl")
    if arguments.chart and not arguments.chart.parent.is_dir():
        parser.error(f"--chart: there is no folder {arguments.chart.parent}")
    return arguments


def run(system: str, work: Path, labels: Sequence[LabelledTurn]) -> Summary:
    python = Path(sys.executable)
    if system == "pipecat":
        python = pipecat_python(cache_folder(ModelSettings()) / "pipecat")
    command = [str(python), "-m", "scripts.benchmarks.latency.one_system", system, str(work)]
    subprocess.run(command, check=True, cwd=_ROOT, stdout=sys.stderr)
    result = json.loads((work / f"{system}.json").read_bytes())
    exchanges = [Exchange(**fields) for fields in result["exchanges"]]
    return summarise(system, labels, exchanges, result["peak_mb"])


@contextmanager
def busy_core() -> Iterator[None]:
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as spinning:
        try:
            yield
        finally:
            spinning.kill()


def describe(summary: Summary) -> str:
    stages = ", ".join(f"{stage} {spent_ms}" for stage, spent_ms in summary.stages_ms.items())
    return (
        f"{summary.system}: median {summary.p50_ms} ms, 95th percentile {summary.p95_ms} ms, "
        f"right {summary.right:.0%}, wrong {summary.wrong:.0%}, peak {summary.peak_mb} MB\n"
        f"  missed {summary.missed} of {summary.questions}, "
        f"longest stall {summary.longest_stall_ms} ms; mean ms: {stages}"
    )


def main() -> int:
    arguments = parse_arguments()
    kb, cases = SAMPLE_KB, _ROOT / "fixtures" / "questions.jsonl"
    if arguments.cases:
        kb, cases = arguments.cases / "kb", arguments.cases / "cases.jsonl"
    try:
        [questions] = read_case_files([cases])
    except VoiceragError as error:
        print(error, file=sys.stderr)
        return 2
    labels = [case.turns[0] for case in questions.cases][: arguments.questions]
    stages_ms = {}
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        # On Linux a child starts with its parent's peak memory, so this process loads no model.
        with ProcessPoolExecutor(1) as pool:
            texts = [label.text for label in labels]
            pool.submit(prepare, work, kb, texts, arguments.paragraphs).result()
        for system in arguments.systems:
            try:
                with busy_core() if arguments.busy_core else nullcontext():
                    summary = run(system, work, labels)
            except subprocess.CalledProcessError:
                print(f"{system} could not be run; the reason is above.", file=sys.stderr)
                continue
            stages_ms[system] = summary.stages_ms
            print(json.dumps(asdict(summary)) if arguments.json else describe(summary), flush=True)
    if arguments.chart and stages_ms:
        arguments.chart.write_text(draw(stages_ms), "utf-8")
    return int(stages_ms.keys() != set(arguments.systems))


if __name__ == "__main__":
    sys.exit(main())
