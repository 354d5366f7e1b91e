"""A program written against a release keeps working. Add to these lists; never take from them."""

import dataclasses
import inspect
import json
import typing

import pytest
import soundfile

import voicerag
from tests.recordings import QUESTIONS

# An option that takes a value ends in "=".
SHARED = "--kb= --config= --json"
LIVE = f"{SHARED} --half-duplex --input= --journal= --no-journal --output= --reply="
OPTIONS = {
    "ask": f"{SHARED} --deliver --explain --journal= --reply=",
    "replay": f"{SHARED} --channel= --deliver --journal= --out= --realtime --reply= --sample",
    "listen": LIVE,
    "kiosk": f"{LIVE} --sample",
    "doctor": f"{SHARED} --input= --output=",
    "models": f"{SHARED} --export= --fetch --import= --verify",
    "init": "",
    "check": f"{SHARED} --passages",
    "eval": f"{SHARED} --html= --max-wrong= --min-right= --phone --reply= --spoken",
    "calibrate": f"{SHARED} --max-wrong= --phone --spoken",
    "verify": SHARED,
    "review": f"{SHARED} --cases= --csv= --erase= --html= --journal= --since=",
    "requests": f"{SHARED} --deliver --erase=",
}
TURN = """heard query outcome reply spoken source evidence method checks drafts candidates
    similarity confidence reason task analysis timings_ms interrupted conversation number at"""
TURN_PARTS = {
    "checks": "name passed detail",
    "drafts": "text checks",
    "candidates": "source text similarity confidence note",
    "task": "name state values request",
    "analysis": "words in_scope format_ok task value disagreed",
}
RATES = """turns answerable right right_interval wrong wrong_interval refused refused_interval
    asked_back asked_back_interval"""
REVIEW_RATES = """day turns questions refusal_rate drafted retry_rate fallback_rate analysed
    disagreement_rate delay_p50_ms delay_p95_ms"""


def assert_has(record, fields):
    assert not set(fields.split()) - set(record)


def field_names(kind):
    return [field.name for field in dataclasses.fields(kind)]


@pytest.mark.parametrize("command", OPTIONS)
def test_every_option_is_accepted(run, command):
    # An unknown option is refused before --help acts, and a value is checked only after.
    options = OPTIONS[command].replace("=", "=1").split()
    assert "Usage" in run(command, *options, "--help")


def test_an_unknown_option_is_refused_even_beside_help(run):
    run("ask", "--no-such-option", "--help", exits=[2])


def test_the_python_api_takes_the_same_arguments():
    assert_has(voicerag.__all__, "Assistant Conversation Turn VoiceragError")
    assert issubclass(voicerag.VoiceragError, Exception)
    for function, names in (
        (voicerag.Assistant, ["kb", "config"]),
        (voicerag.Assistant.conversation, ["self"]),
        (voicerag.Assistant.replay, ["self", "path"]),
        (voicerag.Conversation.ask, ["self", "text"]),
    ):
        signature = inspect.signature(function)
        assert list(signature.bind(*names).arguments) == names
        signature.bind(**dict.fromkeys(names))
    inspect.signature(voicerag.Assistant).bind()


def test_a_turn_is_a_frozen_dataclass_with_the_same_fields():
    turn = voicerag.Turn(heard="Hi", query="Hi", outcome="smalltalk", reply="Hello.")
    assert_has(field_names(turn), TURN)
    assert_has(turn.as_dict(), TURN)
    with pytest.raises(dataclasses.FrozenInstanceError):
        turn.reply = ""
    hints = typing.get_type_hints(voicerag.Turn)
    for name, fields in TURN_PARTS.items():
        assert_has(field_names(typing.get_args(hints[name])[0]), fields)


def test_a_mistake_is_an_error_or_exit_2(run, tmp_path):
    with pytest.raises(voicerag.VoiceragError):
        voicerag.Assistant(kb=str(tmp_path / "nowhere"))
    assert run("ask", "Hello", "--kb", tmp_path / "nowhere", "--json", exits=[2]) == ""


def test_fields_of_models(records):
    for model in records("models"):
        assert_has(model, "role name chosen ready download_mb stored_mb licence path")


