import os
from pathlib import Path
from types import SimpleNamespace

import fsspec
import pytest

from voicerag.archive.listing import Source, list_recordings
from voicerag.archive.progress import Progress
from voicerag.audio.files import BadRecording
from voicerag.errors import VoiceragError


def names(*given):
    return [source.name for source in list_recordings(list(map(str, given))).sources]


def test_folders_give_their_recordings_once_and_in_order(tmp_path):
    for name in (
        "b.WAV",
        "a[1].mp3",
        "day/c.m4a",
        "day-2/d.GSM",
        "notes.txt",
        "._a.mp3",
        ".x/e.au",
    ):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "day" / "up").symlink_to(tmp_path)
    found = names(tmp_path, tmp_path / "day/../a[1].mp3")
    assert found == [str(tmp_path / n) for n in ("a[1].mp3", "b.WAV", "day/c.m4a", "day-2/d.GSM")]


@pytest.mark.parametrize("prefix", ["", "file://"])
def test_nothing_to_play_is_an_error(tmp_path, prefix):
    with pytest.raises(VoiceragError, match="holds no recordings"):
        names(f"{prefix}{tmp_path}")
    with pytest.raises(VoiceragError, match="does not exist"):
        names(f"{prefix}{tmp_path}/gone")


def test_a_store_without_a_driver_is_named_without_its_password():
    with pytest.raises(VoiceragError, match="nowhere://host/calls cannot be opened") as raised:
        names("nowhere://ann:secret@host/calls")
    assert "secret" not in str(raised.value)


def test_a_file_on_a_store_is_read_and_its_stamp_follows_it(tmp_path):
    store, url = fsspec.filesystem("memory"), f"memory://{tmp_path.name}/a.wav"
    stamps = []
    for content in (b"one", b"other"):
        store.pipe(url, content)
        [source] = list_recordings([url]).sources
        assert (source.name, list(source.chunks())) == (url, [content])
        stamps.append(source.stamp)
    assert stamps[0] != stamps[1] == list_recordings([url]).sources[0].stamp
    store.rm(url)
    with pytest.raises(BadRecording, match="cannot be read"):
        list(source.chunks())


def test_addresses_that_differ_only_in_their_query_are_two_recordings(monkeypatch):
    store = SimpleNamespace(info=lambda path: {"type": "file", "size": 1})
    monkeypatch.setattr("fsspec.core.url_to_fs", lambda url: (store, url))
    url = "https://garage.test/call.wav"
    assert names(f"{url}?secret=1", f"{url}?secret=2") == [url, url]


def test_a_web_servers_folder_is_not_taken_for_a_recording(monkeypatch):
    store = SimpleNamespace(info=lambda path: {"type": "file", "size": 1, "mimetype": "text/html"})
    monkeypatch.setattr("fsspec.core.url_to_fs", lambda url: (store, url))
    with pytest.raises(VoiceragError, match=r"calls/ is a web page.*each recording"):
        names("https://garage.test/calls/?secret=1")
    assert names("https://garage.test/calls/a.wav") == ["https://garage.test/calls/a.wav"]


def test_a_pipe_does_not_hold_up_the_run(tmp_path):
    os.mkfifo(tmp_path / "a.wav")
    with pytest.raises(BadRecording, match="is not a file"):
        list(list_recordings([str(tmp_path)]).sources[0].chunks())


def test_a_folder_that_cannot_be_opened_is_named(tmp_path, monkeypatch):
    (tmp_path / "locked").mkdir()
    (tmp_path / "a.wav").touch()
    scandir = os.scandir

    def refusing(path):
        if Path(path).name == "locked":
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    [message] = list_recordings([str(tmp_path)]).unlisted
    assert "locked cannot be read: Permission denied" in message


def test_time_left_counts_neither_loading_nor_what_was_done_before():
    short, long = (Source(name, name, size, "", name) for name, size in (("a", 100), ("b", 400)))
    now_s = 50
    progress = Progress([short, long], total=7, clock=lambda: now_s)
    assert (progress.done, progress.left_s) == (5, None)
    progress.reached(short, 0.5)
    now_s = 70
    progress.finished(short)
    progress.reached(long, 0.25)
    assert (progress.done, progress.left_s) == (6, 30)
