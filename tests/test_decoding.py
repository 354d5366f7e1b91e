import pytest

from voicerag.decoding import decode
from voicerag.documents.readers import read_contents

TEXT = "The café charges £3.\nWe’re open “daily”.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "windows-1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(encoding, line_end):
    assert decode(TEXT.replace("\n", line_end).encode(encoding)) == TEXT


def test_a_byte_of_windows_1252_in_utf_8_is_read():
    assert decode(TEXT.encode() + b"It\x92s shut.") == f"{TEXT}It’s shut."


@pytest.mark.parametrize("suffix", [".txt", ".md", ".html", ".csv"])
@pytest.mark.parametrize("stray", [b"\x92", b"\x81", b"\xff", b"\xc3", b"\0"])
def test_one_stray_byte_garbles_nothing_else(suffix, stray):
    contents = read_contents(TEXT.encode() + b"It" + stray + b"s shut.", suffix)
    assert "The café charges £3." in str(contents.blocks)


@pytest.mark.parametrize(
    ("declared", "saved_as", "text"),
    [
        ("iso-8859-15", "iso-8859-15", "It costs €3."),
        ("windows-1250", "windows-1250", "Ask for Dr Dvořák."),
        ("iso-8859-1", "windows-1252", "We’re open – €3."),
        ("iso-8859-15", "utf-8", "It costs €3."),
        ("iso-8859-15", "utf-16", "It costs €3."),
        ("no-such-thing", "windows-1252", "It costs £3."),
    ],
)
def test_a_page_that_is_not_unicode_is_read_as_it_declares(declared, saved_as, text):
    page = f'<meta charset="{declared}"><p>{text}'.encode(saved_as)
    assert read_contents(page, ".html").blocks[0].text == text
