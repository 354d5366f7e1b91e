from queue import Queue

import pytest

from voicerag.documents.folder import read_folder
from voicerag.documents.watcher import Watcher

PRICES = "A season pass costs $450 for adults. Children swim free.\n\nTowels cost $2."


@pytest.fixture
def kb(tmp_path):
    folder = tmp_path / "kb"
    folder.mkdir()
    (folder / "prices.md").write_text(PRICES)
    (folder / "rules.md").write_text("No diving.")
    return folder


@pytest.fixture
def served():
    return []


@pytest.fixture
def watcher(kb, served):
    return Watcher(kb, read_folder(kb), served.append)


def settle(watcher, looks=2):
    for _ in range(looks):
        watcher.look()


def texts(folder):
    return {document.id: document.blocks[0].text for document in folder.documents}


def test_adding_editing_and_deleting(kb, watcher, served):
    (kb / "sauna.txt").write_text("It is hot.")
    (kb / "rules.md").write_text("No running.")
    (kb / "prices.md").unlink()
    settle(watcher, looks=4)
    assert list(map(texts, served)) == [{"sauna": "It is hot.", "rules": "No running."}]


def test_only_changed_files_are_read_again(kb, served):
    folder = read_folder(kb)
    watcher = Watcher(kb, folder, served.append)
    (kb / "rules.md").write_text("No running.")
    settle(watcher)
    assert served[0].documents[0].blocks is folder.documents[0].blocks


def test_a_file_still_being_saved_waits_and_holds_up_no_other(kb, watcher, served):
    (kb / "sauna.txt").write_text("It is hot.")
    (kb / "rules.md").unlink()
    watcher.look()
    (kb / "rules.md").write_text("No ru")
    watcher.look()
    assert texts(served[0])["rules"] == "No diving."
    assert "sauna" in texts(served[0])


@pytest.mark.parametrize("broken", ["", "\0\0\0", PRICES[:23]])
def test_the_last_good_version_stays_until_mended(kb, watcher, served, caplog, broken):
    (kb / "prices.md").write_text(broken)
    settle(watcher, looks=4)
    assert served == []
    assert caplog.text.count("last good version") == 1
    (kb / "prices.md").write_text("All is free.")
    settle(watcher)
    assert (texts(served[0])["prices"], served[0].skipped) == ("All is free.", ())


@pytest.mark.parametrize("kept", [36, 56])
def test_deleting_the_last_sentences_is_an_edit(kb, watcher, served, kept):
    (kb / "prices.md").write_text(PRICES[:kept])
    settle(watcher)
    assert texts(served[0])["prices"] == PRICES[:kept]


def test_a_folder_that_vanishes_stays_in_service(kb, watcher, served, caplog):
    kb.rename(kb.with_name("away"))
    settle(watcher, looks=3)
    assert (served, len(caplog.records)) == ([], 1)


def test_a_failed_reload_is_tried_again(kb, served):
    def fail_once(folder):
        served.append(folder)
        if len(served) == 1:
            raise OSError("disk full")

    watcher = Watcher(kb, read_folder(kb), fail_once)
    (kb / "rules.md").write_text("No running.")
    settle(watcher, looks=70)
    assert len(served) == 2


def test_its_thread_delivers_changes(kb):
    changes = Queue()
    with Watcher(kb, read_folder(kb), changes.put, interval_s=0.01):
        (kb / "sauna.txt").write_text("It is hot.")
        assert "sauna" in texts(changes.get(timeout=30))


@pytest.fixture
def share(kb):
    """A subfolder that holds most of the documents."""
    (kb / "share").mkdir()
    for name in "abcd":
        (kb / "share" / f"{name}.md").write_text(f"Room {name} is open.")
    return kb / "share"


def test_patterns_may_change_however_much_they_leave_out(kb, share, served, caplog):
    patterns = []
    watcher = Watcher(kb, read_folder(kb), served.append, exclude=lambda: patterns)
    patterns.append("share/")
    settle(watcher)
    patterns[:] = ["rules"]
    settle(watcher)
    assert set(texts(served[0])) == {"prices", "rules"}
    assert set(texts(served[-1])) == {"prices", "share/a", "share/b", "share/c", "share/d"}
    assert not caplog.records


def test_deleted_documents_go_however_many_they_are(kb, share, served):
    watcher = Watcher(kb, read_folder(kb), served.append)
    share.rename(kb.with_name("away"))
    settle(watcher)
    for path in kb.iterdir():
        path.unlink()
    settle(watcher)
    assert [set(texts(folder)) for folder in served] == [{"prices", "rules"}, set()]


def test_a_pattern_is_taken_while_the_folder_is_away(kb, share, served):
    patterns = []
    watcher = Watcher(kb, read_folder(kb), served.append, exclude=lambda: patterns)
    away = kb.rename(kb.with_name("away"))
    settle(watcher)
    patterns.append("share")
    settle(watcher)
    (away / "rules.md").unlink()
    away.rename(kb)
    settle(watcher)
    assert [set(texts(folder)) for folder in served] == [{"prices", "rules"}, {"prices"}]


def test_renaming_most_documents_is_no_loss(kb, share, served, caplog):
    watcher = Watcher(kb, read_folder(kb), served.append)
    share.rename(kb / "rooms")
    settle(watcher)
    assert ("rooms/a" in texts(served[0]), len(served[0].documents)) == (True, 6)
    assert not caplog.records


def test_a_change_of_country_reads_the_dates_again(kb, served):
    (kb / "rules.md").write_text("We close on 04/03/2027.")
    settle(Watcher(kb, read_folder(kb), served.append, country=lambda: "GB"))
    assert texts(served[0])["rules"] == "We close on 4 March 2027."
