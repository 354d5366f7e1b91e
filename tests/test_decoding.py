import pytest

from voicerag.decoding import Decoded, decode
from voicerag.documents.readers import read_contents

TEXT = "The café charges £3.\nWe’re open “daily”.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "windows-1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(encoding, line_end):
    assert decode(TEXT.replace("\n", line_end).encode(encoding)) == Decoded(TEXT)


def test_a_byte_of_windows_1252_in_utf_8_is_read_and_named():
    assert decode(TEXT.encode() + b"It\x92s shut.") == Decoded(f"{TEXT}It’s shut.", (3,))


@pytest.mark.parametrize("suffix", [".txt", ".md", ".html", ".csv"])
@pytest.mark.parametrize("stray", [b"\x92", b"\x81", b"\xff", b"\xc3", b"\0"])
def test_one_stray_byte_garbles_nothing_else_and_its_line_is_named(suffix, stray):
    contents = read_contents(TEXT.encode() + b"It" + stray + b"s shut.", suffix)
    assert "The café charges £3." in str(contents.blocks)
    assert [warning[:23] for warning in contents.omissions] == ["line 3 has a stray byte"]
