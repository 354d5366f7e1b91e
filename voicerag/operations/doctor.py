"""Tests of everything a conversation needs, each with the fix for its failure."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from voicerag.answer.checks.claim import Claim
from voicerag.answer.checks.suite import judge_check
from voicerag.answer.word.phrase import read_examples
from voicerag.audio import HEARING_RATE, SPEAKING_RATE, Samples
from voicerag.audio.devices import Device, cannot_open, choose_device, describe, scan_devices
from voicerag.audio.resampling import resample, silence
from voicerag.audio.streams import Microphone, Speaker
from voicerag.documents.folder import read_folder
from voicerag.errors import VoiceragError
from voicerag.live.turn_model import warm_up
from voicerag.models.inventory import inventory
from voicerag.models.store import cache_folder
from voicerag.settings import Settings
from voicerag.shared_models import Models, unused_roles
from voicerag.text.words import words

_RECORD_S = 2
_PATIENCE_S = 30
_TEST_SENTENCE = "This is a test of the voice."


@dataclass(frozen=True)
class Finding:
    check: str
    passed: bool
    detail: str


def examine(
    kb: Path, settings: Settings, show_devices: Callable[[list[Device]], None]
) -> Iterator[Finding]:
    """One failure does not hide the next."""
    try:
        devices = scan_devices()
    except VoiceragError as error:
        yield Finding("portaudio", False, str(error))
    else:
        show_devices(devices)
        yield _attempt("microphone", lambda: _try_microphone(devices, settings))
        yield _attempt("speaker", lambda: _try_speaker(devices, settings))
    yield _attempt("documents", lambda: _try_documents(kb, settings))
    yield _attempt("models", lambda: _try_models(settings))


def _attempt(check: str, test: Callable[[], str]) -> Finding:
    try:
        return Finding(check, True, test())
    except VoiceragError as error:
        return Finding(check, False, str(error))


def _try_microphone(devices: list[Device], settings: Settings) -> str:
    device = choose_device(devices, "input", settings.devices.input)
    blocks: list[Samples] = []
    with Microphone(device, blocks.append, settings.devices.buffer_ms) as microphone:
        _run_until(microphone, lambda: sum(map(len, blocks)) >= _RECORD_S * HEARING_RATE)
    return judge_recording(np.concatenate(blocks), describe(device))


def judge_recording(samples: Samples, name: str) -> str:
    peak = float(np.abs(samples).max())
    if peak == 0:
        raise VoiceragError(
            f"{name} gave only silence. Unmute it, allow this program to use it, or choose "
            "another with --input. If it silences a quiet room by itself, speak during this test."
        )
    if np.mean(np.abs(samples) > 0.99) > 0.01:
        raise VoiceragError(f"{name} is overloaded. Turn its gain down in the sound settings.")
    return f"{name} hears sound, peaking at {20 * math.log10(peak):.0f} dBFS."


def _try_speaker(devices: list[Device], settings: Settings) -> str:
    device = choose_device(devices, "output", settings.devices.output)
    seconds = np.arange(SPEAKING_RATE // 2) / SPEAKING_RATE
    tone = 0.2 * np.sin(2 * np.pi * 660 * seconds) * np.hanning(len(seconds))
    # The silence after it lets the device's buffer play out.
    left = np.concatenate([tone.astype(np.float32), silence(SPEAKING_RATE // 2)])

    def speak(count: int) -> Samples:
        nonlocal left
        block, left = left[:count], left[count:]
        return np.pad(block, (0, count - len(block)))

    with Speaker(device, speak, settings.devices.buffer_ms) as speaker:
        _run_until(speaker, lambda: not len(left))
    return (
        f"{describe(device)} played a tone. If you did not hear it, turn the volume up or choose "
        "another with --output."
    )


def _run_until(stream: Microphone | Speaker, is_done: Callable[[], bool]) -> None:
    while not is_done():
        if stream.stalled_s > _PATIENCE_S:
            raise cannot_open(stream.device, "it opened, but no audio moves")
        time.sleep(0.05)


def _try_documents(kb: Path, settings: Settings) -> str:
    cache = cache_folder(settings.models)
    folder = read_folder(kb, cache, settings.documents.exclude, settings.country)
    read = f"Read {len(folder.documents)} in {kb}."
    if folder.skipped:
        raise VoiceragError(" ".join([read, *(f"{line}." for line in folder.warnings())]))
    return read


def _try_models(settings: Settings) -> str:
    unused = unused_roles(settings)
    models = inventory(settings.models, thorough=True)
    needed = [m for m in models if m.chosen and m.role not in unused]
    if damaged := [model.name for model in needed if model.damaged]:
        raise VoiceragError(
            f"Damaged: {', '.join(damaged)}. Run `voicerag models --fetch` while online."
        )
    if missing := [model.role for model in needed if not model.ready]:
        raise VoiceragError(
            f"Not on this machine yet: {', '.join(missing)}. "
            "Run `voicerag models --fetch` while online."
        )
    try:
        heard = _run_models(settings)
    except VoiceragError:
        raise
    except Exception as error:  # Each runtime has errors of its own for a damaged file.
        raise VoiceragError(
            f"A model did not run: {error}. Delete it from the folder that `voicerag models` "
            "shows, and download it again."
        ) from error
    if not set(words(heard)) & set(words(_TEST_SENTENCE)):
        raise VoiceragError(
            f'The voice said "{_TEST_SENTENCE}" and the recogniser heard "{heard}". '
            "Choose an English voice and recogniser under [models]."
        )
    return f'All {len(needed)} load. The recogniser heard the voice say "{heard}"'


def _run_models(settings: Settings) -> str:
    models, unused = Models(settings), unused_roles(settings)
    models.embedder.embed([_TEST_SENTENCE])
    judge_check(Claim("", _TEST_SENTENCE, _TEST_SENTENCE), models.judge)
    if "llm" not in unused:
        read_examples(models.llm)
    if models.turn_model:
        warm_up(models.turn_model)
    models.new_detector()
    speech = np.concatenate(list(models.voice.clauses(_TEST_SENTENCE)))
    with closing(models.recogniser.stream(partials=False)) as stream:
        stream.feed(resample(speech, SPEAKING_RATE, HEARING_RATE))
        return stream.transcript().text
