from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from voicerag.documents.exclusion import excluded
from voicerag.documents.folder import read_folder
from voicerag.errors import VoiceragError
from voicerag.settings.documents import DocumentSettings

KB = Path("kb")
NEWS = {"News/2019.html", "News/hours.md", "old/news/fair.md"}
NAMES = {*NEWS, "newsletter.pdf", "Fees [2019-2012].PDF", "#1.md", "cafe\u0301.md", "[x]/a.md"}


def left_out(*patterns, names=NAMES):
    paths = excluded(KB, [KB / name for name in names], patterns)
    return {path.relative_to(KB).as_posix() for path in paths}


@pytest.mark.parametrize(
    ("patterns", "expected"),
    [
        (["news"], NEWS),
        (["NEWS/"], NEWS),
        (["./news/"], {"News/2019.html", "News/hours.md"}),
        (["news/2019"], {"News/2019.html"}),
        (["news\\20*"], {"News/2019.html"}),
        (["old\news"], {"old/news/fair.md"}),
        ([" *.pdf "], {"newsletter.pdf", "Fees [2019-2012].PDF"}),
        (["**/fair.md"], {"old/news/fair.md"}),
        (["fees [2019-2012]", "#1", "[x]/"], {"Fees [2019-2012].PDF", "#1.md", "[x]/a.md"}),
        (["café"], {"cafe\u0301.md"}),
        (["news/", "!news/hours"], NEWS - {"News/hours.md"}),
        (["!news/hours", "news/"], NEWS),
        (["", "!", "new", "hour"], set()),
    ],
)
def test_patterns(patterns, expected):
    assert left_out(*patterns) == expected


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text("aB é*?[]-#(.", min_size=1).map(lambda middle: f"x{middle}y"))
def test_any_file_is_left_out_by_its_own_id(name):
    assert left_out(name, names=[f"{name}.md"]) == {f"{name}.md"}


def test_one_pattern_needs_no_list():
    assert DocumentSettings(exclude="news/").exclude == ("news/",)


def test_excluded_files_are_neither_read_nor_warned_of(tmp_path):
    for name in ("fees.md", "fees.txt", "old.doc"):
        (tmp_path / name).write_text("It is free.")
    folder = read_folder(tmp_path, exclude=["*.txt", "old"])
    assert ([document.id for document in folder.documents], folder.skipped) == (["fees"], ())
    with pytest.raises(VoiceragError, match="exclude leaves out every document"):
        read_folder(tmp_path, exclude=["*"])
