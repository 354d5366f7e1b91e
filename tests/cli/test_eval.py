import json
from contextlib import nullcontext
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from tests.dialog.scripted import dialog
from tests.evaluation.results import write_cases, write_ferry
from voicerag.bundled import SAMPLE_KB
from voicerag.cli import build_app
from voicerag.errors import VoiceragError
from voicerag.speech.transcript import Transcript

RIGHT = {"text": "When do you open?", "expect": "answer", "source": "facts"}
WRONG = {"text": "What is the fee?", "expect": "refuse"}
REFUSED = {"text": "Who owns it?", "expect": "answer"}


def evaluate(*arguments):
    return CliRunner().invoke(build_app(), ["eval", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture
def folders(monkeypatch):
    """The knowledge folders that a scripted engine was opened on."""
    opened = []

    def engine(kb, settings, *, models, clock=None, keep_requests):
        assert not keep_requests
        opened.append(kb)
        return nullcontext(SimpleNamespace(dialog=dialog))

    monkeypatch.setattr("voicerag.evaluation.running.Engine", engine)
    return opened


@pytest.fixture
def cases(tmp_path, folders):
    (tmp_path / "kb").mkdir()
    return write_cases(tmp_path / "cases.jsonl", [RIGHT, WRONG], [REFUSED], [RIGHT], kind="[/b]")


def test_json_is_one_object(cases):
    summary = json.loads(evaluate(cases, "--json").stdout)
    assert (summary["turns"], summary["right"], summary["wrong"]) == (4, 0.6667, 0.25)


def test_the_table_shows_a_kind_as_it_was_written(cases):
    printed = evaluate(cases).stdout
    assert "[/b]" in printed and "67% (21-94)" in printed


def test_files_are_pooled_each_against_its_own_documents(cases, folders, tmp_path):
    write_cases(tmp_path / "more" / "cases.jsonl", [RIGHT])
    done = evaluate(tmp_path, "--json")
    assert json.loads(done.stdout)["turns"] == 5
    assert folders == [tmp_path / "kb", SAMPLE_KB]
    assert "sample clinic" in done.stderr
    evaluate(cases, "--kb", tmp_path / "more")
    assert folders[-1] == tmp_path / "more"


def test_memory_lasts_for_one_case(folders, tmp_path):
    asks, answers = ({"text": text, "expect": "answer"} for text in ("The price?", "A van"))
    path = write_cases(tmp_path / "cases.jsonl", [asks, answers], [asks], [answers])
    summary = json.loads(evaluate(path, "--json").stdout)
    assert (summary["asked_back"], summary["right"], summary["refused"]) == (0.5, 0.25, 0.25)


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (["--min-right", 0.6, "--max-wrong", 0.25], None),
        (["--min-right", 0.7], "right is 66.7%, below 70.0%"),
        (["--max-wrong", 0], "wrong is 25.0%, above 0.0%"),
    ],
)
def test_a_missed_threshold_exits_1_and_still_reports(cases, tmp_path, flags, complaint):
    done = evaluate(cases, *flags, "--html", tmp_path / "page.html")
    assert (done.exit_code, done.stderr) == (
        (1, f"voicerag: {complaint}.\n") if complaint else (0, "")
    )
    assert WRONG["text"] in (tmp_path / "page.html").read_text()


@pytest.mark.parametrize("page", ["absent/page.html", "kb", "cases.jsonl"])
def test_a_page_that_cannot_be_written_is_refused_before_the_run(cases, folders, tmp_path, page):
    with pytest.raises(VoiceragError, match="Cannot write"):
        evaluate(cases, "--html", tmp_path / page)
    assert not folders


def test_speech_that_was_not_heard_is_a_refusal(cases, monkeypatch):
    monkeypatch.setattr(
        "voicerag.evaluation.speaking.said_and_heard", lambda *_, **__: Transcript()
    )
    summary = json.loads(evaluate(cases, "--spoken", "--json").stdout)
    assert (summary["refused"], summary["word_errors"]) == (1, 1)


@pytest.mark.real
def test_real_models_score_three_plain_cases(tmp_path):
    summary = json.loads(evaluate(write_ferry(tmp_path), "--reply", "read", "--json").stdout)
    assert (summary["turns"], summary["right"], summary["wrong"]) == (3, 1, 0)
