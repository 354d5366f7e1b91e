"""Parakeet's encoder on ONNX Runtime. It can go on from frames that it has already read."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from voicerag.audio import Samples
from voicerag.inference.runtimes import StoppableSession, onnx_session
from voicerag.speech.log_mel import Features, mel_filters, standard_log_mel

MELS_A_FRAME = 8


@dataclass(frozen=True)
class Encoded:
    """A row for each 80 ms from the start of a clip: of the output, and of each layer's memory."""

    frames: Features
    memories: tuple[Features, ...]

    def __len__(self) -> int:
        return len(self.frames)

    def first(self, count: int) -> "Encoded":
        return Encoded(self.frames[:count], tuple(each[:count] for each in self.memories))


class Conformer:
    def __init__(self, path: Path, threads: int) -> None:
        self._session = onnx_session(path, threads)
        shapes = {each.name: each.shape for each in self._session.get_inputs()}
        self._filters = mel_filters(shapes["mel"][1], fft=512)
        self._heads, self._kernel = shapes["pairs"][0], shapes["windows"][1]
        self._memories = [name for name in shapes if name.startswith("memory")]
        self.nothing = Encoded(
            np.zeros((0, self._session.get_outputs()[0].shape[1]), np.float32),
            tuple(np.zeros((0, shapes[name][1]), np.float32) for name in self._memories),
        )

    def encode(self, samples: Samples, known: Encoded, should_stop: Callable[[], bool]) -> Encoded:
        """The whole clip, of which `known` is the start. Only the rest is worked out."""
        mel = np.pad(standard_log_mel(samples, self._filters), ((MELS_A_FRAME, 0), (0, 0)))
        total = -(-len(mel) // MELS_A_FRAME) - 1
        new = np.arange(len(known), total)
        distances = new[:, None] - np.arange(total)
        feeds = {
            "mel": mel[len(known) * MELS_A_FRAME :],
            "distances": np.arange(distances.min(), distances.max() + 1),
            "pairs": np.tile(distances - distances.min(), (self._heads, 1, 1)),
            "windows": new[:, None] + np.arange(self._kernel),
            **dict(zip(self._memories, known.memories, strict=True)),
        }
        added = StoppableSession(self._session, should_stop).run(None, feeds)
        frames, *memories = map(
            np.concatenate, zip((known.frames, *known.memories), added, strict=True)
        )
        return Encoded(frames, tuple(memories))
