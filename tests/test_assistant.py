from datetime import datetime

import pytest

from voicerag import Assistant, VoiceragError
from voicerag.bundled import SAMPLE_CALL
from voicerag.dialog.conversation import Dialog

pytestmark = pytest.mark.real


def test_the_sample_clinic_routes_with_real_models(monkeypatch):
    # On a day when the clinic is closed, a message is taken in place of the hand-over.
    monkeypatch.setattr(Dialog, "_wall_clock", lambda _: datetime(2026, 3, 10, 10))
    assistant = Assistant()
    expected = {
        "hi, when do you open on Saturday?": "answered",
        "what is the fee if I cancel late?": "answered",
        "please drop my appointment": "task",
        "read me my blood test results": "refused",
        "my husband stopped breathing": "safety",
        "I have a sore knee, can I talk to a person": "handoff",
    }
    assert {text: assistant.conversation().ask(text).outcome for text in expected} == expected


def test_paths_may_be_strings(tmp_path):
    (tmp_path / "hours.md").write_text("# Hours\n\nThe shop opens at 9 a.m.\n")
    (tmp_path / "other.toml").write_text('greeting = "Ahoy."')
    conversation = Assistant(str(tmp_path), str(tmp_path / "other.toml")).conversation()
    assert conversation.ask("hello").reply == "Ahoy."


def test_a_recorded_call_is_replayed():
    assert next(iter(Assistant().replay(str(SAMPLE_CALL)))).outcome == "answered"


def test_a_missing_folder_is_an_error(tmp_path):
    with pytest.raises(VoiceragError, match="nowhere"):
        Assistant(tmp_path / "nowhere")
