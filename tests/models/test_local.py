import pytest

from voicerag.errors import VoiceragError
from voicerag.models.local import chosen_names, local_model
from voicerag.models.store import model_path
from voicerag.settings.models import ModelSettings


@pytest.mark.parametrize(
    ("role", "given", "files"),
    [
        ("llm", "chat.gguf", ["chat.gguf"]),
        ("voice", "own.onnx", ["own.onnx", "own.onnx.json"]),
        ("recogniser", "vosk", ["vosk/am/final.mdl"]),
    ],
)
def test_a_path_is_used_in_place(tmp_path, role, given, files):
    for name in files:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert local_model(role, str(tmp_path / given)) == tmp_path / given


@pytest.mark.parametrize(
    ("role", "fix"), [("llm", ".gguf"), ("voice", ".onnx.json"), ("recogniser", "final.mdl")]
)
def test_the_wrong_sort_of_path_says_what_is_wanted(tmp_path, role, fix):
    with pytest.raises(VoiceragError, match=fix):
        local_model(role, str(tmp_path))


@pytest.mark.parametrize("name", ["wisper-base", "~no-such-user/model", "x" * 400])
def test_a_mistyped_name_lists_the_names(name):
    with pytest.raises(VoiceragError, match="whisper-tiny, whisper-base"):
        local_model("recogniser", name)


def test_a_whisper_folder_has_a_second_recogniser_and_may_be_one(tmp_path):
    settings = ModelSettings(recogniser=str(tmp_path))
    assert "second_recogniser" not in chosen_names(settings)
    for name in ("model.bin", "tokenizer.json", "generation_config.json"):
        (tmp_path / name).touch()
    assert chosen_names(settings)["second_recogniser"] == str(tmp_path)
    assert model_path("second_recogniser", settings) == tmp_path


@pytest.mark.parametrize("name", ["parakeet-tdt-0.6b-v3", "vosk-model-en-0.1", ".", "x" * 400])
def test_only_whisper_can_be_the_second_recogniser(name):
    settings = ModelSettings(recogniser="whisper-base.en", second_recogniser=name)
    with pytest.raises(VoiceragError, match=r"not a Whisper model\. Use whisper-tiny"):
        model_path("second_recogniser", settings)
