from concurrent.futures import ThreadPoolExecutor
from datetime import date
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from voicerag.errors import VoiceragError
from voicerag.operations import teach as teaching
from voicerag.operations.teach import forget, lesson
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


def teach(kb, config, questions, reply, **more):
    return teaching.teach(kb, config, lesson(questions, reply, **more))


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


@pytest.mark.parametrize("asked", ["is there parking", "Dogs?"])
def test_removing_an_answer_keeps_every_comment(tmp_path, asked):
    dogs = (
        '[[answers]] # ours\nquestions = ["Dogs?", "Pets?"]\nreply = "Yes."\n\n# How it is said.\n'
    )
    (path := tmp_path / "voicerag.toml").write_text(MINE.replace("[reply]", f"{dogs}[reply]"))
    (removed,) = forget(tmp_path, None, asked)
    assert [reply for _, reply in taught(tmp_path)] == list({"Yes.", "No."} - {removed.reply})
    assert all(line in path.read_text() for line in ("# Checked in May.", "# How it is said."))
    forget(tmp_path, None, taught(tmp_path)[0][0][0])
    assert "answers" not in path.read_text() and load_settings(tmp_path).reply.mode == "read"
    with pytest.raises(VoiceragError, match="teach --list"):
        forget(tmp_path, None, asked)


def test_an_answer_written_inline_is_removed(tmp_path):
    (tmp_path / "voicerag.toml").write_text('answers = [{questions = ["A?"], reply = "B."}]\n')
    forget(tmp_path, None, "A?")
    assert taught(tmp_path) == []


def test_an_end_date_is_for_the_wordings_that_were_given_it(tmp_path):
    teach(tmp_path, None, ["Visa?", "Amex?"], "Yes.")
    teach(tmp_path, None, ["Amex?"], "Yes.", until=date(2031, 3, 5))
    assert [each.until for each in load_settings(tmp_path).answers] == [None, date(2031, 3, 5)]
    teach(tmp_path, None, ["Visa?", "Amex?"], "Yes.")
    assert load_settings(tmp_path).answers == (lesson(["Visa?", "Amex?"], "Yes."),)


def test_an_edit_replaces_the_wordings_and_is_refused_once_stale(tmp_path):
    old, mine = lesson(["Dogs?", "Cats?"], "Yes."), lesson(["Dogs?"], "On a lead.", despite=["No."])
    teaching.teach(tmp_path, None, old)
    teaching.teach(tmp_path, None, mine, old, seen=[])
    for stale in (
        lambda: teaching.teach(tmp_path, None, lesson(["Cats?"], "No."), old, seen=[]),
        lambda: teaching.teach(tmp_path, None, lesson(["Dogs?"], "No."), seen=[]),
        lambda: forget(tmp_path, None, old),
    ):
        with pytest.raises(VoiceragError, match="Someone else"):
            stale()
    assert load_settings(tmp_path).answers == (mine,)
    teaching.teach(tmp_path, None, lesson(["Dogs?"], "No."), seen=[mine])
    assert taught(tmp_path) == [(("Dogs?",), "No.")]
