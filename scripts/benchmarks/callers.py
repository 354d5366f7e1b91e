"""Delay against the number of callers, over AudioSocket at the pace of speech.

    python -m scripts.benchmarks.callers [--callers 1 --callers 6] [--rounds 5] [--cases DIR]

Each count of callers gets a new server, so that none inherits another's cache of speech. Every
caller asks a question about every 15 s, at a seeded random moment, so some of them coincide.
"""

import asyncio
import json
import random
import statistics
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import psutil
import typer

from scripts.callers import VOICES, say
from scripts.server_process import ServerProcess, server_process
from voicerag.audio import HEARING_RATE, Samples
from voicerag.audio.phone_line import PHONE_RATE
from voicerag.audio.resampling import resample
from voicerag.evaluation.figures import percentiles
from voicerag.transports.audiosocket import Kind, pack, read_message
from voicerag.transports.connection import CallEnded, decode_pcm, encode_pcm
from voicerag.transports.network import FRAME_S

QUESTIONS = Path(__file__).parents[2] / "fixtures" / "questions.jsonl"
ROUNDS = {1: 8, 2: 4, 4: 5, 6: 4}
TARGET_CALLERS, MAX_SLOWDOWN, MAX_P95_MS, MAX_ADDED_MB = 6, 1.5, 2500, 60
_PERIOD_S, _WANDER_S = 15, 3
_SETTLE_S, _GREETING_S, _LAST_REPLY_S = 8, 5, 6
_LINE_NOISE, _AUDIBLE = 0.0005, 0.01
_JITTER_BUFFER_S = 0.04
_LONGEST_PAUSE_S = 0.4


@dataclass
class Caller:
    """`ends_s` is when each question, by its number, ends in `audio`."""

    audio: Samples
    ends_s: dict[int, float]
    frames: list[tuple[float, bool]] = field(default_factory=list)
    """When each frame of the server's came, and whether it was audible."""

    async def call(self, address: str) -> None:
        reader, writer = await asyncio.open_connection(*address.split(":"))
        writer.write(pack(Kind.ID, uuid.uuid4().bytes))
        began_s = time.perf_counter()
        listening = asyncio.create_task(self._listen(reader, began_s))
        for number, frame in enumerate(self.audio.reshape(-1, round(PHONE_RATE * FRAME_S)), 1):
            await asyncio.sleep(began_s + number * FRAME_S - time.perf_counter())
            if listening.done():
                break
            writer.write(pack(Kind.AUDIO, encode_pcm(frame)))
        listening.cancel()
        writer.close()

    async def _listen(self, reader: asyncio.StreamReader, began_s: float) -> None:
        with suppress(CallEnded):
            while (message := await read_message(reader))[0] is Kind.AUDIO:
                is_audible = bool(np.abs(decode_pcm(message[1])).max() > _AUDIBLE)
                self.frames.append((time.perf_counter() - began_s, is_audible))

    def delays_ms(self) -> dict[int, float]:
        """A question that got no reply is left out."""
        sounds_s = [at_s for at_s, is_audible in self.frames if is_audible]
        return {
            number: (first_s - end_s) * 1000
            for number, end_s in self.ends_s.items()
            if (first_s := next((s for s in sounds_s if 0 < s - end_s < _LAST_REPLY_S), None))
        }

    def gaps(self) -> int:
        """How often a telephone would have run out of audio in the middle of a reply."""
        count, due_s, quiet_s = 0, 0.0, _LONGEST_PAUSE_S
        for at_s, is_audible in self.frames:
            if quiet_s >= _LONGEST_PAUSE_S or at_s > due_s:
                count += quiet_s < _LONGEST_PAUSE_S and is_audible
                due_s = at_s + _JITTER_BUFFER_S
            due_s += FRAME_S
            quiet_s = 0.0 if is_audible else quiet_s + FRAME_S
        return count


