"""Which models run, and where they are kept."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from voicerag.settings.section import Section

JudgeName = Literal["flan-t5-large", "flan-t5-base"]
# Past this, models so small gain little and the audio threads go short.
_MOST_USEFUL_THREADS = 4


def usable_cores() -> int:
    """Within the process's CPU affinity and its container's CPU quota, which is rounded up."""
    from loky import cpu_count

    return int(cpu_count())


def _default_threads() -> int:
    return min(usable_cores(), _MOST_USEFUL_THREADS)


class ModelSettings(Section):
    """`llm`, `voice` and the recognisers each take a model's name or a path."""

    cache: Path | None = None
    llm: str = Field(default="SmolLM2-360M-Instruct", min_length=1)
    recogniser: str = Field(default="whisper-base.en", min_length=1)
    second_recogniser: str | None = Field(default=None, min_length=1)
    voice: str = Field(default="en_US-john-medium", min_length=1)
    judge: JudgeName = "flan-t5-large"
    detector: Literal["silero", "webrtc"] = "silero"
    threads: int = Field(default_factory=_default_threads, ge=1, le=64)

    @property
    def confidence_scale(self) -> str:
        """What a threshold was calibrated for. Raise the number when the scores change meaning."""
        return f"{self.judge}/2"