def test_fields_of_requests(records, kb):
    request, *_ = records("requests", "--kb", kb)
    assert_has(request, "version id at task values conversation delivery attempts error")


@pytest.mark.real
def test_a_conversation_through_the_python_api(kb):
    conversation = voicerag.Assistant(str(kb), kb / "voicerag.toml").conversation()
    assert isinstance(conversation, voicerag.Conversation)
    turn = conversation.ask(text="How much is a kayak?")
    assert isinstance(turn, voicerag.Turn)
    assert (turn.outcome, turn.source, turn.number) == ("answered", "hours", 1)
    assert turn.method == "extracted" and turn.candidates[0].source == "hours"
    assert_has(json.loads(json.dumps(turn.as_dict())), TURN)
    for text in ("", "a" * 2001):
        with pytest.raises(voicerag.VoiceragError):
            conversation.ask(text)


@pytest.mark.real
def test_fields_of_replay(records, tmp_path):
    # One question is enough: tests/cli/test_replay.py plays the whole sample call.
    audio, rate = soundfile.read(QUESTIONS)
    soundfile.write(tmp_path / "call.wav", audio[: 4 * rate], rate)
    turn, *_ = records("replay", tmp_path / "call.wav", "--reply", "read")
    assert_has(turn, f"{TURN} file")
    assert turn["timings_ms"]["voice_to_voice"] is None


@pytest.mark.real
def test_fields_of_check(records, kb):
    (kb / "broken.pdf").write_text("not a PDF")
    found = {row["type"]: row for row in records("check", "--kb", kb, exits=[1])}
    counts = "headings paragraphs list_items table_rows"
    assert_has(found["document"], f"file source title passages {counts}")
    assert_has(found["task"], "description")
    assert_has(found["problem"], "kind files message quotes")


@pytest.mark.real
def test_fields_of_review(records, journal):
    found = {row["type"]: row for row in records("review", "--journal", journal)}
    assert_has(found["unanswered"], "times question also_asked_as nearest_source day conversations")
    drafts = "first_draft first_fault second_draft second_fault"
    assert_has(found["failed_check"], f"day conversation question source evidence reply {drafts}")
    assert_has(found["day"], REVIEW_RATES)
    assert_has(found["total"], REVIEW_RATES)


@pytest.mark.real
def test_fields_of_eval_and_calibrate(records, kb):
    turns = [
        {"text": "How much is a kayak?", "expect": "answer", "source": ["hours"]},
        {"text": "Who won the world cup?", "expect": "refuse"},
    ]
    cases = kb.parent / "cases.jsonl"
    cases.write_text(json.dumps({"id": "one", "kind": "plain", "turns": turns}))
    (summary,) = records("eval", cases)
    assert_has(summary, f"{RATES} kinds top1_recall in_evidence generated methods")
    assert_has(summary, "answer_words word_errors timings_ms")
    assert_has(summary["kinds"]["plain"], RATES)
    assert_has(summary["answer_words"], "p50 p95")
    (found,) = records("calibrate", cases, exits=[0, 1])
    assert_has(found, "min_similarity min_confidence right wrong wrong_interval reached warnings")


@pytest.mark.real
def test_fields_of_verify(records, tmp_path):
    claim = {"id": "c", "question": "How much?", "evidence": "It is $18.", "answer": "It is $80."}
    (tmp_path / "claims.jsonl").write_text(json.dumps(claim))
    (finding,) = records("verify", tmp_path / "claims.jsonl")
    assert_has(finding, "id supported score corrected checks")
    assert_has(finding["checks"][0], TURN_PARTS["checks"])


@pytest.mark.real
def test_fields_of_doctor(records, kb):
    # The settings name devices that do not exist, so nothing is recorded or played.
    (kb / "absent.toml").write_text('[devices]\ninput = "not there"\noutput = "not there"\n')
    devices, *findings = records("doctor", "--kb", kb, "--config", kb / "absent.toml", exits=[1])
    for device in devices["devices"]:
        assert_has(device, "number name kind channels rate is_default")
    assert findings
    for finding in findings:
        assert_has(finding, "check passed detail")
