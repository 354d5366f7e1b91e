"""The audio that `replay --out` writes: the call, with the replies in it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import numpy as np
import soundfile

from voicerag.audio import HEARING_RATE, SPEAKING_RATE, Samples
from voicerag.audio.resampling import Resampler, silence
from voicerag.errors import VoiceragError

OUTPUT_ENDING = ".replies.wav"


def plan_outputs(recordings: Sequence[Path], folder: Path) -> dict[Path, Path]:
    """A file in `folder` for each recording, never the same as another or as an input."""
    # Some file systems ignore case.
    taken = {str(recording.resolve()).casefold() for recording in recordings}
    outputs = {}
    for recording in recordings:
        for number in count(1):
            stem = recording.stem if number == 1 else f"{recording.stem}-{number}"
            output = folder / f"{stem}{OUTPUT_ENDING}"
            if (key := str(output.resolve()).casefold()) not in taken:
                break
        taken.add(key)
        outputs[recording] = output
    return outputs


class Recording:
    def __init__(self, file: soundfile.SoundFile) -> None:
        self._file = file
        self._resampler = Resampler(HEARING_RATE, SPEAKING_RATE, low_delay=True)
        self._call = silence(0)

    def add_call(self, samples: Samples) -> None:
        """The call at HEARING_RATE. It is written by the next `write` or `insert`."""
        self._call = np.concatenate([self._call, self._resampler.process(samples)])

    def write(self, reply: Samples) -> None:
        """Mix the reply with as much of the call."""
        call, self._call = self._call[: len(reply)], self._call[len(reply) :]
        self._file.write(np.clip(reply + np.pad(call, (len(reply) - len(call), 0)), -1, 1))

    def insert(self, reply: Samples) -> None:
        """Put the reply after the call so far, as if the call had waited for it."""
        self._file.write(np.clip(np.concatenate([self._call, reply]), -1, 1))
        self._call = silence(0)


@contextmanager
def record_to(path: Path) -> Iterator[Recording]:
    """The file takes its name only when it is whole."""
    unfinished = path.with_name(f".{path.name}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished.touch()
        try:
            with soundfile.SoundFile(unfinished, "w", SPEAKING_RATE, 1, format="WAV") as file:
                yield Recording(file)
            unfinished.replace(path)
        finally:
            unfinished.unlink(missing_ok=True)
    except (OSError, soundfile.LibsndfileError) as error:
        raise VoiceragError(
            f"{path} cannot be written ({error}). Choose a folder that is writable and has room."
        ) from error
