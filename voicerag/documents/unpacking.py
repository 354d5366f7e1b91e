"""From bytes to something a parser takes."""

from voicerag import decoding
from voicerag.documents.tree import Unreadable

MAX_BYTES = 50_000_000
_MOST_STRAY_NULS = 3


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
