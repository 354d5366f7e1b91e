"""From bytes to something a parser takes."""

from io import BytesIO
from zipfile import ZipFile

from voicerag import decoding
from voicerag.documents.tree import Unreadable

MAX_BYTES = 50_000_000
_MOST_STRAY_NULS = 3
_OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"


def refuse_if_large(size_bytes: int) -> None:
    if size_bytes > MAX_BYTES:
        raise Unreadable(
            f"it is over {MAX_BYTES // 1_000_000} MB (unpacked); split it or remove its pictures"
        )


def decode(data: bytes, *, is_html: bool = False) -> str:
    """The text of a file that should be text."""
    text = decoding.decode(data, is_html=is_html)
    if text.count("\0") > min(_MOST_STRAY_NULS, len(text) // 20):
        raise Unreadable("it is damaged, or is not text; save it again as UTF-8")
    return text.replace("\0", "")


def office_package(data: bytes) -> BytesIO:
    # Office wraps an encrypted file in the container of its old formats.
    if data.startswith(_OLD_OFFICE_SIGNATURE):
        raise Unreadable(
            "it is encrypted, or in an old Office format; save a new copy without a password"
        )
    with ZipFile(BytesIO(data)) as package:
        refuse_if_large(sum(part.file_size for part in package.infolist()))
    return BytesIO(data)
