"""Reading one folder's turns from a journal, and saying which others might be its own."""

import shlex
from datetime import date
from pathlib import Path

from voicerag.cli.printing import say
from voicerag.errors import VoiceragError
from voicerag.operations.review.records import Record
from voicerag.settings import Settings
from voicerag.storage.journal import default_journal_path, read_records
from voicerag.storage.journal_folders import View, waiting_turns
from voicerag.storage.ownership import Owner


def view_of(kb: Path | None, settings: Settings, journal: Path | None) -> View | None:
    """Every folder shared the usual journal, so its unowned turns may be anyone's."""
    if journal and not journal.exists():
        raise VoiceragError(f"There is no journal at {journal}. Check the path.")
    return View(Owner.of(kb, settings), has_unowned=journal is not None) if kb else None


def own_turns(
    kb: Path | None, settings: Settings, journal: Path | None, since: date | None = None
) -> list[Record]:
    """Without `kb` they are every folder's."""
    path, view = journal or default_journal_path(), view_of(kb, settings, journal)
    if view is None:
        return read_records(path, since)
    command = ["voicerag", "review", "--kb", kb, *(["--journal", journal] if journal else [])]
    for old_path, count in waiting_turns(path, view.owner).items():
        whose = f"of a folder last seen at {old_path}" if old_path else "that name no folder"
        adopting = ["--adopt", old_path] if old_path else ["--adopt-unowned"]
        line = shlex.join(map(str, [*command, *adopting]))
        note = f"The journal has turns {whose} ({count}). If all are this folder's, run: {line}"
        say(note)
    return read_records(path, since, view)
