"""Style sheets saved beside a page, which may be all that strikes an old price out."""

import re
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

from voicerag.decoding import decode

_LINK = re.compile(rb"<link\s[^<>]*>", re.IGNORECASE)
_LOCAL_SHEET = re.compile(
    rb"""\shref\s*=\s*["']?(?!/)([^"':?#<>]+\.css)(?=["'?#\s>])""", re.IGNORECASE
)
_NOT_FOR_SCREENS = re.compile(rb"""media\s*=\s*["']?print|alternate\s""", re.IGNORECASE)
_LARGEST_SHEET_BYTES = 2_000_000


def with_linked_styles(page: bytes, folder: Path) -> bytes:
    """Each link is followed by its sheet's rules for marks.

    Not those that hide: a site's scripts undo too many of them.
    """

    def inlined(link: re.Match[bytes]) -> bytes:
        href = _LOCAL_SHEET.search(link[0])
        if not href or _NOT_FOR_SCREENS.search(link[0]):
            return link[0]
        try:
            path = folder / unquote(href[1])
            if not path.is_file() or path.stat().st_size > _LARGEST_SHEET_BYTES:
                return link[0]
            return link[0] + style_element(path.read_bytes())
        except (OSError, RecursionError):  # A browser shows the page without it too.
            return link[0]

    return _LINK.sub(inlined, page)


@lru_cache(maxsize=16)  # The pages of a site share their sheets.
def style_element(sheet: bytes) -> bytes:
    """In ASCII and on one line, so that the page's encoding and line numbers hold."""
    if not re.search(rb"line-through|vertical-align", sheet, re.IGNORECASE):
        return b""
    from voicerag.documents.html.styles import marking_rules

    rules = " ".join(marking_rules(decode(sheet)).split())
    escaped = re.sub("[^ -~]|<", lambda found: f"\\{ord(found[0]):x} ", rules)
    return f"<style>{escaped}</style>".encode()
