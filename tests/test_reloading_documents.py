from queue import Queue
from types import SimpleNamespace

import pytest

from tests.fakes import FakeEmbedder
from tests.reloading import Reloading
from voicerag.reloader import Reloader

PRICES = "A season pass costs $450 for adults. Children swim free.\n\nTowels cost $2."


@pytest.fixture
def kb(tmp_path):
    folder = tmp_path / "kb"
    folder.mkdir()
    (folder / "prices.md").write_text(PRICES)
    (folder / "rules.md").write_text("No diving.")
    return folder


@pytest.fixture
def live(kb):
    return Reloading(kb)


@pytest.fixture
def share(kb):
    """A subfolder that holds most of the documents."""
    (kb / "share").mkdir()
    for name in "abcd":
        (kb / "share" / f"{name}.md").write_text(f"Room {name} is open.")
    return kb / "share"


def test_a_conversation_follows_the_documents_until_the_last_is_deleted(kb, live):
    dialog, question = live.engine.dialog(), "When does the pool open?"
    for hour in ("9 a.m.", "10 a.m."):
        (kb / "hours.md").write_text(f"# Hours\n\nThe pool opens at {hour}\n")
        assert live.reloader.reload(settle_s=0) == []
        assert hour in dialog.ask(question).reply
    for path in kb.iterdir():
        path.unlink()
    live.look()
    assert (dialog.ask(question).outcome, live.texts) == ("refused", {})


def test_adding_editing_and_deleting_are_one_swap(kb, live):
    (kb / "sauna.txt").write_text("It is hot.")
    (kb / "rules.md").write_text("No running.")
    (kb / "prices.md").unlink()
    live.look(4)
    assert (live.texts, len(live.served)) == ({"sauna": "It is hot.", "rules": "No running."}, 1)


def test_only_changed_files_are_read_again(kb, live):
    before = live.engine.snapshot.folder
    (kb / "rules.md").write_text("No running.")
    live.look()
    assert live.served[0].folder.documents[0].blocks is before.documents[0].blocks


def test_a_file_still_being_saved_waits_and_holds_up_no_other(kb, live):
    (kb / "sauna.txt").write_text("It is hot.")
    (kb / "rules.md").unlink()
    live.look(1)
    (kb / "rules.md").write_text("No ru")
    live.look(1)
    assert live.texts["rules"] == "No diving." and "sauna" in live.texts


@pytest.mark.parametrize("broken", ["", "\0\0\0", PRICES[:23]])
def test_the_last_good_version_stays_until_mended(kb, live, caplog, broken):
    good = live.engine.index
    (kb / "prices.md").write_text(broken)
    live.look(4)
    assert live.engine.index is good
    assert caplog.text.count("last good version") == 1
    (kb / "prices.md").write_text("All is free.")
    live.look()
    assert (live.texts["prices"], live.engine.snapshot.folder.skipped) == ("All is free.", ())


@pytest.mark.parametrize("kept", [36, 56])
def test_deleting_the_last_sentences_is_an_edit(kb, live, kept):
    (kb / "prices.md").write_text(PRICES[:kept])
    live.look()
    assert live.texts["prices"] == PRICES[:kept]


def test_a_folder_that_vanishes_stays_in_service(kb, live, caplog):
    kb.rename(kb.with_name("away"))
    live.look(3)
    assert (live.served, len(caplog.records)) == ([], 1)


def test_a_failed_reload_is_explained_and_tried_again(kb):
    class Failing(FakeEmbedder):
        is_failing = False

        def embed(self, texts):
            if self.is_failing:
                raise OSError("disk full")
            return super().embed(texts)

    live = Reloading(kb, embedder=(embedder := Failing()))
    (kb / "rules.md").write_text("No running.")
    embedder.is_failing = True
    [problem] = live.reloader.reload(settle_s=0)
    assert "disk full" in problem and live.texts["rules"] == "No diving."
    embedder.is_failing = False
    live.look(20)
    assert (live.texts["rules"], live.reloader.reload(settle_s=0)) == ("No running.", [])


def test_its_thread_follows_a_link_that_is_replaced(kb, monkeypatch):
    monkeypatch.setattr("voicerag.reloader.MOST_S_BETWEEN_LOOKS", 0.01)
    (link := kb.with_name("current")).symlink_to(kb)
    (new := kb.with_name("new")).mkdir()
    (new / "sauna.txt").write_text("It is hot.")
    (next_link := kb.with_name("next")).symlink_to(new)
    swaps, engine = Queue(), Reloading(link).engine
    reloader = Reloader(
        link, engine.settings_path, lambda: engine.snapshot, lambda *a: swaps.put(a)
    )
    with reloader.watching():
        next_link.replace(link)
        _, folder = swaps.get(timeout=30)
    assert set(folder.paths) == {"sauna"}


def test_looks_that_events_bring_together_do_not_settle_a_change(kb, live, monkeypatch):
    pauses = []
    monkeypatch.setattr("voicerag.reloader.time", SimpleNamespace(monotonic=lambda: 100))

    def still_saving(event, pause_s):
        pauses.append(pause_s)
        (kb / "rules.md").write_text("No running" + "." * len(pauses))

    monkeypatch.setattr("threading.Event.wait", still_saving)
    live.reloader.reload()
    live.reloader.reload()
    assert (pauses, live.texts["rules"]) == ([0, 1, 1, 1], "No diving.")


def test_patterns_may_change_however_much_they_leave_out(kb, share, live, caplog):
    (kb / "voicerag.toml").write_text('[documents]\nexclude = ["share/"]\n')
    live.look()
    assert (set(live.texts), len(live.served)) == ({"prices", "rules"}, 1)
    (kb / "voicerag.toml").write_text('[documents]\nexclude = ["rules"]\n')
    live.look()
    assert set(live.texts) == {"prices", "share/a", "share/b", "share/c", "share/d"}
    assert "last good" not in caplog.text


def test_deleted_documents_go_however_many_they_are(kb, share, live):
    share.rename(kb.with_name("away"))
    live.look()
    assert set(live.texts) == {"prices", "rules"}


def test_a_pattern_is_taken_while_the_folder_is_away(kb, share):
    live = Reloading(kb, config=(config := kb.with_name("own.toml")))
    away = kb.rename(kb.with_name("away"))
    live.look()
    config.write_text('[documents]\nexclude = ["share"]\n')
    live.look()
    assert set(live.texts) == {"prices", "rules"}
    (away / "rules.md").unlink()
    away.rename(kb)
    live.look()
    assert set(live.texts) == {"prices"}


def test_renaming_most_documents_is_no_loss(kb, share, live, caplog):
    share.rename(kb / "rooms")
    live.look()
    assert ("rooms/a" in live.texts, len(live.texts), len(live.served)) == (True, 6, 1)
    assert not caplog.records


def test_a_change_of_country_reads_the_dates_again(kb):
    (kb / "rules.md").write_text("We close on 04/03/2027.")
    live = Reloading(kb)
    (kb / "voicerag.toml").write_text('country = "GB"\n')
    live.look()
    assert live.texts["rules"] == "We close on 4 March 2027."
