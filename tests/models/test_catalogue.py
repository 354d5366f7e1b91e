import re

import pytest

from voicerag.models.catalogue import chosen_name, find_entry, listed_entries
from voicerag.models.local import chosen_names
from voicerag.settings.models import ModelSettings


def test_every_listed_model_is_pinned_sized_and_licensed():
    for entry in listed_entries():
        assert re.fullmatch("[0-9a-f]{40}|[0-9a-f]{64}", entry.revision)
        assert all((entry.files, entry.download_mb, entry.stored_mb, entry.licence))


@pytest.mark.parametrize("role", chosen_names(ModelSettings()))
def test_the_defaults_are_listed(role):
    assert find_entry(role, chosen_name(role, ModelSettings())) in listed_entries()


def test_listed_names_ignore_case():
    assert find_entry("recogniser", "Whisper-Small").name == "whisper-small"


def test_any_piper_voice_is_found_by_its_name():
    entry = find_entry("voice", "en_GB-some_speaker-x_low")
    assert entry.files[0] == "en/en_GB/some_speaker/x_low/en_GB-some_speaker-x_low.onnx"


@pytest.mark.parametrize(
    ("role", "name"),
    [("voice", "whisper-base"), ("llm", "models/chat.gguf"), ("llm", "hf:a/b/../c.gguf")],
)
def test_other_text_is_no_name(role, name):
    assert find_entry(role, name) is None


@pytest.mark.parametrize(
    ("given", "second"),
    [
        ({}, None),
        ({"second_recogniser": "whisper-small.en"}, None),
        ({"recogniser": "vosk-model-en-0.1", "second_recogniser": "whisper-small.en"}, None),
        ({"recogniser": "whisper-base.en"}, "whisper-small.en"),
        ({"recogniser": "whisper-tiny"}, "whisper-tiny"),
        ({"recogniser": "whisper-base.en", "second_recogniser": "whisper-tiny"}, "whisper-tiny"),
    ],
)
def test_only_whisper_has_a_second_recogniser(given, second):
    assert chosen_names(ModelSettings(**given)).get("second_recogniser") == second
