"""The real models on the sample call. tests/archive has the command on scripted ones."""

import json
import subprocess
import sys

import pytest

from tests.archive.garage import replay
from voicerag.audio.files import read_blocks
from voicerag.errors import VoiceragError
from voicerag.settings import Settings
from voicerag.speech.recognition import load_recogniser


def test_without_recordings_the_sample_is_suggested():
    with pytest.raises(VoiceragError, match="--sample"):
        replay()


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    command = [sys.executable, "-m", "voicerag", "replay", "--sample", "--json", "--out", out]
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return [json.loads(line) for line in printed.splitlines()], out / "sample.replies.wav"


@pytest.mark.real
def test_the_sample_call_is_answered_and_leaves_a_message(sample):
    saturday, sunday, play, *_, done, goodbye = sample[0]
    assert saturday["source"] == "kb-hours" and "9 a.m." in saturday["reply"]
    assert sunday["source"] == "kb-hours" and "closed" in sunday["reply"]
    assert "play area" in play["heard"]
    assert (play["outcome"], play["source"], play["offer"]) == ("refused", None, "message")
    values = {"message": play["heard"], "name": "David Miller", "phone": "5550142"}
    assert (done["task"]["state"], done["task"]["values"]) == ("done", values)
    assert goodbye["reply"] == "Goodbye."


@pytest.mark.real
def test_the_facts_can_be_heard_in_the_reply_audio(sample):
    stream = load_recogniser(Settings().models).stream(partials=False)
    for block in read_blocks(sample[1]):
        stream.feed(block)
    heard = stream.transcript().text.lower().replace("nine", "9")
    for fact in ("saturday", "9", "closed", "leave a message", "taken your message"):
        assert fact in heard
