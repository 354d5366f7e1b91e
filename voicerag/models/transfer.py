"""One file over HTTP, carried on from where it stopped. The hub's own client starts again."""

import re
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, TypeVar

from huggingface_hub import constants, get_session

from voicerag.models.manifest import checksum
from voicerag.retry_after import retry_after_s

T = TypeVar("T")

_MIN_TIMEOUT_S = 60
_FRUITLESS_TRIES = 4
_PAUSE_S, _LONGEST_PAUSE_S = 2, 300
_PARTIAL_CONTENT, _BAD_RANGE = 206, 416
_PASSING_STATUSES = (408, 429, 500, 502, 503, 504)


def transfer(url: str, path: Path, headers: Mapping[str, str]) -> None:
    """`path` exists only once it is whole, and matches the checksum that the server gave."""
    part = Path(f"{path}.part")
    part.parent.mkdir(parents=True, exist_ok=True)
    _finish(part, path, patiently(lambda: _append(url, part, headers), lambda: _size(part)))


def transfer_ranges(
    url: str,
    path: Path,
    headers: Mapping[str, str],
    ranges: Sequence[range],
    opening: bytes = b"",
    sha256: str | None = None,
) -> None:
    """As `transfer`, for a file made of `opening` and then these bytes, in rising order."""
    part = Path(f"{path}.ranges")
    part.parent.mkdir(parents=True, exist_ok=True)
    if _size(part) <= len(opening):
        part.write_bytes(opening)

    def held() -> int:
        return _size(part) - len(opening)

    def append_all() -> None:
        while wanted := _after(ranges, before := held()):
            _append_ranges(url, part, headers, wanted)
            if held() == before:
                raise ConnectionError("the server's file is shorter than it says")

    patiently(append_all, held)
    _finish(part, path, sha256)


def patiently(attempt: Callable[[], T], held: Callable[[], int] = int) -> T:
    """Tries again while the server is busy, or the line drops with more bytes `held` each time."""
    furthest, fruitless = held(), 0
    while True:
        try:
            return attempt()
        except Exception as error:  # The client's errors differ between its major versions.
            fruitless = 0 if held() > furthest else fruitless + 1
            furthest = max(furthest, held())
            if fruitless == _FRUITLESS_TRIES or not _may_pass(error, has_begun=furthest > 0):
                raise
            asked_s = retry_after_s(getattr(getattr(error, "response", None), "headers", {}))
            time.sleep(max(_PAUSE_S * fruitless, min(asked_s, _LONGEST_PAUSE_S)))


def _finish(part: Path, path: Path, sha256: str | None) -> None:
    if sha256 and checksum(part) != sha256:
        part.unlink()
        raise ConnectionError(f"{path.name} arrived damaged, and has been removed")
    part.replace(path)


def _get(url: str, headers: Mapping[str, str], byte_range: str) -> AbstractContextManager[Any]:
    asked = {**headers, "Accept-Encoding": "identity"}
    asked |= {"Range": f"bytes={byte_range}"} if byte_range else {}
    timeout_s = max(_MIN_TIMEOUT_S, constants.HF_HUB_DOWNLOAD_TIMEOUT)
    return get_session().stream("GET", url, headers=asked, timeout=timeout_s)


def _append(url: str, part: Path, headers: Mapping[str, str]) -> str | None:
    """Gives the file's SHA-256, which the hub sends for its large files."""
    held = _size(part)
    with _get(url, headers, f"{held}-" if held else "") as response:
        if held and response.status_code == _BAD_RANGE:
            part.unlink()
            return _append(url, part, headers)
        response.raise_for_status()
        with part.open("ab" if response.status_code == _PARTIAL_CONTENT else "wb") as file:
            file.writelines(response.iter_bytes())
        return _published_checksum(response)


def _append_ranges(url: str, part: Path, headers: Mapping[str, str], wanted: list[range]) -> None:
    """Asks for the first. A server that sends the whole file instead gives them all in passing."""
    with _get(url, headers, f"{wanted[0].start}-{wanted[0].stop - 1}") as response:
        response.raise_for_status()
        at = wanted[0].start if response.status_code == _PARTIAL_CONTENT else 0
        with part.open("ab") as file:
            for chunk in response.iter_bytes():
                file.writelines(chunk[max(0, r.start - at) : max(0, r.stop - at)] for r in wanted)
                if (at := at + len(chunk)) >= wanted[-1].stop:
                    return


def _after(ranges: Sequence[range], held: int) -> list[range]:
    left = []
    for each in ranges:
        left.append(each[held:])
        held = max(0, held - len(each))
    return [each for each in left if each]


def _published_checksum(response: Any) -> str | None:
    for each in (*response.history, response):
        if match := re.fullmatch('"?([0-9a-f]{64})"?', each.headers.get("X-Linked-Etag", "")):
            return match[1]
    return None


def _may_pass(error: Exception, *, has_begun: bool) -> bool:
    if status := getattr(getattr(error, "response", None), "status_code", None):
        return status in _PASSING_STATUSES
    return has_begun and not isinstance(error, OSError)


def _size(part: Path) -> int:
    return part.stat().st_size if part.exists() else 0
