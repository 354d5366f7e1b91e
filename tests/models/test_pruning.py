import os
import time

from voicerag.documents.folder import read_folder
from voicerag.models import cache_entry
from voicerag.models.cache_entry import DAY_S, keep, prune, read_kept


def age(path, days):
    os.utime(path, (time.time() - days * DAY_S,) * 2)


def names(folder):
    return {path.name for path in folder.iterdir()}


def test_the_longest_unused_entries_make_room(tmp_path, monkeypatch):
    monkeypatch.setattr(cache_entry, "FOLDER_BYTES", 3500)
    for name, days in [("read again", 9), ("stale", 8), ("recent", 2)]:
        keep(tmp_path / name, bytes(1000))
        age(tmp_path / name, days)
    assert read_kept(tmp_path / "read again")
    keep(tmp_path / "new", bytes(1000))
    prune(tmp_path)
    assert names(tmp_path) == {"read again", "recent", "new"}


def test_entries_in_use_do_not_evict_each_other(tmp_path, monkeypatch):
    monkeypatch.setattr(cache_entry, "FOLDER_BYTES", 1)
    for name in "abc":
        keep(tmp_path / name, bytes(1000))
    prune(tmp_path)
    assert names(tmp_path) == set("abc")


def test_a_deleted_documents_text_goes_and_nothing_beside_the_entries_does(tmp_path, monkeypatch):
    monkeypatch.setattr(cache_entry, "FOLDER_BYTES", 1)
    kb, cache = tmp_path / "kb", tmp_path / "cache"
    kb.mkdir()
    (kb / "pool.md").write_text("The pool is heated.")
    (kb / "gym.md").write_text("The gym is closed.")
    read_folder(kb, cache)
    (cache / "journal.sqlite").write_text("turns")
    for path in cache.rglob("*"):
        age(path, 5)
    (kb / "gym.md").unlink()
    read_folder(kb, cache)
    [entry] = (cache / "documents").iterdir()
    assert b"The pool is heated." in entry.read_bytes()
    assert (cache / "journal.sqlite").exists()
