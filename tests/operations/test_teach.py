from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from voicerag.errors import VoiceragError
from voicerag.operations.teach import teach
from voicerag.settings.load import load_settings

MINE = """# Our café
name = "Café"  # as it is spoken

[[answers]]
# Checked in May.
questions = "Is there parking?"
reply = "No."

[reply]
mode = "read"
"""


def taught(kb):
    return [(each.questions, each.reply) for each in load_settings(kb).answers]


@pytest.mark.parametrize(
    ("encoding", "newline"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("cp1252", "\r\n"), ("utf-16", "\n")],
)
def test_comments_order_and_permissions_are_kept(tmp_path, encoding, newline):
    path = tmp_path / "voicerag.toml"
    path.write_text(MINE, encoding, newline=newline)
    path.chmod(0o640)
    teach(tmp_path, None, ["Dogs?"], "Yes.")
    assert taught(tmp_path) == [(("Is there parking?",), "No."), (("Dogs?",), "Yes.")]
    lines = path.read_bytes().decode().split(newline)
    assert [line for line in lines if line and line in MINE.split("\n")] == [
        *filter(None, MINE.split("\n")[:8]), "[[answers]]", "[reply]", 'mode = "read"'
    ]  # fmt: skip
    assert path.stat().st_mode & 0o777 == 0o640
    assert list(tmp_path.iterdir()) == [path]


def test_teaching_again_corrects_an_entry_in_its_place(tmp_path):
    (tmp_path / "voicerag.toml").write_text(MINE)
    teach(tmp_path, None, ["is there parking"], "Yes, behind us.")
    teach(tmp_path, None, ["Where do I park?", "Is there parking?"], "Yes, behind us.")
    assert taught(tmp_path) == [(("Is there parking?", "Where do I park?"), "Yes, behind us.")]
    teach(tmp_path, None, ["Where do I park?", "Is there parking?"], None)
    assert [each.refuse for each in load_settings(tmp_path).answers] == [True]


@pytest.mark.parametrize(
    ("first", "second"), [("Yes.", "Not Amex."), ("Yes.", None), (None, "No.")]
)
def test_teaching_one_wording_again_leaves_the_others_their_reply(tmp_path, first, second):
    teach(tmp_path, None, ["Visa?", "Amex?", "Cash?"], first)
    saved = teach(tmp_path, None, ["amex"], second)
    assert taught(tmp_path) == [(("Visa?", "Cash?"), first or ""), (("amex",), second or "")]
    assert saved.left == ("Visa?", "Cash?")


def test_correcting_one_question_leaves_another_that_had_the_same_reply(tmp_path):
    for question, reply in (("Dogs?", "Yes."), ("Wifi?", "Yes."), ("Dogs?", "No.")):
        teach(tmp_path, None, [question], reply)
    assert taught(tmp_path) == [(("Dogs?",), "No."), (("Wifi?",), "Yes.")]


def test_a_file_whose_last_line_has_no_end_is_added_to(tmp_path):
    (tmp_path / "voicerag.toml").write_text('[[answers]]\nquestions = ["A?"]\nreply = "B."')
    teach(tmp_path, None, ["C?"], "D.")
    assert taught(tmp_path) == [(("A?",), "B."), (("C?",), "D.")]


def test_answers_written_inline_are_added_to(tmp_path):
    (tmp_path / "voicerag.toml").write_text('answers = [{questions = ["A?"], reply = "B."}]\n')
    teach(tmp_path, None, ["C?"], "D.")
    assert taught(tmp_path) == [(("A?",), "B."), (("C?",), "D.")]


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text("a\"'\\\n[]=#{}é\x1b\x7f", max_size=20))
def test_text_stays_text(tmp_path, text):
    teach(tmp_path, None, ["Why?"], f"So {text}")
    assert taught(tmp_path) == [(("Why?",), " ".join(f"So {text}".split()))]


@pytest.mark.parametrize(
    ("saved", "question", "reply", "cause"),
    [
        ("name = Café", "Why?", "So.", "not valid TOML"),
        (MINE, "??", "So.", "should hold words.*$"),
        (MINE, "Why?", " ", "give a reply"),
        (MINE, "Why?", "So. " * 600, "at most 2000"),
    ],
)
def test_a_mistake_changes_nothing(tmp_path, saved, question, reply, cause):
    (path := tmp_path / "voicerag.toml").write_text(saved)
    with pytest.raises(VoiceragError, match=cause):
        teach(tmp_path, None, [question], reply)
    assert path.read_text() == saved


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "voicerag.toml").write_text(MINE)
    monkeypatch.setattr(Path, "replace", full)
    with pytest.raises(VoiceragError, match="No space left"):
        teach(tmp_path, None, ["Why?"], "So.")
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == MINE


def test_answers_taught_at_once_are_all_kept(tmp_path):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda n: teach(tmp_path, None, [f"Room {n}?"], f"Floor {n}."), range(6)))
    assert len(taught(tmp_path)) == 6


def test_a_user_with_no_cache_folder_can_teach(tmp_path, monkeypatch):
    monkeypatch.setattr("voicerag.settings.editing.user_cache_path", lambda _: Path(__file__))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    teach(tmp_path, None, ["Why?"], "So.")
    assert taught(tmp_path) == [(("Why?",), "So.")]
