"""Many spoken turns through a `voicerag serve` process, watching what it holds.

    python -m scripts.benchmarks.soak [--turns 10000] [--callers 16] [--real-every 100]

Callers come and go, some vanishing in mid-turn, while a document keeps changing. After each tenth
of the turns they all hang up, and the server is measured. docs/measurements.md has the method.
A run that is stopped, by Ctrl-C or SIGTERM, reports on the turns so far.
"""

import asyncio
import json
import re
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Annotated, Any

import psutil
import typer

from scripts.benchmarks.soak.caller import Callers, Tally, in_blocks
from scripts.benchmarks.soak.server import COUNTS_PREFIX, REAL_EVERY_VARIABLE
from scripts.callers import JOHN, say
from scripts.server_process import ServerProcess, server_process, wait_until
from voicerag.bundled import SAMPLE_KB
from voicerag.storage.journal import read_records

Rounds = list[dict[str, float]]

MAX_GROWTH = 0.05
_ROUNDS, _PEAK_ROUNDS = 10, 3
_EDIT_EVERY_S = 10
_MODELS = '\n[models]\njudge = "flan-t5-base"\nthreads = 1\n'
_CHANGING_DOCUMENT = "coffee"
_QUESTIONS = (
    "Where is the coffee machine?",
    "Are you open on Saturday?",
    "What about on Sunday?",
    "How much is a flu shot?",
    "Where can I park my car?",
    "How long do refills take?",
    "Do you do video visits?",
    "Can I order a pizza?",
    "Thank you very much.",
    "Can I talk to a person?",
)


def write_edition(kb: Path, number: int) -> None:
    text = f"# Coffee machine\n\nThe coffee machine is in room {number}.\n"
    (kb / f"{_CHANGING_DOCUMENT}.md").write_text(text, "utf-8")


async def keep_editing(kb: Path) -> None:
    for number in count(2):
        await asyncio.sleep(_EDIT_EVERY_S)
        write_edition(kb, number)


def usage(server: ServerProcess) -> dict[str, float]:
    """Once every call has gone."""
    wait_until(lambda: server.metric("voicerag_callers") == 0, "the lines to be free")
    process, readings = psutil.Process(server.pid), []
    # The least of a few, since the watchers open files for a moment.
    for _ in range(5):
        time.sleep(0.1)
        readings.append((process.memory_info().rss, process.num_threads(), process.num_fds()))
    resident_bytes, threads, open_files = map(min, zip(*readings, strict=True))
    return {
        "resident_mb": round(resident_bytes / 1e6, 1),
        "threads": threads,
        "open_files": open_files,
        "server_cpu_s": round(sum(process.cpu_times()[:2])),
    }


async def soak(
    server: ServerProcess, kb: Path, callers: Callers, turns: int, at_once: int, rounds: Rounds
) -> None:
    """Adds to `rounds` as it goes. A signal cancels it."""
    task, tally = asyncio.current_task(), callers.tally
    assert task
    for stop in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(stop, task.cancel)
    await callers.ask_each_once()
    editing = asyncio.create_task(keep_editing(kb))
    for number in range(1, _ROUNDS + 1):
        due = turns * number // _ROUNDS
        await asyncio.gather(*(callers.call_until(due) for _ in range(at_once)))
        held = await asyncio.to_thread(usage, server)
        rounds.append({"turn": tally.sent, "unanswered": tally.sent - len(tally.answered), **held})
        print(json.dumps(rounds[-1]), file=sys.stderr, flush=True)
    editing.cancel()


def account(tally: Tally, server: ServerProcess) -> dict[str, Any]:
    """Of a server that has stopped."""

    def ids(records: list[dict[str, Any]]) -> set[tuple[str, int]]:
        return {(record["conversation"], record["number"]) for record in records}

    answered, log = ids(tally.answered), server.log.read_text("utf-8")
    editions = {r["evidence"] for r in tally.answered if r["source"] == _CHANGING_DOCUMENT}
    journalled, printed = ids(read_records(server.journal)), ids(server.records())
    return {
        "sent": tally.sent,
        "lost": tally.sent - len(answered & journalled & printed),
        "answered": len(answered),
        "journalled": len(answered & journalled),
        "printed": len(answered & printed),
        "outcomes": Counter(record["outcome"] for record in tally.answered),
        "calls": tally.calls,
        "vanished_while": tally.vanished,
        "editions_answered_from": len(editions),
        "model_calls": json.loads(log.partition(COUNTS_PREFIX)[2].partition("\n")[0] or "{}"),
        "faults": tally.faults + Counter(re.findall(r"^(?:WARNING|ERROR) .*", log, re.M)),
    }


def growth(resident_mb: list[float]) -> float:
    """From peak to peak, since the heap swings by some 50 MB with which models last overlapped."""
    return max(resident_mb[-_PEAK_ROUNDS:]) / max(resident_mb[:_PEAK_ROUNDS]) - 1


def judged(report: dict[str, Any], rounds: Rounds, at_once: int) -> dict[str, Any]:
    """The report, with what the server held and the targets that it missed."""
    utterances = report["model_calls"].get("utterances", {})
    held = {
        "ran to the end": len(rounds) == _ROUNDS,
        "no turn lost": not report["lost"],
        "no fault": not report["faults"],
        "documents reloaded": report["editions_answered_from"] > 1,
        "real streams used": "real" in utterances,
    }
    if rounds:
        first, last, resident_mb = rounds[0], rounds[-1], [each["resident_mb"] for each in rounds]
        report = report | {"first": first, "last": last, "resident_mb": resident_mb}
        report["growth"] = round(growth(resident_mb), 4)
        held["memory flat"] = report["growth"] < MAX_GROWTH
        # The pool that opens and closes calls keeps a thread for each that it once had together.
        held["threads flat"] = last["threads"] <= first["threads"] + at_once
        held["files flat"] = last["open_files"] <= first["open_files"]
    missed = [target for target, is_met in held.items() if not is_met]
    return report | {"callers_cpu_s": round(time.process_time()), "missed": missed}


def main(
    turns: Annotated[int, typer.Option(min=100)] = 10_000,
    callers: Annotated[int, typer.Option(min=1, help="Calls at once.")] = 16,
    real_every: Annotated[int, typer.Option(min=1, help="1 runs the models every time.")] = 100,
) -> None:
    questions = [in_blocks(say(question, JOHN)) for question in _QUESTIONS]
    with tempfile.TemporaryDirectory() as scratch:
        kb = Path(shutil.copytree(SAMPLE_KB, Path(scratch, "kb")))
        with (kb / "voicerag.toml").open("a", encoding="utf-8") as settings:
            settings.write(_MODELS)
            # Without a destination it would warn, and a warning counts as a fault.
            settings.write('\n[requests]\ncommand = ["true"]\n')
        write_edition(kb, 1)
        with server_process(
            # A line is freed a moment after its caller has gone and called again.
            2 * callers,
            f"--kb={kb}",
            module="scripts.benchmarks.soak.server",
            variables={REAL_EVERY_VARIABLE: str(real_every)},
        ) as server:
            everyone = Callers(server.url, questions)
            rounds: Rounds = []
            try:
                with suppress(asyncio.CancelledError):
                    asyncio.run(soak(server, kb, everyone, turns, callers, rounds))
            finally:
                server.stop()
                report = judged(account(everyone.tally, server), rounds, callers)
                print(json.dumps(report), flush=True)
    if report["missed"]:
        raise typer.Exit(1)


if __name__ == "__main__":
    typer.run(main)
