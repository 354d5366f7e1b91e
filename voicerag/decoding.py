"""The text of a file that a person saved. Every such file is decoded here."""

import codecs
import re

_WESTERN = re.compile(r"utf.*|iso.?8859.1|latin.?1|(?:us-)?ascii|windows-1252")


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("windows-1252", "replace"), error.end


codecs.register_error("windows-1252", _as_windows_1252)


def decode(data: bytes, *, is_html: bool = False) -> str:
    """By the byte-order mark, else as UTF-8, with any other byte as Windows-1252.

    A page that is not UTF-8 is in the encoding that it declares. Lines end in LF.
    """
    from bs4.dammit import EncodingDetector, UnicodeDammit

    data, marked = EncodingDetector.strip_byte_order_mark(data)
    declared = EncodingDetector.find_declared_encoding(data, True) if is_html else None
    # Browsers take Latin-1 and ASCII for Windows-1252, as is done here for any file.
    if declared and not marked and not _WESTERN.fullmatch(declared):
        text = UnicodeDammit(data, ["utf-8", declared, "windows-1252"]).unicode_markup or ""
    else:
        text = data.decode(marked or "utf-8", "windows-1252")
    return text.replace("\r\n", "\n").replace("\r", "\n")
