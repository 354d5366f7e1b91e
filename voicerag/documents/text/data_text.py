"""What reading YAML and reading JSON have in common."""

import re
from collections.abc import Iterable

from voicerag.documents.lines import plain
from voicerag.documents.text.data_fields import Record, Value
from voicerag.documents.tree import Omission, Unreadable
from voicerag.documents.unpacking import decode

MAX_CHARACTERS = 1_000_000


def data_text(data: bytes) -> str:
    if len(text := decode(data)) > MAX_CHARACTERS:
        raise Unreadable("it is a data file of over 1 MB; keep only what callers ask about")
    # Pasted text brings the fence of a chat, and no-break spaces, which indent nothing.
    return re.sub(r"(?m)^```\w*$", "", text).replace("\xa0", " ")


def record_of(pairs: Iterable[tuple[str, Value]], omissions: list[Omission]) -> Record:
    """The last value of a key counts, as it does for the site."""
    record: Record = {}
    for key, value in pairs:
        if record.get(key, value) != value:
            omissions.append(Omission(f'"{plain(key)[:40]}" is given twice, and the last was read'))
        record[key] = value
    return record
