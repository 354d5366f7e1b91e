import pytest

from voicerag.errors import VoiceragError
from voicerag.models.local import local_model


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
