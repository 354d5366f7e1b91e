import json
import shutil
import time
from contextlib import closing
from datetime import datetime, timedelta

import pytest

from tests.cli.test_review import fake_embedder, review, rows  # noqa: F401
from tests.promises.conftest import restore
from tests.storage.test_journal import bytes_on_disk, stored_audio, turn
from voicerag.errors import VoiceragError
from voicerag.settings.load import load_settings
from voicerag.storage.journal import Journal, default_journal_path, open_journal, read_records
from voicerag.storage.ownership import Owner


def organisation(tmp_path, name, days):
    (kb := tmp_path / name).mkdir(exist_ok=True)
    (kb / "voicerag.toml").write_text(
        f"name = {json.dumps(name)}\n[journal]\nretention_days = {days}"
    )
    return kb


def serve(kb, *heard, days_ago=0, days_on=0):
    settings, path = load_settings(kb), default_journal_path()
    at = (datetime.now().astimezone() - timedelta(days_ago)).isoformat()
    now_s, owner = time.time() + days_on * 86_400, Owner.of(kb, settings)
    with closing(Journal(path, settings.journal, lambda: now_s, owner=owner)) as journal:
        for words in heard:
            journal.store(turn(words, conversation=words, at=at))


def kept():
    return [record["heard"] for record in read_records(default_journal_path())]


def asked(*arguments):
    return {row["question"] for row in rows(*arguments) if row["type"] == "unanswered"}


@pytest.fixture
def clinic(tmp_path):
    serve(kb := organisation(tmp_path, "clinic", 365), "rash", days_ago=5)
    return kb


@pytest.fixture
def garage(tmp_path):
    return organisation(tmp_path, "garage", 1)


@pytest.fixture
def first_version(tmp_path):
    default_journal_path().parent.mkdir(parents=True)
    return restore("journal-1.sql", default_journal_path(), tmp_path)


def test_a_folder_reviews_and_erases_only_its_own(clinic, garage):
    serve(garage, "tyres")
    assert (asked("--kb", garage), asked("--kb", clinic)) == ({"tyres"}, {"rash"})
    with pytest.raises(VoiceragError, match="no conversation"):
        review("--kb", garage, "--erase", "rash")
    assert rows()[-1]["turns"] == 2
    review("--kb", clinic, "--erase", "rash")
    assert kept() == ["tyres"]


def test_a_folder_expires_only_its_own(clinic, garage):
    serve(garage, "tyres", days_ago=5)
    serve(garage, days_on=400)
    assert kept() == ["rash"]


def test_the_turns_of_a_deleted_folder_expire_when_it_would_have_had_them(clinic, garage):
    shutil.rmtree(clinic)
    serve(garage, days_on=300)
    assert kept() == ["rash"]
    serve(garage, days_on=400)
    assert kept() == []


def test_turns_follow_a_renamed_folder_and_wait_for_one_on_another_disk(clinic, tmp_path):
    renamed = clinic.rename(tmp_path / "renamed")
    serve(renamed)
    assert asked("--kb", renamed) == {"rash"}
    copy = shutil.copytree(renamed, tmp_path / "copy")
    shutil.rmtree(renamed)
    assert asked("--kb", copy) == set()
    assert f"--adopt {renamed}" in review("--kb", copy).stderr
    assert asked("--kb", copy, "--adopt", renamed) == {"rash"}


@pytest.mark.parametrize("by_default", [True, False])
def test_a_journal_that_was_switched_off_still_expires(clinic, garage, by_default):
    serve(garage, "my brakes squeal", days_ago=5)
    with (garage / "voicerag.toml").open("a") as settings:
        settings.write("\nenabled = false")
    with closing(open_journal(None, garage, load_settings(garage), by_default=by_default)) as off:
        off.store(turn("new"))
    assert kept() == ["rash"] and b"squeal" not in bytes_on_disk(default_journal_path())


def test_turns_of_version_1_are_all_kept_but_no_folders_until_adopted(first_version, garage):
    serve(garage, days_on=29)
    assert (len(kept()), len(stored_audio(first_version)), rows()[-1]["turns"]) == (3, 1, 3)
    assert asked("--kb", garage) == set() and "--adopt-unowned" in review("--kb", garage).stderr
    assert asked("--kb", garage, "--journal", first_version) == {"Do you sell bait?"}
    assert asked("--kb", garage, "--adopt-unowned") == {"Do you sell bait?"}
    serve(garage)
    assert kept() == []


def test_turns_of_version_1_expire_after_the_longest_period(first_version, clinic, garage):
    serve(garage, days_on=300)
    assert len(kept()) == 4
    serve(garage, days_on=4000)
    assert kept() == ["rash"]
