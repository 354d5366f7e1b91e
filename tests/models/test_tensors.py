from dataclasses import replace

import numpy as np
import pytest
from safetensors.numpy import load_file, save

from voicerag.errors import VoiceragError
from voicerag.models import transfer
from voicerag.models.catalogue import Entry, listed_entries
from voicerag.models.download import download
from voicerag.models.manifest import checksum

NAMES = ("decoder.a", "encoder.a", "encoder.b", "lm_head.weight", "shared.weight")
TENSORS = {name: np.arange(300, dtype=np.float32) + at for at, name in enumerate(NAMES)}
FILE, TENSOR_BYTES = "model.safetensors", 1200
ENTRY = Entry(
    name="small",
    kind="t5_encoder",
    role="judge",
    repository="some/one",
    files=(FILE,),
    tensors=("shared.weight", "encoder.*"),
)


@pytest.fixture
def get(publisher, tmp_path):
    publisher.files[FILE], publisher.takes_ranges = save(TENSORS), True

    def get(folder="source", **fields):
        download(replace(ENTRY, **fields), tmp_path / folder)
        found = load_file(tmp_path / folder / FILE)
        assert found.keys() == {"encoder.a", "encoder.b", "shared.weight"}
        assert all(np.array_equal(found[name], TENSORS[name]) for name in found)
        return tmp_path / folder / FILE

    return get


def sizes_asked(publisher):
    spans = (h["Range"].removeprefix("bytes=").split("-") for h in publisher.received if h["Range"])
    return [int(last) + 1 - int(first) for first, last in spans]


def test_only_the_tensors_that_are_used_are_asked_for(get, publisher):
    get()
    assert sizes_asked(publisher)[2:] == [2 * TENSOR_BYTES, TENSOR_BYTES]


def test_a_server_that_ignores_ranges_gives_the_same_file_in_one_pass(get, publisher):
    sha256 = checksum(get())
    publisher.takes_ranges, publisher.received = False, []
    get("again", tensors_sha256=sha256)
    assert len(sizes_asked(publisher)) == 3


def test_a_line_that_keeps_dropping(get, publisher):
    publisher.hangs_up = True
    get()


def test_the_next_run_asks_for_the_rest_and_checks_it_all(get, publisher):
    path = get()
    whole, sha256 = path.read_bytes(), checksum(path)
    path.unlink()
    path.with_suffix(".safetensors.ranges").write_bytes(whole[:-1501] + b"?")
    with pytest.raises(VoiceragError, match="arrived damaged"):
        get(tensors_sha256=sha256)
    assert sizes_asked(publisher)[-2:] == [300, TENSOR_BYTES]
    get(tensors_sha256=sha256)


@pytest.mark.parametrize("takes_ranges", [True, False])
@pytest.mark.parametrize("body", [b"<html>Please log in.</html>", save(TENSORS)[:-9]], ids=len)
def test_a_file_that_is_no_whole_checkpoint(get, publisher, takes_ranges, body):
    publisher.files[FILE], publisher.takes_ranges = body, takes_ranges
    with pytest.raises(VoiceragError, match="Cannot download small"):
        get()


@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_server_is_given_the_time_that_it_asks(get, publisher, monkeypatch, status):
    monkeypatch.setattr(transfer.time, "sleep", (pauses := []).append)
    publisher.head_statuses, publisher.statuses = [status], [status]
    publisher.headers["Retry-After"] = "40"
    get()
    assert pauses == [40, 40]


def test_every_model_that_is_fetched_in_part_has_a_checksum():
    assert {len(entry.tensors_sha256) for entry in listed_entries() if entry.tensors} == {64}
