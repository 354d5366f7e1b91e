import os

import pytest

from voicerag.server.arguments import default_max_callers
from voicerag.settings.models import ModelSettings

V1_PERIOD = {"cpu/cpu.cfs_period_us": "100000\n"}


@pytest.mark.parametrize(
    ("affinity", "files", "threads", "callers"),
    [
        (64, {}, 4, 8),
        (3, {}, 3, 6),
        (64, {"cpu.max": "max 100000\n"}, 4, 8),
        (64, {"cpu.max": "200000 100000\n"}, 2, 4),
        (64, {"cpu.max": "50000 100000\n"}, 1, 2),
        (1, {"cpu.max": "200000 100000\n"}, 1, 2),
        (64, {"cpu/cpu.cfs_quota_us": "150000\n", **V1_PERIOD}, 2, 4),
        (64, {"cpu/cpu.cfs_quota_us": "-1\n", **V1_PERIOD}, 4, 8),
    ],
)
def test_the_defaults_respect_affinity_and_a_containers_quota(
    monkeypatch, tmp_path, affinity, files, threads, callers
):
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)

    monkeypatch.setattr("voicerag.settings.models.CGROUP", tmp_path)
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(affinity)), raising=False)
    assert (ModelSettings().threads, default_max_callers()) == (threads, callers)
