import hashlib
import json
import random
import shutil
from types import SimpleNamespace
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

import pytest

from tests.models.caches import fill, flip_a_bit
from voicerag.errors import VoiceragError
from voicerag.models.bundle import export_bundle, import_bundle
from voicerag.models.inventory import chosen_folders, inventory
from voicerag.models.store import DamagedModel, model_path
from voicerag.settings.models import ModelSettings

SETTINGS = ModelSettings()
VOICE = SETTINGS.voice


@pytest.fixture
def cache(tmp_path, publisher):
    yield tmp_path / "cache"
    assert publisher.requests == []


@pytest.fixture
def bundle(cache, tmp_path):
    """Exported, and the cache then emptied."""
    fill(SETTINGS)
    export_bundle(chosen_folders(SETTINGS), tmp_path / "models.zip")
    cache.rename(tmp_path / "original")
    return tmp_path / "models.zip"


def contents(cache):
    files = (path for path in cache.glob("models/*/**/*") if path.is_file())
    return {p.relative_to(cache): p.read_bytes() for p in files if p.name != "checked-v1"}


def imported(bundle):
    return dict(import_bundle(bundle, SETTINGS))


def voice_folder():
    return next(path for entry, path in chosen_folders(SETTINGS).items() if entry.name == VOICE)


def made_up(path, files, /, *, version=1, compression=ZIP_STORED, copies=1, **fields):
    """A bundle of one voice whose checksums are right, whatever else is wrong with it."""
    listed = {
        name: {"bytes": len(data), "sha256": hashlib.sha256(data).hexdigest()}
        for name, data in files.items()
    }
    model = {"name": VOICE, "role": "voice", "folder": voice_folder().name, "files": listed}
    model |= fields
    with ZipFile(path, "w", compression) as archive:
        archive.writestr(
            "bundle.json", json.dumps({"version": version, "models": [model] * copies})
        )
        for name, data in files.items():
            archive.writestr(f"{model['folder']}/{name}", data)
    return path


def test_an_import_gives_the_same_cache(bundle, cache, tmp_path):
    assert set(imported(bundle).values()) == {"imported"}
    assert contents(cache) == contents(tmp_path / "original") != {}
    assert all(model.ready for model in inventory(SETTINGS) if model.chosen)


def test_an_import_mends_a_damaged_model_and_leaves_sound_ones(bundle):
    imported(bundle)
    flip_a_bit(model_path("voice", SETTINGS))
    assert [name for name, outcome in imported(bundle).items() if outcome != "present"] == [VOICE]
    assert model_path("voice", SETTINGS).read_bytes() == VOICE.encode() * 20


def test_a_damaged_or_cut_bundle_is_refused_or_imports_the_true_bytes(bundle, cache, tmp_path):
    whole, original, chance = bundle.read_bytes(), contents(tmp_path / "original"), random.Random(0)
    refused = 0
    for _ in range(60):
        at = chance.randrange(len(whole))
        changed = whole[:at] + bytes([whole[at] ^ 1 << chance.randrange(8)]) + whole[at + 1 :]
        bundle.write_bytes(chance.choice([changed, changed, whole[:at]]))
        shutil.rmtree(cache, ignore_errors=True)
        try:
            imported(bundle)
        except VoiceragError as error:
            assert str(bundle) in str(error)
            refused += 1
        assert contents(cache).items() <= original.items()
    assert refused > 30


def test_weights_that_were_swapped_and_repacked_are_refused(cache, tmp_path):
    listed = {"model.onnx": {"bytes": 5, "sha256": hashlib.sha256(b"right").hexdigest()}}
    bundle = made_up(tmp_path / "b.zip", {"model.onnx": b"wrong"}, files=listed)
    with pytest.raises(VoiceragError, match=r"checksum is wrong for .*model\.onnx"):
        imported(bundle)
    assert not voice_folder().exists()


