"""Word errors on recorded speech, and text invented from sound that holds none.

python -m scripts.benchmarks.recognition FOLDER... [--role caller] [--kb DIR] [--verbose]

Each folder has a transcripts.jsonl: {"audio", "text"}, with "start" and "end" in seconds for a
part of a file. A whole file with no text is noise, and is read in pieces. With --kb, the
recogniser expects that folder's words; with --again, Whisper hears every clip a second time.
"""

import argparse
import json
import re
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import jiwer
import numpy as np
import soundfile
import soxr
from num2words import num2words

from voicerag.audio import HEARING_RATE, Samples
from voicerag.budget import Budget
from voicerag.dialog.expectations import Expectations
from voicerag.engine import Engine
from voicerag.settings.load import load_settings
from voicerag.settings.models import ModelSettings
from voicerag.speech.recognition import Recogniser, load_recogniser
from voicerag.speech.transcript import no_bias
from voicerag.text.words import words

_MARGIN_S = 0.25
_NOISE_PIECE_S = 2
_NOISE_PIECES = 8


def clips(folder: Path, role: str | None) -> Iterator[tuple[str, Samples]]:
    for line in (folder / "transcripts.jsonl").read_text("utf-8").splitlines():
        row = json.loads(line)
        if role and row.get("role", role) != role:
            continue
        recorded, rate = soundfile.read(folder / row["audio"], dtype="float32")
        audio = soxr.resample(recorded, rate, HEARING_RATE)
        if "start" in row:
            start, end = max(0, row["start"] - _MARGIN_S), row["end"] + _MARGIN_S
            if row["text"]:
                yield row["text"], audio[round(start * HEARING_RATE) : round(end * HEARING_RATE)]
        elif row["text"]:
            yield row["text"], np.pad(audio, round(_MARGIN_S * HEARING_RATE))
        else:
            size = _NOISE_PIECE_S * HEARING_RATE
            yield from (
                ("", audio[at : at + size]) for at in range(0, len(audio), size)[:_NOISE_PIECES]
            )


def comparable(text: str) -> str:
    """Lower case, with numbers as words. Fillers count like any other word."""
    text = re.sub(r"\$(\d+)", r"\1 dollars", text)
    return " ".join(words(re.sub(r"\d+", lambda number: f" {num2words(number[0])} ", text)))


def hear(audio: Samples, recogniser: Recogniser, expected: Expectations | None, again: bool) -> str:
    prompt, bias = (expected.prompt(), expected.bias) if expected else ("", no_bias)
    stream = recogniser.stream(partials=False, prompt=prompt, bias=bias)
    stream.feed(audio)
    first = stream.transcript()
    if not (again and first.text):
        return first.text
    prompt = expected.prompt_after(first.text) if expected else ""
    return next(iter(first.hear_again(prompt, Budget())), first).text


def report(
    transcribe: Callable[[Samples], str], folder: Path, role: str | None, verbose: bool
) -> None:
    speech, noise, times_ms = [], [], []
    for said, audio in clips(folder, role):
        started_s = time.perf_counter()
        heard = transcribe(audio)
        times_ms.append((time.perf_counter() - started_s) * 1000)
        if said:
            speech.append((comparable(said), comparable(heard)))
        else:
            noise.append(heard)
        if verbose and comparable(said) != comparable(heard):
            print(f"  {said!r} -> {heard!r}")
    if speech:
        errors = jiwer.wer([said for said, _ in speech], [heard for _, heard in speech])
        print(f"{folder.name}: {errors:.1%} word errors in {len(speech)} utterances")
    if noise:
        print(f"{folder.name}: text from {sum(map(bool, noise))} of {len(noise)} pieces of noise")
    print(f"{folder.name}: median {statistics.median(times_ms):.0f} ms a transcript")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--role", help="only rows with this role, where rows have one")
    parser.add_argument("--recogniser", default=ModelSettings().recogniser)
    parser.add_argument("--verbose", action="store_true", help="show each mistake")
    parser.add_argument("--kb", type=Path)
    parser.add_argument("--again", action="store_true")
    parser.add_argument("--threads", type=int, default=ModelSettings().threads)
    arguments = parser.parse_args()
    models = ModelSettings(recogniser=arguments.recogniser, threads=arguments.threads)
    expected = None
    if arguments.kb:
        settings = load_settings(arguments.kb).model_copy(update={"models": models})
        with Engine(arguments.kb, settings, keep_requests=False) as engine:
            expected = Expectations(settings.name, engine.index, engine.models.embedder)
            expected.warm_up()
    recogniser = load_recogniser(models)
    transcribe = partial(hear, recogniser=recogniser, expected=expected, again=arguments.again)
    for folder in arguments.folders:
        report(transcribe, folder, arguments.role, arguments.verbose)


if __name__ == "__main__":
    main()
