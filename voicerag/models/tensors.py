"""Downloading some of a safetensors file's tensors, as a smaller file of the same format."""

import json
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from voicerag.models.transfer import transfer_ranges

_LENGTH_BYTES = 8
_LARGEST_HEADER_BYTES = 100_000_000


def transfer_tensors(
    url: str, path: Path, headers: Mapping[str, str], patterns: Sequence[str], sha256: str
) -> None:
    """The hub's checksum is of the whole file, so `sha256` is that of the file made here."""
    length = int.from_bytes(_read(url, headers, range(_LENGTH_BYTES)), "little")
    if length > _LARGEST_HEADER_BYTES:
        raise ConnectionError(f"what arrived for {path.name} is not a safetensors file")
    data_start = _LENGTH_BYTES + length
    listed = json.loads(_read(url, headers, range(_LENGTH_BYTES, data_start)))
    names = [name for name in listed if any(fnmatchcase(name, each) for each in patterns)]
    kept: dict[str, Any] = {}
    ranges: list[range] = []
    size = 0
    for name in sorted(names, key=lambda name: listed[name]["data_offsets"]):
        start, stop = (data_start + offset for offset in listed[name]["data_offsets"])
        kept[name] = listed[name] | {"data_offsets": [size, size := size + stop - start]}
        if ranges and ranges[-1].stop == start:
            start = ranges.pop().start
        ranges.append(range(start, stop))
    header = json.dumps(kept, sort_keys=True).encode()
    header += b" " * (-len(header) % _LENGTH_BYTES)
    opening = len(header).to_bytes(_LENGTH_BYTES, "little") + header
    transfer_ranges(url, path, headers, ranges, opening, sha256)


def _read(url: str, headers: Mapping[str, str], wanted: range) -> bytes:
    with TemporaryDirectory(prefix="voicerag-") as folder:
        transfer_ranges(url, path := Path(folder, "header"), headers, [wanted])
        return path.read_bytes()
