"""Whose each conversation in a journal is, and so who sees it and when it expires."""

import sqlite3
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from voicerag.settings.journal import JournalSettings
from voicerag.storage.database import using
from voicerag.storage.journal_schema import SCHEMA
from voicerag.storage.ownership import OWNED_BY, OWNER_COLUMNS, Owner, adopt, follow_folders

# Version 1 did not say whose a turn was.
_UNOWNED = "conversation NOT IN (SELECT conversation FROM conversations)"
_DAY_S = 86_400


class View(NamedTuple):
    """A folder's own turns, and with `has_unowned` those that name no folder."""

    owner: Owner
    has_unowned: bool = False


class _Folder(NamedTuple):
    id: int
    owner: Owner
    retention_days: int


def enrol(journal: sqlite3.Connection, owner: Owner, retention_days: int) -> int:
    """Note where the folder is and how long it keeps turns; the id to store them under."""
    with journal:
        journal.execute("BEGIN IMMEDIATE")
        follow_folders(journal, "folders", owner)
        rows = (
            journal.execute(
                f"UPDATE folders SET retention_days = ? WHERE {OWNED_BY} RETURNING id",
                (retention_days, *owner.key),
            ).fetchall()
            or journal.execute(
                f"INSERT INTO folders (retention_days, {OWNER_COLUMNS}) VALUES (?, ?, ?, ?, ?)"
                " RETURNING id",
                (retention_days, *owner.row),
            ).fetchall()
        )
    return int(rows[0][0])


def seen_in(journal: sqlite3.Connection, view: View | None) -> str:
    """An SQL condition on a turn or its audio."""
    if view is None:
        return "TRUE"
    own = _of(folder for folder in _folders(journal) if view.owner.continues(folder.owner))
    return f"({own} OR {_UNOWNED})" if view.has_unowned else own


def expired(
    journal: sqlite3.Connection, owner: Owner, retention_days: int, now_s: float
) -> list[tuple[str, float]]:
    """SQL conditions on what may go, each with its value. No folder's period erases another's."""
    known = _folders(journal)
    periods = [(seen_in(journal, View(owner)), retention_days)]
    # Nobody is left to expire the turns of a folder that is gone.
    periods += [
        (_of([folder]), folder.retention_days)
        for folder in known
        if not (folder.owner.is_in_place or owner.continues(folder.owner))
    ]
    # Unowned turns may be any folder's, even one that has yet to be started since the upgrade.
    longest = max(JournalSettings().retention_days, *(folder.retention_days for folder in known))
    (upgraded_s,) = journal.execute("SELECT unix_s FROM upgrade").fetchone()
    if now_s > upgraded_s + longest * _DAY_S:
        periods.append((_UNOWNED, longest))
    return [(f"unix_s < ? AND {whose}", now_s - days * _DAY_S) for whose, days in periods]


def waiting_turns(path: Path, owner: Owner) -> dict[Path | None, int]:
    """How many turns the folder might adopt, by where their folder was; None if they name none."""
    with using(path, SCHEMA) as journal:
        counts: Counter[Path | None] = Counter({None: _count(journal, _UNOWNED)})
        for folder in _folders(journal):
            if not owner.continues(folder.owner) and owner.may_adopt(folder.owner):
                counts[folder.owner.path] += _count(journal, _of([folder]))
    return +counts


def adopt_turns(path: Path, owner: Owner, retention_days: int, old_path: Path | None) -> int:
    """Take over the turns that `waiting_turns` lists under `old_path`; how many there were."""
    with using(path, SCHEMA) as journal, journal:
        folder = enrol(journal, owner, retention_days)
        journal.execute("BEGIN IMMEDIATE")
        before = _count(journal, seen_in(journal, View(owner)))
        if old_path:
            adopt(journal, "folders", owner, old_path)
        else:
            journal.execute(
                "INSERT OR IGNORE INTO conversations SELECT conversation, ? FROM turns", (folder,)
            )
        return _count(journal, seen_in(journal, View(owner))) - before


def _folders(journal: sqlite3.Connection) -> list[_Folder]:
    rows = journal.execute(f"SELECT id, retention_days, {OWNER_COLUMNS} FROM folders")
    return [_Folder(number, Owner.from_row(*owner), days) for number, days, *owner in rows]


def _of(folders: Iterable[_Folder]) -> str:
    ids = ", ".join(str(folder.id) for folder in folders)
    return f"conversation IN (SELECT conversation FROM conversations WHERE folder IN ({ids}))"


def _count(journal: sqlite3.Connection, condition: str) -> int:
    return int(journal.execute(f"SELECT count(*) FROM turns WHERE {condition}").fetchone()[0])
