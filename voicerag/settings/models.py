"""Which models run, and where they are kept."""

import math
import os
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import Field

from voicerag.settings.section import Section

JudgeName = Literal["flan-t5-large", "flan-t5-base"]
# Past this, models so small gain little and the audio threads go short.
_MOST_USEFUL_THREADS = 4
CGROUP = Path("/sys/fs/cgroup")
_QUOTA_FILES = (("cpu.max",), ("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"))


def usable_cores() -> int:
    """Within the process's CPU affinity and its container's CPU quota, which is rounded up."""
    affinity = getattr(os, "sched_getaffinity", None)
    cores = len(affinity(0)) if affinity else os.cpu_count() or 1
    for files in _QUOTA_FILES:
        with suppress(OSError, ValueError):  # No quota is written as "max", or as -1.
            quota, period = map(int, " ".join((CGROUP / f).read_text() for f in files).split())
            return min(cores, math.ceil(quota / period)) if quota > 0 else cores
    return cores


def _default_threads() -> int:
    return min(usable_cores(), _MOST_USEFUL_THREADS)


class ModelSettings(Section):
    """`llm`, `voice` and the recognisers each take a model's name or a path."""

    cache: Path | None = None
    llm: str = Field(default="SmolLM2-360M-Instruct", min_length=1)
    recogniser: str = Field(default="parakeet-tdt-0.6b-v3", min_length=1)
    second_recogniser: str | None = Field(default=None, min_length=1)
    voice: str = Field(default="en_US-john-medium", min_length=1)
    judge: JudgeName = "flan-t5-large"
    detector: Literal["silero", "webrtc"] = "silero"
    threads: int = Field(default_factory=_default_threads, ge=1, le=64)

    @property
    def confidence_scale(self) -> str:
        """What a threshold was calibrated for. Raise the number when the scores change meaning."""
        return f"{self.judge}/2"
