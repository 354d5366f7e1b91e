import json
from contextlib import nullcontext
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from tests.evaluation.results import write_cases
from voicerag.cli import build_app
from voicerag.errors import VoiceragError
from voicerag.speech.transcript import Transcript
from voicerag.turn import Candidate, Turn

YES = "Yes, please."
FEE = {"confidence": 0.4, "candidates": (Candidate("fees", "It is $5.", 0.6, 0.4),)}
REPLIES = {
    "Fee?": {"outcome": "clarify", "offer": "passage", **FEE},
    "Hours?": {"outcome": "answered", "offer": "more"},
    "Owner?": {"outcome": "refused", "offer": "message"},
    "Bye.": {"outcome": "smalltalk"},
    YES: {"outcome": "answered"},
}


def turn(text, expect="answer", **label):
    return {"text": text, "expect": expect, **label}


def run(*arguments):
    return CliRunner().invoke(build_app(), list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(autouse=True)
def asked(monkeypatch):
    """All that the scripted caller said."""
    texts = []

    def ask(text):
        texts.append(text)
        return Turn(heard=text, query=text, reply="It is $5.", **REPLIES[text])

    dialog = SimpleNamespace(
        ask=ask, recognition_prompt="", prepare_spoken=lambda heard, _: heard.text, commit=ask
    )
    engine = nullcontext(SimpleNamespace(dialog=lambda: dialog))
    monkeypatch.setattr("voicerag.evaluation.running.Engine", lambda *_, **__: engine)
    return texts


@pytest.fixture
def calls(tmp_path):
    first = [turn("Fee?", goal=True, kind="story"), turn("Hours?"), turn("Bye.", "chat")]
    second = [turn("Fee?", "refuse"), turn("Owner?", goal=True)]
    return write_cases(tmp_path / "calls.jsonl", first, second, id="same", kind="call")


def test_the_caller_takes_only_a_passage_and_only_for_an_answer(calls, asked):
    summary = json.loads(run("eval", calls, "--json").stdout)
    assert asked == ["Fee?", YES, "Hours?", "Bye.", "Fee?", "Owner?"]
    assert (summary["turns"], summary["right"], summary["wrong"]) == (4, 0.3333, 0)
    assert (summary["calls"]["calls"], summary["calls"]["succeed"]) == (2, 0.5)
    assert list(summary["calls"]["kinds"]) == ["story", "unsorted"]


def test_a_folders_cases_are_scored_by_the_first_reply_beside_its_calls(calls, asked, tmp_path):
    write_cases(tmp_path / "cases.jsonl", [turn("Fee?"), turn("Hours?")])
    summary = json.loads(run("eval", tmp_path, "--json").stdout)
    assert asked[:2] == ["Fee?", "Hours?"]
    assert (summary["turns"], summary["right"], summary["wrong"]) == (2, 0.5, 0)
    assert summary["calls"]["turns"] == 5


def test_the_yes_is_spoken_too(calls, monkeypatch):
    said = []

    def hear(text, *_, phone, caller):
        said.append((text, phone))
        return Transcript(text)

    monkeypatch.setattr("voicerag.evaluation.speaking.said_and_heard", hear)
    assert "Calls that succeed: 50% (9-91) of 2" in run("eval", calls, "--phone").stdout
    assert said[:2] == [("Fee?", True), (YES, True)]


def test_too_few_calls_succeeding_exits_1(calls):
    assert run("eval", calls, "--min-succeed", 0.5).exit_code == 0
    done = run("eval", calls, "--min-succeed", 0.6)
    assert done.exit_code == 1
    assert "50.0% of calls succeed, below 60.0%" in done.stderr


def test_a_threshold_for_calls_without_calls_is_refused_before_the_run(asked, tmp_path):
    with pytest.raises(VoiceragError, match="needs whole calls"):
        run("eval", write_cases(tmp_path / "cases.jsonl", [turn("Fee?")]), "--min-succeed", 0.5)
    assert not asked


def test_calls_without_a_question_are_still_reported(tmp_path):
    calls = write_cases(tmp_path / "calls.jsonl", [turn("Owner?", "help", goal=True)])
    done = run("eval", calls, "--max-wrong", 0, "--html", tmp_path / "page.html")
    assert done.exit_code == 0 and "Calls that succeed: 100%" in done.stdout
    assert "Failed calls: none" in (tmp_path / "page.html").read_text()


def test_calibrating_on_calls_uses_their_questions(calls):
    assert "On 4 turns" in run("calibrate", calls).stdout
