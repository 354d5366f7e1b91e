from pathlib import Path

import pytest
from PIL import Image

from voicerag.documents import parse_cache
from voicerag.documents.document import Paragraph
from voicerag.documents.folder import read_folder
from voicerag.documents.listing import FIX_BY_SUFFIX
from voicerag.documents.readers import READERS
from voicerag.errors import VoiceragError


def fill(folder, *names, text="It is warm."):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def test_ids_lose_their_extension_unless_two_would_collide(tmp_path):
    fill(tmp_path, "a.md", "a.txt", "pool/a.MD", "v1.2.txt", "a.md.txt")
    ids = {document.id for document in read_folder(tmp_path).documents}
    assert ids == {"a.md", "a.txt", "pool/a", "v1.2", "a.md.txt"}


def test_what_is_no_document_is_passed_over_in_silence(tmp_path):
    fill(tmp_path, "a.html", "a_files/frame.html", "~$a.docx", ".~lock.a.csv#", ".git/x.md")
    fill(tmp_path, "._a.html", "voicerag.toml", "cases.jsonl", "package.json", "node_modules/a.md")
    Image.new("RGB", (32, 32)).save(tmp_path / "logo.png")
    (tmp_path / "loop").symlink_to(tmp_path)
    folder = read_folder(tmp_path)
    assert ([document.id for document in folder.documents], folder.skipped) == (["a"], ())


def test_bad_files_are_named_and_the_rest_load(tmp_path):
    fill(tmp_path, "good.md", "old.doc", "broken.docx")
    fill(tmp_path, "blank.txt", text=" \n")
    (tmp_path / "gone.md").symlink_to(tmp_path / "nowhere")
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(50_000_001)
    folder = read_folder(tmp_path)
    reasons = {skipped.path.stem: skipped.reason for skipped in folder.skipped}
    expected = {"old": ".docx", "broken": "damaged", "blank": "no text", "huge": "50 MB"}
    expected["gone"] = "cannot be opened"
    assert [document.id for document in folder.documents] == ["good"]
    assert all(phrase in reasons[name] for name, phrase in expected.items())


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("missing", "does not exist"),
        ("empty", "holds no documents"),
        ("old/a.doc", "is a file"),
        ("old", r"(?s)no readable documents.*a\.doc"),
    ],
)
def test_a_folder_that_gives_nothing(tmp_path, name, message):
    fill(tmp_path, "empty/voicerag.toml", "old/a.doc")
    with pytest.raises(VoiceragError, match=message):
        read_folder(tmp_path / name)


def test_the_cache_spares_parsing_but_never_outlives_the_file(tmp_path, monkeypatch):
    kb, cache = tmp_path / "kb", tmp_path / "cache"
    fill(kb, "a.md", text="# A\n\nText.\n\n1. one\n\n|a|b|\n|-|-|\n|c|d|")
    cold = read_folder(kb, cache).documents
    with monkeypatch.context() as patch:
        patch.delattr(parse_cache, "read_contents")
        assert read_folder(kb, cache).documents == cold
    next((cache / "documents").iterdir()).write_text("{")
    assert read_folder(kb, cache).documents == cold
    fill(kb, "a.md", text="New.")
    assert read_folder(kb, cache).documents[0].blocks == (Paragraph("New."),)


def test_warnings_spell_out_control_characters(tmp_path):
    fill(tmp_path, "café\x1b[2J\n.doc")
    with pytest.raises(VoiceragError, match=r"café\\x1b\[2J\\n\.doc"):
        read_folder(tmp_path)


def test_dates_are_read_in_the_countrys_order_and_a_mixture_is_named(tmp_path):
    fill(tmp_path, "a.md", text="We close on 04/03/2027.")
    fill(tmp_path, "b.md", text="We close on 04/03/2027, 25/12/2027 and 12/26/2027.")
    folder = read_folder(tmp_path, country="GB")
    assert folder.documents[0].blocks == (Paragraph("We close on 4 March 2027."),)
    assert ["b.md: its dates put both" in line for line in folder.warnings()] == [True]


def test_no_kind_that_is_read_is_also_refused_and_each_is_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs" / "documents.md").read_text()
    assert not READERS.keys() & FIX_BY_SUFFIX.keys()
    assert [suffix for suffix in READERS if f"`{suffix}`" not in manual] == []


def test_pictures_that_are_skipped_share_one_warning(tmp_path):
    fill(tmp_path, "a.md", "a.doc", "b.doc", *(f"{number}.heic" for number in range(9)))
    warnings = read_folder(tmp_path).warnings()
    assert (len(warnings), "and 4 more: .heic" in warnings[0]) == (3, True)


def test_the_cache_remembers_what_gave_no_text(tmp_path, monkeypatch):
    kb, cache = tmp_path / "kb", tmp_path / "cache"
    fill(kb, "a.md")
    fill(kb, "blank.txt", text=" ")
    fill(kb, "tool.json", text='{"dependencies": {"left-pad": "1.0"}}')
    cold = read_folder(kb, cache)
    monkeypatch.delattr(parse_cache, "read_contents")
    assert read_folder(kb, cache).readings == cold.readings
    assert [skip.path.name for skip in cold.skipped] == ["blank.txt"]
