import json
import sqlite3
import sys
from contextlib import closing
from dataclasses import replace

import pytest

from voicerag.cli.requests import run
from voicerag.errors import VoiceragError
from voicerag.settings.requests import RequestSettings
from voicerag.storage.requests import Request, RequestStore, requests_path


@pytest.fixture
def store(tmp_path):
    store = RequestStore(requests_path(RequestSettings(), tmp_path), tmp_path)
    values = {"name": "Zebedee"}
    request = Request(id="r1", at="2030-01-02T09:30", task="call", values=values, conversation="c")
    store.add(request, deliver=True)
    return store


def test_requests_are_listed_with_or_without_their_folder(store, tmp_path, capsys):
    run(kb=tmp_path, as_json=True)
    assert json.loads(capsys.readouterr().out)["values"] == {"name": "Zebedee"}
    run()
    assert "2030-01-02 09:30  call  r1  (pending)" in capsys.readouterr().out


def test_erasing_leaves_no_trace(store):
    run(erase="r1")
    assert not any(b"Zebedee" in file.read_bytes() for file in store.path.parent.iterdir())
    with pytest.raises(VoiceragError, match="no request r1"):
        run(erase="r1")


def test_delivering_needs_a_command(store, tmp_path):
    with pytest.raises(VoiceragError, match="command"):
        run(kb=tmp_path, deliver=True)
    command = json.dumps([sys.executable, "-S", "-c", ""])
    (tmp_path / "voicerag.toml").write_text(f"[requests]\ncommand = {command}")
    run(kb=tmp_path, deliver=True)
    assert store.records()[0]["delivery"] == "delivered"


def test_stranded_requests_are_pointed_out_and_can_be_adopted(tmp_path, caplog, capsys):
    old, new = tmp_path / "old", tmp_path / "new"
    for folder in (old, new):
        folder.mkdir()
    request = Request(id="r1", at="", task="call", values={"note": "\x1b[2J"}, conversation="c")
    RequestStore(requests_path(RequestSettings(), old), old).add(request, deliver=True)
    old.rmdir()
    run(kb=new)
    assert f"--kb {new} --adopt {old}" in caplog.text
    with pytest.raises(VoiceragError, match="needs --kb"):
        run(adopt=old)
    with pytest.raises(VoiceragError, match="No requests wait"):
        run(kb=new, adopt=tmp_path / "mistyped")
    run(kb=new, adopt=old)
    assert "r1  (pending)\n    note:  [2J" in capsys.readouterr().out


def test_unconfirmed_and_amended_requests_say_so(store, capsys):
    first = store.claim(now_s=0, until_s=0)
    store.add(replace(first, id="r2", confirmed=False, amends="r1"), deliver=True)
    run()
    earlier, later = capsys.readouterr().out.split("call  r2")
    assert "AMENDED by request r2" in earlier and "UNCONFIRMED" not in earlier
    assert "AMENDS request r1" in later and "UNCONFIRMED" in later


def test_an_erasure_that_a_reader_holds_up_says_so_and_can_be_finished(store, monkeypatch):
    monkeypatch.setattr("voicerag.storage.database._LOCK_WAIT_S", 0.01)
    with closing(sqlite3.connect(store.path)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM requests").fetchall()
        with pytest.raises(VoiceragError, match="may remain"):
            run(erase="r1")
        reader.rollback()
        with pytest.raises(VoiceragError, match="no request r1"):
            run(erase="r1")
        assert not any(b"Zebedee" in file.read_bytes() for file in store.path.parent.iterdir())


def test_a_trial_is_sent_only_when_named(store, tmp_path):
    store.add(replace(store.claim(now_s=0, until_s=0), id="r2"), deliver=False)
    command = json.dumps([sys.executable, "-S", "-c", ""])
    (tmp_path / "voicerag.toml").write_text(f"[requests]\ncommand = {command}")
    run(kb=tmp_path, deliver=True)
    assert store.records()[1]["delivery"] == "stored"
    run(kb=tmp_path, send="r2")
    assert store.records()[1]["delivery"] == "delivered"
    with pytest.raises(VoiceragError, match="no request r3"):
        run(kb=tmp_path, send="r3")


def test_done_is_kept_and_can_be_undone(store, tmp_path, capsys):
    for option, is_done in (("done", True), ("undo", False)):
        run(kb=tmp_path, as_json=True, **{option: "r1"})
        assert json.loads(capsys.readouterr().out)["done"] is is_done
    (other := tmp_path / "other").mkdir()
    with pytest.raises(VoiceragError, match="no request r1"):
        run(kb=other, done="r1")


def test_done_takes_the_reference_that_the_page_shows(store, tmp_path):
    store.add(Request(id="0a1b2c3d4e", at="", task="t", values={}, conversation="c"), deliver=True)
    run(kb=tmp_path, done="0a1b2c3d")
    assert [record["done"] for record in store.records()] == [False, True]
