"""Voice to voice, measured from outside: `listen` on virtual devices, both of them recorded.

The figure comes from the recording alone, so it includes the sound server and the device buffers.
"""

import argparse
import json
import signal
import statistics
import time
from pathlib import Path

import numpy as np
import soundfile

from scripts.callers import VOICES, say
from tests.processes import Running
from tests.pulse import AUDIBLE, RATE, Pulse, Tape
from voicerag.audio import HEARING_RATE, Samples

QUESTIONS = Path(__file__).parents[2] / "fixtures" / "questions.jsonl"
_PATIENCE_S = 30


def delay_ms(room: Samples, speaker: Samples) -> float | None:
    """From the caller's last audible sample to the speaker's first; None unless in that order."""
    asked, replied = (np.flatnonzero(np.abs(channel) > AUDIBLE) for channel in (room, speaker))
    if not (asked.size and replied.size) or replied[0] <= asked[-1]:
        return None
    return float(replied[0] - asked[-1]) * 1000 / RATE


def ask(pulse: Pulse, tape: Tape, listen: Running, clip: Path) -> tuple[float | None, float | None]:
    """The delay on the tape, and the delay that voicerag reports for the same turn."""
    start, before = tape.now(), len(listen.records())
    pulse.play(clip)
    give_up = tape.now() + _PATIENCE_S * RATE
    listen.wait_for(lambda: listen.records()[before:] or tape.now() > give_up, "a reply")
    listen.wait_for(lambda: tape.now() - tape.last_sound() > RATE, "a pause")
    records = listen.records()[before:]
    reported_ms = records[0]["timings_ms"]["voice_to_voice"] if records else None
    return delay_ms(tape.room(start), tape.speaker(start)), reported_ms


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--questions", type=int, default=40, help="how many to ask")
    parser.add_argument("--settle-s", type=float, default=60, help="idle time to fill the caches")
    parser.add_argument("--reply", default="auto", choices=("auto", "generate", "read"))
    options = parser.parse_args()
    lines = QUESTIONS.read_text("utf-8").splitlines()[: options.questions]
    with Pulse() as pulse:
        clips = [pulse.folder / f"{number}.wav" for number in range(len(lines))]
        for number, (line, clip) in enumerate(zip(lines, clips, strict=True)):
            text = json.loads(line)["turns"][0]["text"]
            soundfile.write(clip, say(text, VOICES[number % len(VOICES)]), HEARING_RATE)
        pulse.start()
        # A data folder of its own keeps any request that a question makes out of the user's.
        environment = {**pulse.environment, "XDG_DATA_HOME": str(pulse.folder)}
        with Running(pulse.folder, environment, "listen", "--reply", options.reply) as listen:
            listen.wait_for(lambda: "Listening on" in listen.log(), "the devices to open")
            time.sleep(options.settle_s)
            with pulse.recording() as tape:
                delays = [ask(pulse, tape, listen, clip) for clip in clips]
            listen.stop(signal.SIGINT)
    pairs = [(outside, reported) for outside, reported in delays if outside and reported]
    if not pairs:
        raise SystemExit("No question got a reply that could be timed.")
    outside_ms, reported_ms = zip(*pairs, strict=True)
    summary = {
        "asked": len(delays),
        "timed": len(pairs),
        "outside_p50_ms": round(statistics.median(outside_ms)),
        "outside_p95_ms": round(float(np.percentile(outside_ms, 95))),
        "reported_p50_ms": round(statistics.median(reported_ms)),
        "difference_p50_ms": round(statistics.median(o - r for o, r in pairs)),
    }
    print(json.dumps(summary))


if __name__ == "__main__":
    main()
