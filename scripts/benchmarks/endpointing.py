"""How often the live pipeline ends a turn before the caller has.

    python -m scripts.benchmarks.endpointing DATA/harper-valley

It runs on audio time, where a reply takes no time to make, so it is stricter than a live call.
"""

import json
import random
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import typer

from scripts.benchmarks.calls import caller_segments
from scripts.benchmarks.collector import Collector
from scripts.benchmarks.latency.caller import BLOCK_S, room_tone
from scripts.callers import JOHN, LJSPEECH, say
from voicerag.audio import HEARING_RATE, Samples
from voicerag.audio.files import read_blocks
from voicerag.audio.resampling import Framer, silence
from voicerag.bundled import SAMPLE_KB
from voicerag.cli.options import settings_for
from voicerag.engine import Engine
from voicerag.evaluation.cases import read_case_files
from voicerag.live.options import Hooks, Mode
from voicerag.live.pipeline import Pipeline
from voicerag.turn import Turn

_QUESTIONS = Path(__file__).parents[2] / "fixtures" / "questions.jsonl"
_PAUSES_S = (0.3, 0.6)
_LEAST_WORDS = 3
_TAIL_S = 2


def commits(engine: Engine, blocks: Iterable[Samples]) -> list[tuple[float, Turn]]:
    found = []

    def note(turn: Turn) -> bool:
        found.append((pipeline.now_s(), turn))
        return True

    mode = Mode(simulated=True, room=False, voiced=False)
    pipeline = Pipeline(engine, mode, Hooks(admit=note))
    framer = Framer(round(BLOCK_S * HEARING_RATE))
    for block in (*blocks, room_tone(_TAIL_S * HEARING_RATE)):
        for frame in framer.frames(block):
            pipeline.push_audio(frame)
    if errors := Collector(pipeline).errors:
        raise errors[0]
    return found


def real_callers(engine: Engine, folder: Path) -> dict[str, object]:
    calls, cut_off = caller_segments(folder), []
    for path, segments in calls.items():
        times_s = [at_s for at_s, _ in commits(engine, read_blocks(path))]
        cut_off += [s.text for s in segments if any(s.start_s < at_s < s.end_s for at_s in times_s)]
    return {"utterances": sum(map(len, calls.values())), "cut_off": cut_off}


def pausing_callers(engine: Engine, pause_s: float) -> dict[str, object]:
    """Each question is spoken in two parts, split after a word chosen at random."""
    [questions], choices, counts = read_case_files([_QUESTIONS]), random.Random(0), Counter[str]()
    for number, label in enumerate(case.turns[0] for case in questions.cases):
        words, voice = label.text.split(), (JOHN, LJSPEECH)[number % 2]
        if label.expect != "answer" or len(words) <= _LEAST_WORDS:
            continue
        split = choices.randrange(_LEAST_WORDS, len(words))
        first, rest = say(" ".join(words[:split]) + ",", voice), say(" ".join(words[split:]), voice)
        gap = silence(round(pause_s * HEARING_RATE))
        audio = np.concatenate([gap, first, gap, rest])
        turns = [turn for _, turn in commits(engine, [audio + room_tone(len(audio))])]
        counts["questions"] += 1
        counts["reply_began_in_pause"] += len(turns) > 1
        counts["right_in_the_end"] += any(
            last.source and not label.fault(last.source, last.reply) for last in turns[-1:]
        )
    return {"pause_s": pause_s, **counts}


def main(folder: Path, config: Path | None = None) -> None:
    settings = settings_for(SAMPLE_KB, config, None)
    with Engine(SAMPLE_KB, settings, keep_requests=False) as engine:
        print(json.dumps(real := real_callers(engine, folder)), flush=True)
        for pause_s in _PAUSES_S:
            print(json.dumps(pausing_callers(engine, pause_s)), flush=True)
    if real["cut_off"]:
        raise typer.Exit(1)


if __name__ == "__main__":
    typer.run(main)
