"""Which knowledge folder a stored row belongs to. In doubt it belongs to none, and waits."""

import ast
import hashlib
import json
import os
import sqlite3
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from voicerag.errors import VoiceragError
from voicerag.settings import Settings
from voicerag.settings.requests import RequestSettings
from voicerag.storage.folder_identity import folder_id

OWNER_COLUMNS = "folder, folder_id, recipient, link"
OWNED_BY = "(folder, folder_id, recipient) IS (?, ?, ?)"


@dataclass(frozen=True)
class Owner:
    """A folder as it was last seen. Version 1 of the request store kept only the path.

    A process keeps the owner that it started with: what later lies at the path may be another's.
    """

    path: Path
    folder_id: str | None
    recipient: str | None
    link: Path | None = field(default=None, compare=False)
    """The path by which it was named, if that led through a symbolic link."""
    by_name: str | None = field(default=None, compare=False)
    """Its recipient before it had a destination. None if it has no name, or was read from a row."""

    @classmethod
    def of(cls, kb: Path, settings: Settings) -> Self:
        path, given = kb.resolve(), Path(os.path.abspath(kb))  # noqa: PTH100  It keeps the links.
        return cls(
            path,
            folder_id(path),
            _recipient(settings.name, settings.requests),
            link=given if given != path else None,
            by_name=_recipient(settings.name, RequestSettings()) if settings.name else None,
        )

    @classmethod
    def from_row(
        cls, path: str, found: str | None, recipient: str | None, link: str | None
    ) -> Self:
        linked = Path(ast.literal_eval(link)) if link else None
        return cls(Path(ast.literal_eval(path)), found, recipient, linked)

    @property
    def key(self) -> tuple[str | None, ...]:
        """The values for `OWNED_BY`. As a literal, a path that is not Unicode can be stored too."""
        return ascii(str(self.path)), self.folder_id, self.recipient

    @property
    def row(self) -> tuple[str | None, ...]:
        """The values for `OWNER_COLUMNS`."""
        return *self.key, ascii(str(self.link)) if self.link else None

    @property
    def is_in_place(self) -> bool:
        found = folder_id(self.path)
        return found is not None and self.folder_id in (None, found)

    def continues(self, earlier: "Owner") -> bool:
        """Whether this is the earlier folder: as it was, moved, or replaced by a new edition."""
        if self.path == earlier.path and earlier.folder_id in (None, self.folder_id):
            return True
        if self._took_the_place_of(earlier) and self._has_the_recipient_of(earlier):
            return True
        # A snapshot of a disk copies the id too, but leaves the original where it was.
        return self.folder_id is not None and (
            self.folder_id == earlier.folder_id and not earlier.is_in_place
        )

    def may_adopt(self, other: "Owner") -> bool:
        """Whether the other may have been left behind for this one. Only the operator knows."""
        is_anonymous = other.recipient == _recipient("", RequestSettings())
        return other != self and (
            not other.is_in_place
            or self._took_the_place_of(other)
            or (self._has_the_recipient_of(other) and not is_anonymous)
        )

    def _took_the_place_of(self, earlier: "Owner") -> bool:
        if self.path == earlier.path:
            return True
        return earlier.link is not None and (
            earlier.link == self.link or Path(os.path.realpath(earlier.link)) == self.path
        )

    def _has_the_recipient_of(self, earlier: "Owner") -> bool:
        return earlier.recipient is not None and earlier.recipient in (self.recipient, self.by_name)


def owners(database: sqlite3.Connection, table: str, condition: str = "TRUE") -> dict[Owner, int]:
    """Each owner in the table, with how many rows it has."""
    rows = database.execute(
        f"SELECT folder, folder_id, recipient, max(link), count(*) FROM {table}"
        f" WHERE {condition} GROUP BY 1, 2, 3"
    )
    return {Owner.from_row(*columns): count for *columns, count in rows}


def follow_folders(database: sqlite3.Connection, table: str, owner: Owner) -> None:
    """Bring the rows up to date with where their folders are."""
    for other in owners(database, table):
        if other == owner and owner.link in (None, other.link):
            continue
        if owner.continues(other):
            _hand_over(database, table, other, owner)
        elif other.folder_id is None and (found := folder_id(other.path)):
            _hand_over(database, table, other, Owner(other.path, found, other.recipient))


def adopt(database: sqlite3.Connection, table: str, owner: Owner, old_path: Path) -> int:
    """Give `owner` the rows of the folder that was at `old_path`; how many there were."""
    named = [
        other
        for other in owners(database, table)
        if other.path in (old_path, old_path.resolve()) and other != owner
    ]
    left = [other for other in named if owner.may_adopt(other)]
    if named and not left:
        raise VoiceragError(
            f"{old_path} is still there, and what its callers left is its own. "
            "If this folder replaces it, delete or rename the old one first."
        )
    return sum(_hand_over(database, table, other, owner) for other in left)


def _hand_over(database: sqlite3.Connection, table: str, old: Owner, new: Owner) -> int:
    # Naming a folder once by its real path must not make it forget its link.
    link = "coalesce(?, link)" if new.continues(old) else "?"
    return database.execute(
        f"UPDATE {table} SET ({OWNER_COLUMNS}) = (?, ?, ?, {link}) WHERE {OWNED_BY}",
        (*new.row, *old.key),
    ).rowcount


def _recipient(name: str, requests: RequestSettings) -> str:
    """A digest of the organisation's name and destination; the URL itself may hold a secret."""
    named = [name, requests.command, requests.url and requests.url.get_secret_value()]
    named += [url.get_secret_value() for url in requests.notify]
    return hashlib.sha256(json.dumps(named).encode()).hexdigest()
