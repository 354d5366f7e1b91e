import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.evaluation.results import write_cases
from voicerag.errors import VoiceragError
from voicerag.evaluation.cases import LabelledTurn, read_case_files

TURN = {"text": "Café hours?", "expect": "answer"}


@pytest.mark.parametrize(
    ("label", "reply", "fault"),
    [
        ({}, "Anything.", None),
        ({"expect": "refuse"}, "Anything.", "should have been refused"),
        ({"source": ["fees", "hours"]}, "At 9.", None),
        ({"source": ["fees"]}, "At 9.", "the source should be fees"),
        ({"contains": [["9 am", "9 a.m."]]}, "At 9 A.M. sharp.", None),
        ({"contains": [["9 a.m."], ["Monday"]]}, "At 9 a.m.", 'lacks "Monday"'),
        ({"contains": [["$2"]]}, "It is $25.", 'lacks "$2"'),
        ({"contains": [["no"]]}, "Not now, casino.", 'lacks "no"'),
        ({"contains": [["9.5"]]}, "It is 915.", 'lacks "9.5"'),
        ({"contains": [["9\xa0a.m."]]}, "At 9 a.m.", None),
        ({"excludes": ["8:30"]}, "At 8:30.", 'says "8:30"'),
        ({"excludes": ["8:30"]}, "At 18:30.", None),
        ({"source": "hours", "contains": "9", "excludes": None}, "At 9.", None),
        ({"contains": [[9]], "expect": " Answer "}, "At 9.", None),
    ],
)
def test_what_makes_an_answer_right(label, reply, fault):
    assert LabelledTurn(**TURN | label).fault("hours", reply) == fault


@given(st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1))
def test_wanted_text_is_matched_literally(text):
    label = LabelledTurn(**TURN, contains=[[text]])
    assert label.fault(None, f"It is {text} now") is None


def test_a_folder_stands_for_the_cases_below_it_each_once(tmp_path):
    first = write_cases(tmp_path / "a" / "cases.jsonl", [TURN])
    second = write_cases(tmp_path / "b" / "c" / "cases.jsonl", [TURN], [TURN], id=7, notes="x")
    (tmp_path / "a" / "kb").mkdir()
    files = read_case_files([tmp_path, first])
    assert [(file.path, file.kb) for file in files] == [
        (first, first.parent / "kb"),
        (second, None),
    ]
    assert [case.id for case in files[1].cases] == ["7", "7"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    line = json.dumps({"turns": [TURN]}, ensure_ascii=False)
    (path := tmp_path / "mine.jsonl").write_bytes(f"{line}\r\n\r\n".encode(encoding))
    assert read_case_files([path])[0].cases[0].turns == [LabelledTurn(**TURN)]


@pytest.mark.parametrize(
    ("turns", "message"),
    [
        ([], "turns"),
        ([{"text": "Hours?"}], 'expect" is missing'),
        ([TURN | {"expect": "maybe"}], "'answer', 'refuse', 'chat' or 'help'"),
        ([TURN | {"goal": "the fee"}], "goal"),
        ([TURN | {"text": " "}], "text"),
        ([TURN | {"text": "why " * 600}], "the limit is 2,000"),
    ],
)
def test_a_bad_case_is_refused_with_its_line(tmp_path, turns, message):
    with pytest.raises(VoiceragError, match=f"cases.jsonl, line 2: .*{message}"):
        read_case_files([write_cases(tmp_path / "cases.jsonl", [TURN], turns)])


@pytest.mark.parametrize(
    ("name", "label", "holds_calls"),
    [
        ("calls.jsonl", {}, True),
        ("cases.jsonl", {"goal": True}, False),
        ("mine.jsonl", {}, False),
        ("mine.jsonl", {"goal": True}, True),
        ("mine.jsonl", {"expect": "chat"}, True),
    ],
)
def test_calls_are_known_by_the_files_name_or_else_its_labels(tmp_path, name, label, holds_calls):
    (file,) = read_case_files([write_cases(tmp_path / name, [TURN], [TURN | label])])
    assert file.holds_calls is holds_calls


def test_a_call_among_the_cases_is_refused_with_the_fix(tmp_path):
    with pytest.raises(VoiceragError, match=r"Move its conversation to calls\.jsonl"):
        read_case_files([write_cases(tmp_path / "cases.jsonl", [TURN | {"expect": "help"}])])


def test_missing_cases_are_named(tmp_path):
    with pytest.raises(VoiceragError, match=r"No cases\.jsonl in"):
        read_case_files([tmp_path])
    with pytest.raises(VoiceragError, match=r"Cannot read .*absent"):
        read_case_files([tmp_path / "absent.jsonl"])
