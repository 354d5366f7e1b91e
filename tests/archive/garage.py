"""`voicerag replay` on scripted models, for a made-up garage."""

import json
from pathlib import Path

from typer.testing import CliRunner

from tests.archive import tones
from voicerag.cli import build_app

ROOT = Path(__file__).parents[2]
SETTINGS = """
timezone = "America/Chicago"
[about]
hours = "Monday to Friday 9 a.m. to 5 p.m., closed on weekends"
[reply]
mode = "read"
[retrieval]
min_confidence = 0
min_similarity = 0.3
[[tasks]]
name = "cancel_service"
examples = ["cancel my service"]
parameters = [{ name = "job", question = "Which job?", format = "3 letters then 3 digits" }]
"""


class Garage:
    def __init__(self, folder, monkeypatch, cache):
        self.kb, self.calls, self.out = (folder / name for name in ("kb", "calls", "out"))
        self.kb.mkdir()
        (self.kb / "voicerag.toml").write_text(SETTINGS)
        (self.kb / "wash.md").write_text("# Prices\n\nA wash costs $9.\n")
        monkeypatch.setenv("VOICERAG_CACHE", str(cache))
        tones.install(monkeypatch.setattr)

    def record(self, name, *sentences, **tags):
        return tones.record(self.calls / name, *sentences, **tags)

    def add_settings(self, text):
        (self.kb / "voicerag.toml").write_text(f"{SETTINGS}\n{text}\n")

    def replay(self, *arguments, calls=None):
        return replay(calls or self.calls, "--kb", self.kb, "--json", *arguments)


def replay(*arguments):
    """The result, with `records` if it printed them."""
    command = ["replay", *map(str, arguments)]
    result = CliRunner().invoke(build_app(), command, catch_exceptions=False)
    if "--json" in command:
        result.records = [json.loads(line) for line in result.stdout.splitlines()]
    return result


def untimed(records):
    """Without the two fields that read the clock."""
    return [record | {"at": None, "timings_ms": list(record["timings_ms"])} for record in records]


def heard(result):
    return [(Path(record["recording"]).name, record["heard"]) for record in result.records]
