"""How often a spoken booking ID or phone number is captured on the first try.

python -m scripts.benchmarks.spoken_ids DATA [--count N] [--seed N]

Each is said to the sample clinic just after its task has asked for the value.
"""

import argparse
import random
import string
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

import numpy as np
from num2words import num2words

from scripts.routing_sets import rows
from voicerag.audio import HEARING_RATE, SPEAKING_RATE, Samples
from voicerag.audio.files import read_blocks
from voicerag.audio.resampling import resample, silence
from voicerag.budget import Budget
from voicerag.bundled import SAMPLE_KB
from voicerag.dialog.conversation import Dialog
from voicerag.engine import Engine
from voicerag.settings import Settings
from voicerag.settings.load import load_settings
from voicerag.speech.spoken_form import spoken_form
from voicerag.speech.synthesis import load_voice
from voicerag.tasks.formats import spelled_out

VOICES = ("en_US-john-medium", "en_US-ljspeech-medium", "en_GB-cori-high")
GAP = silence(HEARING_RATE // 6)

Spoken = tuple[str, Samples]


def synthetic_ids(settings: Settings, chance: random.Random, count: int) -> Iterator[Spoken]:
    for name in VOICES:
        voice = load_voice(settings.models.model_copy(update={"voice": name}))
        for _ in range(count // len(VOICES)):
            characters = chance.choices(string.ascii_uppercase, k=3)
            value = "".join(characters + chance.choices(string.digits, k=3))
            said = spoken_form(f"My booking ID is {spelled_out(value)}.", settings.speech)
            audio = np.concatenate(list(voice.clauses(said)))
            yield value, resample(audio, SPEAKING_RATE, HEARING_RATE)


def joined_numbers(folder: Path, chance: random.Random, count: int) -> Iterator[Spoken]:
    takes: dict[tuple[str, str], list[Path]] = defaultdict(list)
    for row in rows(folder / "transcripts.jsonl"):
        takes[row["speaker"], row["text"]].append(folder / row["audio"])
    speakers = sorted({speaker for speaker, _ in takes})
    for number in range(count):
        value, speaker = (
            "".join(chance.choices(string.digits, k=7)),
            speakers[number % len(speakers)],
        )
        clips = [chance.choice(takes[speaker, num2words(digit)]) for digit in value]
        yield (
            value,
            np.concatenate([block for clip in clips for block in (*read_blocks(clip), GAP)]),
        )


def repeated_digits(settings: Settings, chance: random.Random, count: int) -> Iterator[Spoken]:
    """Ten digits, of which three to six in a row are the same."""
    for number in range(count):
        voice = load_voice(settings.models.model_copy(update={"voice": VOICES[number % 2]}))
        digits, length = chance.choices(string.digits, k=10), chance.randint(3, 6)
        start = chance.randint(0, len(digits) - length)
        digits[start : start + length] = digits[start] * length
        said = chance.choice((" ", ", ")).join(map(num2words, digits))
        audio = np.concatenate(list(voice.clauses(f"{said}.")))
        yield "".join(digits), resample(audio, SPEAKING_RATE, HEARING_RATE)


def measure(
    title: str, asking: Dialog, name: str, engine: Engine, spoken: Iterable[Spoken]
) -> None:
    """No reply is committed, so every try answers the same question."""
    results = Counter[str]()
    for value, audio in spoken:
        prompt, bias = asking.recognition_prompt, asking.recognition_bias
        stream = engine.models.recogniser.stream(partials=False, prompt=prompt, bias=bias)
        with closing(stream):
            stream.feed(np.concatenate([GAP, audio, GAP]))
            heard = stream.transcript()
        turn = asking.prepare_spoken(heard, Budget()).turn if heard.text else None
        found = turn.task.values.get(name) if turn and turn.task else None
        result = "captured" if found == value else "read back wrong" if found else "asked again"
        results[result] += 1
        if result != "captured":
            print(f"  {value}: {turn.heard if turn else ''!r}, {result}", flush=True)
    print(f"{title}: {dict(results)}", flush=True)


def after(engine: Engine, *turns: str) -> Dialog:
    dialog = engine.dialog()
    for text in turns:
        dialog.ask(text)
    return dialog


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds spoken-digits/")
    parser.add_argument("--count", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--config", type=Path, help="in place of the sample clinic's settings")
    arguments = parser.parse_args()
    settings, chance = load_settings(SAMPLE_KB, arguments.config), random.Random(arguments.seed)
    with Engine(SAMPLE_KB, settings, keep_requests=False) as engine:
        ids = synthetic_ids(settings, chance, arguments.count)
        cancelling = after(engine, "Cancel my appointment.")
        measure("booking IDs, synthetic voices", cancelling, "booking_id", engine, ids)
        numbers = joined_numbers(arguments.data / "spoken-digits", chance, arguments.count)
        calling_back = after(engine, "Call me back.", "My name is Anna Lee.")
        measure("phone numbers, joined digits", calling_back, "phone", engine, numbers)
        runs = repeated_digits(settings, chance, arguments.count)
        measure("phone numbers with a run, synthetic voices", calling_back, "phone", engine, runs)


if __name__ == "__main__":
    main()
