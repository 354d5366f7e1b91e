"""What kind of file an address gives, and its bytes as they are saved."""

import posixpath
import re
from email.message import Message

import webencodings
from httpx import URL, Response

from voicerag.documents.listing import ASSET_BY_SUFFIX
from voicerag.documents.readers import READERS

_OFFICE = "application/vnd.openxmlformats-officedocument"
_SUFFIX_BY_TYPE = {
    "application/pdf": ".pdf",
    "application/rtf": ".rtf",
    "application/vnd.oasis.opendocument.spreadsheet": ".ods",
    "application/vnd.oasis.opendocument.text": ".odt",
    f"{_OFFICE}.presentationml.presentation": ".pptx",
    f"{_OFFICE}.spreadsheetml.sheet": ".xlsx",
    f"{_OFFICE}.wordprocessingml.document": ".docx",
    "text/csv": ".csv",
    "text/markdown": ".md",
    "text/plain": ".txt",
}
_TEXT_SUFFIXES = (".html", ".txt", ".md", ".markdown", ".csv", ".tsv", ".json", ".yaml", ".yml")


def suffix_of(name: str) -> str:
    return posixpath.splitext(name)[1].lower()


def is_document(url: URL) -> bool:
    """By its address alone, a file that is read and is neither a page nor a picture."""
    return _is_saved(suffix := suffix_of(url.path)) and suffix not in (".html", ".htm")


def saved_suffix(response: Response) -> str | None:
    """None for a kind of file that is not saved."""
    kind = response.headers.get("content-type", "").partition(";")[0].strip().lower()
    if kind in ("text/html", "application/xhtml+xml"):
        return ".html"
    named = suffix_of(offered_name(response) or response.url.path)
    if _is_saved(named):
        return ".html" if named == ".htm" else named
    suffix = _SUFFIX_BY_TYPE.get(kind, "") if kind else ".html"
    # Servers call any file that they do not know plain text.
    return suffix if _is_saved(suffix) and not (named and suffix == ".txt") else None


def offered_name(response: Response) -> str:
    """The file name that a browser would download it under, if the server gives one."""
    headers = Message()
    headers["content-disposition"] = response.headers.get("content-disposition", "")
    return headers.get_filename("")


def as_saved(body: bytes, suffix: str, charset: str | None) -> bytes:
    """A file has no HTTP header, so its text is saved as UTF-8 with a mark that says so."""
    encoding = webencodings.lookup(charset or "")
    if encoding is None or suffix not in _TEXT_SUFFIXES:
        return body
    text: str = webencodings.decode(body, encoding)[0]
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def with_in_head(page: bytes, markup: bytes) -> bytes:
    if b"\0" in page[:4]:  # UTF-16, which ASCII would garble.
        return page
    end = re.search(rb"(?i)</head>|<body\b", page)
    at = end.start() if end else len(page)
    return page[:at] + markup + page[at:]


def _is_saved(suffix: str) -> bool:
    return suffix in READERS and suffix not in ASSET_BY_SUFFIX