def plan_callers(count: int, rounds: int, questions: Path = QUESTIONS) -> list[Caller]:
    cases = map(json.loads, questions.read_text("utf-8").splitlines())
    texts = [case["turns"][0]["text"] for case in cases]
    chance, callers = random.Random(count), []
    for first in range(count):
        phase_s = _GREETING_S + (chance.uniform(0, _PERIOD_S - _WANDER_S) if first else 0)
        length = (_GREETING_S + rounds * _PERIOD_S + _LAST_REPLY_S) * PHONE_RATE
        audio = np.random.default_rng(first).normal(0, _LINE_NOISE, length).astype(np.float32)
        ends_s = {}
        for turn in range(rounds):
            number = turn * count + first
            speech = say(texts[number % len(texts)], VOICES[number % len(VOICES)])
            speech = resample(speech, HEARING_RATE, PHONE_RATE)
            start = round((phase_s + turn * _PERIOD_S + chance.uniform(0, _WANDER_S)) * PHONE_RATE)
            audio[start : start + len(speech)] += speech
            ends_s[number] = (start + len(speech)) / PHONE_RATE
        callers.append(Caller(audio, ends_s))
    return callers


async def call_together(callers: list[Caller], server: ServerProcess) -> float:
    """Returns the server's peak resident memory, in MB."""
    calls = asyncio.gather(*(caller.call(server.audiosocket) for caller in callers))
    process, peak_bytes = psutil.Process(server.pid), 0
    while not calls.done():
        peak_bytes = max(peak_bytes, process.memory_info().rss)
        await asyncio.sleep(0.5)
    await calls
    return peak_bytes / 1e6


def measure(count: int, rounds: int, cases: Path | None) -> tuple[dict[str, Any], dict[int, float]]:
    callers = plan_callers(count, rounds, cases / "cases.jsonl" if cases else QUESTIONS)
    flags = [f"--kb={cases / 'kb'}"] if cases else []
    with server_process(count, *flags) as server:
        time.sleep(_SETTLE_S)
        peak_mb = asyncio.run(call_together(callers, server))
        voice_gap_s = server.metric("voicerag_reply_gap_seconds_total")
    delays_ms = {number: ms for caller in callers for number, ms in caller.delays_ms().items()}
    return {
        "callers": count,
        "questions": count * rounds,
        "replies": len(delays_ms),
        "unanswered": sorted(set(range(count * rounds)) - delays_ms.keys()),
        "delay_ms": percentiles(list(delays_ms.values())),
        "gaps": sum(caller.gaps() for caller in callers),
        "waiting_for_voice_s": round(voice_gap_s, 2),
        "resident_mb": round(peak_mb),
    }, delays_ms


def meets_target(row: dict[str, Any]) -> bool:
    return bool(
        row["replies"] == row["questions"]
        and row["delay_ms"]["p95"] <= MAX_P95_MS
        and not (row["gaps"] or row["waiting_for_voice_s"])
        and row.get("slowdown", 1) <= MAX_SLOWDOWN
        and row.get("mb_per_added_caller", 0) < MAX_ADDED_MB
    )


def main(
    callers: Annotated[list[int] | None, typer.Option(min=1)] = None,
    rounds: Annotated[int | None, typer.Option(min=1, help="Questions a caller.")] = None,
    cases: Annotated[Path | None, typer.Option(help="A folder with kb/ and cases.jsonl.")] = None,
) -> None:
    alone_mb, alone_ms, passed = 0, {}, True
    for count in sorted(callers or ROUNDS):
        row, delays_ms = measure(count, rounds or ROUNDS.get(count, 4), cases)
        if count == 1:
            alone_mb, alone_ms = row["resident_mb"], delays_ms
        elif shared := alone_ms.keys() & delays_ms.keys():
            # On the same questions, since some take much longer than others.
            now, alone = (statistics.median(ms[n] for n in shared) for ms in (delays_ms, alone_ms))
            row["slowdown"] = round(now / alone, 2)
            row["mb_per_added_caller"] = round((row["resident_mb"] - alone_mb) / (count - 1), 1)
        print(json.dumps(row), flush=True)
        passed = passed and (count > TARGET_CALLERS or meets_target(row))
    if not passed:
        raise typer.Exit(1)


if __name__ == "__main__":
    typer.run(main)
