"""What users stored with a release opens whole. A new format adds files to `stored/`."""

import hashlib
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.promises.conftest import restore


def rows(path, table):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(f"SELECT * FROM {table} ORDER BY rowid").fetchall()


def test_settings_still_choose_the_models(records, kb):
    models = records("models", "--kb", kb)
    chosen = {model["role"]: model["name"] for model in models if model["chosen"]}
    assert (chosen["recogniser"], chosen["voice"]) == ("whisper-base", "en_US-john-medium")


def test_a_cache_and_a_model_path_still_start_at_the_settings_file(records, tmp_path, monkeypatch):
    monkeypatch.delenv("VOICERAG_CACHE", raising=False)
    (tmp_path / "own.gguf").touch()
    (tmp_path / "other.toml").write_text('[models]\ncache = "weights"\nllm = "own.gguf"\n')
    paths = [model["path"] for model in records("models", "--config", tmp_path / "other.toml")]
    assert str(tmp_path / "own.gguf") in paths
    assert any(path.startswith(str(tmp_path / "weights")) for path in paths)


def test_every_request_is_listed_as_it_was_left(records, kb):
    listed = records("requests", "--kb", kb)
    assert [(r["id"], r["values"], r["delivery"], r["attempts"], r["error"]) for r in listed] == [
        ("r1", {"booking": "QK101"}, "stored", 0, None),
        ("r2", {"booking": "QK102"}, "pending", 2, "exit status 1"),
        ("r3", {"booking": "QK103"}, "delivered", 1, None),
        ("r4", {"booking": "QK104"}, "stored", 0, None),
    ]


