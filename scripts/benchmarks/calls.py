"""Real callers through replay's pipeline: word errors, utterances cut off, and speed.

    python -m scripts.benchmarks.calls DATA/harper-valley [--verbose]

An utterance is cut off when a turn commits between its labelled start and end. On audio time a
reply takes no time to make, so this is stricter than a live call.
"""

import json
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import jiwer
import typer

from scripts.benchmarks.collector import Collector
from voicerag.audio.files import read_blocks
from voicerag.bundled import SAMPLE_KB
from voicerag.engine import Engine
from voicerag.live.options import Hooks
from voicerag.settings.language import SpeechSettings
from voicerag.settings.load import load_settings
from voicerag.speech.spoken_form import spoken_form
from voicerag.text.words import words
from voicerag.transports.file import STEP_S, FileTransport
from voicerag.turn import Turn

MAX_WORD_ERRORS = 0.2
MAX_CUT_OFF = 2


@dataclass(frozen=True)
class Segment:
    text: str
    start_s: float
    end_s: float


def caller_segments(folder: Path) -> dict[Path, list[Segment]]:
    calls = defaultdict(list)
    for line in (folder / "transcripts.jsonl").read_text("utf-8").splitlines():
        row = json.loads(line)
        if row.get("role", "caller") == "caller" and row["text"]:
            calls[folder / row["audio"]].append(Segment(row["text"], row["start"], row["end"]))
    return calls


def commits(engine: Engine, path: Path) -> tuple[list[tuple[float, str]], float]:
    """When each turn committed and what was heard; and how long the audio was."""
    found, now_s = [], 0.0

    def note(turn: Turn) -> bool:
        found.append((now_s + STEP_S, turn.heard))
        return True

    transport = FileTransport(read_blocks(path))
    with transport.connect(engine, Hooks(admit=note)) as pipeline:
        while transport.pump():
            now_s += STEP_S
    if errors := Collector(pipeline).errors:
        raise errors[0]
    return found, now_s


def as_said(text: str) -> str:
    """The labels spell numbers out, and have neither case nor punctuation."""
    return " ".join(words(spoken_form(text, SpeechSettings())))


def main(folder: Path, verbose: bool = False) -> None:
    references, transcripts, cut_off, audio_s = [], [], [], 0.0
    calls = caller_segments(folder)
    with Engine(SAMPLE_KB, load_settings(SAMPLE_KB), keep_requests=False) as engine:
        engine.warm_up()
        started_s = time.perf_counter()
        for path, segments in calls.items():
            turns, length_s = commits(engine, path)
            audio_s += length_s
            references.append(" ".join(words(" ".join(segment.text for segment in segments))))
            transcripts.append(" ".join(as_said(heard) for _, heard in turns))
            cut_off += [
                segment.text
                for segment in segments
                if any(segment.start_s < at_s < segment.end_s for at_s, _ in turns)
            ]
            if verbose:
                print(path.name, *(f"  {at_s:6.2f} {heard}" for at_s, heard in turns), sep="\n")
        spent_s = time.perf_counter() - started_s
    word_errors = jiwer.wer(references, transcripts)
    report = {
        "calls": len(calls),
        "utterances": sum(map(len, calls.values())),
        "word_errors": round(word_errors, 3),
        "cut_off": cut_off,
        "times_real_time": round(audio_s / spent_s, 1),
    }
    print(json.dumps(report))
    if word_errors > MAX_WORD_ERRORS or len(cut_off) > MAX_CUT_OFF:
        raise typer.Exit(1)


if __name__ == "__main__":
    typer.run(main)
