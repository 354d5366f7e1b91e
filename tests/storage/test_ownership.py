import os
import shutil
from dataclasses import replace

import pytest

from voicerag.errors import VoiceragError
from voicerag.settings import Settings
from voicerag.storage import folder_identity
from voicerag.storage.ownership import Owner
from voicerag.storage.requests import Request, open_requests

REQUEST = Request(id="r1", at="", task="t", values={}, conversation="c")
OURS = Settings(name="Ours", requests={"command": ["./notify"]})
OTHERS = [
    Settings(name="Theirs", requests={"command": ["./notify"]}),
    Settings(name="Ours", requests={"command": ["./theirs"]}),
    Settings(name="Ours", requests={"url": "http://127.0.0.1/theirs"}),
]


@pytest.fixture
def kb(tmp_path):
    folder = tmp_path / os.fsdecode(b"caf\xe9's")
    folder.mkdir()
    open_requests(folder, OURS).add(REQUEST, deliver=True)
    return folder


def would_deliver(folder, settings=OURS):
    return open_requests(folder, settings).claim(now_s=0, until_s=0) == REQUEST


def test_requests_follow_a_moved_folder_and_nothing_is_written_in_it(kb, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    moved = kb.rename(tmp_path / "elsewhere" / "renamed")
    assert would_deliver(moved)
    assert open_requests(moved, OURS).records()[0]["folder"] == str(moved)
    assert not list(moved.iterdir())


@pytest.mark.parametrize("corrected", OTHERS)
def test_a_folder_keeps_its_requests_when_its_settings_change(kb, corrected):
    assert would_deliver(kb, corrected)


def test_a_copy_is_told_of_the_originals_requests_and_gets_them_only_by_adopting(kb, tmp_path):
    copy = shutil.copytree(kb, tmp_path / "copy")
    assert not would_deliver(copy) and would_deliver(kb)
    assert open_requests(copy, OURS).stranded() == {kb: 1}
    assert open_requests(copy, OURS).adopt(kb) == 1 and would_deliver(copy)


@pytest.mark.parametrize("theirs", OTHERS)
def test_a_copy_for_another_organisation_may_not_adopt_or_erase_them(kb, tmp_path, theirs):
    store = open_requests(shutil.copytree(kb, tmp_path / "copy"), theirs)
    assert store.stranded() == {} and not store.erase("r1") and not store.queue("r1")
    with pytest.raises(VoiceragError, match="still there"):
        store.adopt(kb)
    assert would_deliver(kb)


def test_a_snapshot_with_the_same_id_is_a_copy_too(kb, tmp_path):
    original = Owner(kb, folder_identity.folder_id(kb), "")
    assert not replace(original, path=tmp_path / "snapshot").continues(original)


def test_after_a_move_to_another_disk_requests_wait_until_adopted(kb, tmp_path):
    copy = shutil.copytree(kb, tmp_path / "copy")
    kb.rmdir()
    store = open_requests(copy, OURS)
    assert not would_deliver(copy) and store.stranded() == {kb: 1}
    assert store.adopt(kb) == 1
    assert would_deliver(copy) and store.stranded() == {}


@pytest.mark.parametrize("theirs", OTHERS)
def test_another_organisation_at_the_old_path_gets_nothing(kb, tmp_path, theirs):
    renamed = kb.rename(tmp_path / "renamed")
    kb.mkdir()
    assert not would_deliver(kb, theirs)
    assert would_deliver(renamed)


def test_a_new_edition_at_the_same_path_keeps_the_requests(kb, tmp_path):
    shutil.copytree(kb, tmp_path / "next").replace(kb)
    assert would_deliver(kb)


def test_a_folder_that_is_given_a_deleted_ones_inode_is_another(kb, tmp_path, monkeypatch):
    reborn = kb.rename(tmp_path / "reborn")
    monkeypatch.setattr(folder_identity, "_created_ns", lambda _: 1)
    assert not would_deliver(reborn)


def test_without_times_of_creation_only_the_path_counts(kb, tmp_path, monkeypatch):
    monkeypatch.setattr(folder_identity, "_created_ns", lambda _: 0)
    assert would_deliver(kb) and would_deliver(kb, OTHERS[1])
    assert not would_deliver(kb.rename(tmp_path / "renamed"), OTHERS[1])


def test_a_request_taken_after_the_folder_moved_under_a_running_process_follows_it(kb, tmp_path):
    running = open_requests(kb, OURS)
    renamed = kb.rename(tmp_path / "renamed")
    running.add(Request(id="r2", at="", task="t", values={}, conversation="c"), deliver=True)
    assert [record["id"] for record in open_requests(renamed, OURS).records()] == ["r1", "r2"]


def released(tmp_path, number):
    """The link `current`, pointed at a release."""
    (release := tmp_path / "releases" / str(number)).mkdir(parents=True, exist_ok=True)
    (link := tmp_path / "current").unlink(missing_ok=True)
    link.symlink_to(release)
    return link


def test_requests_follow_a_link_to_the_next_release_and_back(tmp_path):
    running = open_requests(released(tmp_path, 1), OURS)
    running.add(REQUEST, deliver=True)
    assert would_deliver(tmp_path / "releases" / "1")
    assert would_deliver(released(tmp_path, 2))
    assert len(running.records()) == 1
    assert would_deliver(released(tmp_path, 1))


@pytest.mark.parametrize("theirs", OTHERS)
def test_a_link_pointed_at_another_organisation_only_warns(tmp_path, theirs):
    open_requests(released(tmp_path, 1), OURS).add(REQUEST, deliver=True)
    store = open_requests(released(tmp_path, 2), theirs)
    assert store.records() == [] and store.stranded() == {tmp_path / "releases" / "1": 1}


def test_a_running_process_does_not_hand_its_requests_to_whoever_replaces_its_folder(kb, tmp_path):
    running = open_requests(kb, OURS)
    shutil.copytree(kb, tmp_path / "next").replace(kb)
    assert len(running.records()) == 1
    assert not would_deliver(kb, OTHERS[0])


@pytest.mark.parametrize("is_replaced", [False, True])
def test_a_request_taken_before_there_was_a_destination_is_sent_there(tmp_path, is_replaced):
    before = open_requests(released(tmp_path, 1), Settings(name="Ours"))
    before.add(REQUEST, deliver=True)
    before.add(replace(REQUEST, id="trial"), deliver=False)
    assert [record["delivery"] for record in before.records()] == ["stored", "stored"]
    after = open_requests(released(tmp_path, 1 + is_replaced), OURS)
    assert [record["delivery"] for record in after.records()] == ["pending", "stored"]


@pytest.mark.parametrize(("name", "later"), [("Ours", "Theirs"), ("", "")])
def test_stored_requests_of_a_replaced_folder_stay_in_sight(tmp_path, name, later):
    (folder := tmp_path / "kb").mkdir()
    open_requests(folder, Settings(name=name)).add(REQUEST, deliver=False)
    shutil.copytree(folder, tmp_path / "next").replace(folder)
    store = open_requests(folder, Settings(name=later, requests=OURS.requests))
    assert store.records() == [] and store.stranded() == {folder: 1}
