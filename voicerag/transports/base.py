"""The interface of a transport."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import closing, contextmanager

from voicerag.engine import Engine
from voicerag.live.options import Hooks, Mode
from voicerag.live.pipeline import Pipeline


class Transport(ABC):
    """Calls `push_audio` and `pull_audio`; it or its owner passes on what `take_events` gives."""

    mode: Mode
    pipeline: Pipeline

    @contextmanager
    def connect(self, engine: Engine, hooks: Hooks | None = None) -> Iterator[Pipeline]:
        """A running pipeline for one caller. Its last events can be taken after the block."""
        with Pipeline(engine, self.mode, hooks) as self.pipeline, closing(self):
            yield self.pipeline

    @abstractmethod
    def pump(self) -> bool:
        """Do the next piece of work, and say whether audio flows. Call it again and again."""

    def close(self) -> None:  # noqa: B027
        """Stop moving audio."""