@pytest.mark.parametrize(
    "name",
    [
        "../../escaped", "/escaped", "a/../../../escaped", "..\\escaped", "C:escaped", "NUL.txt",
        "manifest.json", "Checked-V1", "MODEL.onnx", "model.onnx/inner", "a//b", "a\n", "",
    ],
)  # fmt: skip
def test_a_file_name_that_is_not_plain_is_refused_before_any_writing(cache, tmp_path, name):
    with pytest.raises(VoiceragError, match="not valid"):
        imported(made_up(tmp_path / "b.zip", {"model.onnx": b"weights", name: b"other"}))
    assert [path.name for path in tmp_path.iterdir()] == ["b.zip"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "newer voicerag"),
        ({"version": "1"}, "not valid"),
        ({"compression": ZIP_DEFLATED}, "compression"),
        ({"copies": 50}, "more than it can hold"),
        ({"copies": 10_000}, "too large"),
        ({"copies": 0}, "not valid"),
        ({"role": "llm"}, "lacks its weights"),
        ({"name": "\x1b[2J"}, "not valid"),
    ],
)
def test_a_bundle_that_we_did_not_write_is_refused(cache, tmp_path, change, cause):
    with pytest.raises(VoiceragError, match=cause):
        imported(made_up(tmp_path / "b.zip", {"model.onnx": bytes(5000)}, **change))
    assert not cache.exists()


@pytest.mark.parametrize(
    "change", [{"folder": "../outside"}, {"folder": f"{VOICE}@older"}, {"name": "../outside"}]
)
def test_a_model_that_the_catalogue_would_put_elsewhere_is_skipped(cache, tmp_path, change):
    outcomes = imported(made_up(tmp_path / "b.zip", {"model.onnx": b"weights"}, **change))
    assert list(outcomes.values()) == ["unknown"]
    assert [path.name for path in tmp_path.iterdir()] == ["b.zip"]


def test_a_link_becomes_a_plain_file_and_what_is_not_listed_is_ignored(cache, tmp_path):
    source = made_up(tmp_path / "source.zip", {"model.onnx": b"../elsewhere"})
    with ZipFile(source) as plain, ZipFile(tmp_path / "b.zip", "w") as archive:
        for name in plain.namelist():
            link = ZipInfo(name)
            link.external_attr = 0o120777 << 16
            archive.writestr(link, plain.read(name))
        archive.writestr("../unlisted", "text")
    imported(tmp_path / "b.zip")
    assert not model_path("voice", SETTINGS).is_symlink()
    assert not list(tmp_path.rglob("unlisted"))


def test_an_import_without_room_says_so(bundle, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=10))
    with pytest.raises(VoiceragError, match="Make room"):
        imported(bundle)


def test_an_export_needs_every_model_sound_and_leaves_nothing_otherwise(cache, tmp_path):
    with pytest.raises(VoiceragError, match="Add --fetch"):
        export_bundle(chosen_folders(SETTINGS), tmp_path / "b.zip")
    flip_a_bit(fill(SETTINGS)[VOICE])
    with pytest.raises(DamagedModel, match=VOICE):
        export_bundle(chosen_folders(SETTINGS), tmp_path / "b.zip")
    assert list(tmp_path.iterdir()) == [cache]


@pytest.mark.parametrize(("name", "cause"), [("notes", "exists already"), ("no/b", "Cannot write")])
def test_an_export_overwrites_nothing_and_names_a_bad_path(cache, tmp_path, name, cause):
    fill(SETTINGS)
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(VoiceragError, match=cause):
        export_bundle(chosen_folders(SETTINGS), tmp_path / name)
    assert (tmp_path / "notes").read_text() == "mine"


def test_a_model_in_an_earlier_releases_form_is_kept(cache, tmp_path):
    folder = "flan-t5-large@0613663d"
    bundle = made_up(
        tmp_path / "b.zip", {"model.bin": b"old"}, name="t5", role="judge", folder=folder
    )
    assert imported(bundle) == {"t5": "earlier"}
    assert (cache / "models" / folder / "model.bin").read_bytes() == b"old"