def test_the_default_request_store_is_where_it_was(records, kb, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    (tmp_path / "voicerag").mkdir()
    (kb / "requests.db").rename(tmp_path / "voicerag" / "requests.db")
    assert len(records("requests")) == 4


def test_only_the_pending_request_is_delivered(records, kb):
    stored = json.loads(rows(kb / "requests.db", "requests")[1][2])
    assert records("requests", "--kb", kb, "--deliver")[1]["delivery"] == "delivered"
    assert stored.items() <= json.loads((kb / "delivered.jsonl").read_text()).items()


def test_erasing_a_request_leaves_the_rest(run, records, kb):
    run("requests", "--kb", kb, "--erase", "r1")
    assert [request["id"] for request in records("requests", "--kb", kb)] == ["r2", "r3", "r4"]


def test_erasing_a_conversation_leaves_the_rest(records, journal):
    turns, audio = rows(journal, "turns"), rows(journal, "audio")
    (erased,) = records("review", "--journal", journal, "--erase", "b" * 32)
    assert {"type": "erased", "conversation": "b" * 32, "turns": 1}.items() <= erased.items()
    assert (rows(journal, "turns"), rows(journal, "audio")) == (turns[:2], audio)


@pytest.mark.real
def test_every_turn_is_reviewed(records, journal, tmp_path):
    html, csv, cases = (tmp_path / name for name in ("r.html", "r.csv", "cases.jsonl"))
    outputs = ("--html", html, "--csv", csv, "--cases", cases)
    found = {row["type"]: row for row in records("review", "--journal", journal, *outputs)}
    assert (found["total"]["turns"], found["total"]["delay_p50_ms"]) == (3, 640)
    assert found["unanswered"]["question"] == "Do you sell bait?"
    assert found["failed_check"]["first_draft"] == "It costs $80."
    assert all("Do you sell bait?" in path.read_text("utf-8") for path in (html, csv, cases))


@pytest.mark.real
def test_old_settings_take_effect_and_old_stores_take_new_rows(records, kb, journal):
    turns, audio = rows(journal, "turns"), rows(journal, "audio")
    said = [
        "How much is a kay yak, innit?",
        "Who won the world cup?",
        "cancel my hire",
        "QK555",
        "yes",
        "get me the skipper",
        "someone is drowning",
    ]
    price, refusal, asked, _, done, handoff, safety = records(
        "ask", "--kb", kb, "--journal", journal, typed="\n".join(said)
    )
    assert price["query"] == "How much is a kayak?"
    assert "$18" in price["reply"] and "kye ack" in price["spoken"]
    assert "555-0177" in refusal["reply"]
    assert "What is your booking code?" in asked["reply"]
    assert "Please ring the bell." in handoff["reply"] and "Call 911 now." in safety["reply"]
    assert price["at"][-6:] in ("-05:00", "-06:00")

    *old, new = records("requests", "--kb", kb)
    assert (len(old), new["id"], new["values"]) == (
        4,
        done["task"]["request"],
        {"booking": "QK555"},
    )
    assert (rows(journal, "turns")[:3], rows(journal, "audio")) == (turns, audio)
    assert len(rows(journal, "turns")) == 3 + len(said)


def test_pending_requests_follow_a_renamed_folder_once_migrated(records, kb):
    before = records("requests", "--kb", kb)
    renamed = kb.rename(kb.with_name("renamed"))
    after = records("requests", "--kb", renamed, "--deliver")
    assert [request["id"] for request in after] == [request["id"] for request in before]
    assert json.loads((renamed / "delivered.jsonl").read_text())["id"] == "r2"


def test_requests_stranded_before_the_migration_wait_to_be_adopted(records, kb):
    renamed = kb.rename(kb.with_name("renamed"))
    assert records("requests", "--kb", renamed, "--deliver")[1]["delivery"] == "pending"
    records("requests", "--kb", renamed, "--adopt", kb, "--deliver")
    assert json.loads((renamed / "delivered.jsonl").read_text())["id"] == "r2"


def test_a_copy_of_a_folder_and_its_store_delivers_nothing(records, kb):
    copy = shutil.copytree(kb, kb.with_name("copy"))
    assert records("requests", "--kb", copy, "--deliver")[1]["delivery"] == "pending"
    assert not (copy / "delivered.jsonl").exists()


def test_the_second_request_store_opens_whole(records, kb, second_request_store):
    listed = records("requests", "--kb", kb, "--deliver")
    assert [(r["id"], r["delivery"]) for r in listed] == [("r5", "delivered"), ("r6", "pending")]


def test_a_bundle_of_the_first_format_is_imported(records, tmp_path, monkeypatch):
    monkeypatch.setenv("VOICERAG_CACHE", str(tmp_path))
    models = records("models", "--import", Path(__file__).parent / "stored" / "bundle-1.zip")
    assert [model["name"] for model in models if model["ready"]] == ["en_US-john-medium"]


def test_a_model_cached_without_checksums_is_ready(records, tmp_path, monkeypatch):
    monkeypatch.setenv("VOICERAG_CACHE", str(tmp_path))
    (folder := tmp_path / "models" / "en_US-john-medium@787e2bde").mkdir(parents=True)
    (folder / "voice.onnx").write_bytes(b"weights")
    (folder / "manifest.json").write_text('{"version": 1, "bytes": {"voice.onnx": 7}}')
    assert [model["name"] for model in records("models") if model["ready"]] == ["en_US-john-medium"]


def test_requests_of_earlier_stores_are_confirmed_and_amend_nothing(records, kb):
    assert {(r["confirmed"], r["amends"]) for r in records("requests", "--kb", kb)} == {
        (True, None)
    }


@pytest.mark.parametrize("folder", ["flan-t5-base@7bcac572-2", "flan-t5-large@0613663d"])
def test_a_bundle_with_the_whole_t5_is_imported_whole(records, tmp_path, monkeypatch, folder):
    monkeypatch.setenv("VOICERAG_CACHE", str(tmp_path))
    files = {"model.bin": {"bytes": 7, "sha256": hashlib.sha256(b"weights").hexdigest()}}
    model = {"name": folder.partition("@")[0], "role": "judge", "folder": folder, "files": files}
    with ZipFile(bundle := tmp_path / "models.zip", "w") as archive:
        archive.writestr("bundle.json", json.dumps({"version": 1, "models": [model]}))
        archive.writestr(f"{folder}/model.bin", b"weights")
    models = records("models", "--import", bundle)
    assert (tmp_path / "models" / folder / "model.bin").read_bytes() == b"weights"
    assert not any(model["ready"] for model in models)


def test_requests_of_earlier_stores_are_to_do_and_can_be_done(records, kb):
    listed = records("requests", "--kb", kb, "--done", "r2")
    assert [request["done"] for request in listed] == [False, True, False, False]
    # They were stored alike whether or not a real caller had left them.
    assert not any(request["trial"] for request in listed)


def test_the_third_request_store_opens_whole(records, kb):
    (kb / "requests.db").unlink()
    restore("requests-3.sql", kb / "requests.db", kb)
    listed = records("requests", "--kb", kb, "--deliver")
    assert [(r["id"], r["done"], r["confirmed"], r["amended_by"]) for r in listed] == [
        ("r7", True, True, ["r8"]),
        ("r8", False, False, []),
    ]
    assert json.loads((kb / "delivered.jsonl").read_text())["id"] == "r8"


def test_the_second_journal_opens_whole(records, kb):
    journal = restore("journal-2.sql", kb.parent / "journal.sqlite", kb)
    turns, audio = rows(journal, "turns"), rows(journal, "audio")
    (erased,) = records("review", "--kb", kb, "--journal", journal, "--erase", "e" * 8)
    assert (erased["turns"], len(audio)) == (1, 1)
    assert (rows(journal, "turns"), rows(journal, "audio")) == (turns[:2], audio)
