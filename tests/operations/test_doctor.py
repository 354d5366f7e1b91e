import json
import subprocess
import sys

import numpy as np
import pytest

from tests.cli.test_listen import WITHOUT_PORTAUDIO
from tests.pulse import Pulse, wait_until
from voicerag.errors import VoiceragError
from voicerag.operations.doctor import judge_recording


def doctor(*arguments, environment=None, start=("-m", "voicerag")):
    command = [sys.executable, *start, "doctor", "--json", *arguments]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert "Traceback" not in result.stderr
    return result.returncode, [json.loads(line) for line in result.stdout.splitlines()]


@pytest.mark.parametrize(("level", "fix"), [(0, "Unmute"), (1, "gain down")])
def test_a_muted_or_overloaded_microphone_gets_its_fix(level, fix):
    with pytest.raises(VoiceragError, match=fix):
        judge_recording(np.full(100, level, dtype=np.float32), "It")


def test_every_failure_is_reported_with_its_fix(tmp_path, monkeypatch):
    monkeypatch.setenv("VOICERAG_CACHE", str(tmp_path / "no-models"))
    (tmp_path / "hours.md").write_text("We open at nine.")
    (tmp_path / "prices.docx").write_text("not a Word file")
    status, findings = doctor("--kb", tmp_path, start=("-c", WITHOUT_PORTAUDIO))
    failures = {each["check"]: each["detail"] for each in findings if not each["passed"]}
    assert status == 1
    assert "apt install libportaudio2" in failures["portaudio"]
    assert "prices.docx" in failures["documents"]
    assert "voicerag models --fetch" in failures["models"]


@pytest.mark.real
def test_a_sound_installation_passes_and_its_tone_is_played():
    with Pulse() as pulse:
        pulse.start()
        pulse.run("pactl", "load-module", "module-sine", "sink=room")
        with pulse.recording() as tape:
            status, (listing, *findings) = doctor(environment=pulse.environment)
            assert status == 0, findings
            wait_until(lambda: tape.last_sound() >= 0, "the tone")
    assert {device["name"] for device in listing["devices"]} == {"default", "pulse"}
    assert [each["check"] for each in findings] == ["microphone", "speaker", "documents", "models"]
