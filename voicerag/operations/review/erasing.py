"""Erasing a conversation by its id, or by the start of it that a review shows."""

from pathlib import Path

from voicerag.errors import VoiceragError
from voicerag.storage.journal import erase_conversation, read_records
from voicerag.storage.journal_folders import View
from voicerag.storage.replays import erase_replayed

SHORT_ID_CHARACTERS = 8


def erase(journal: Path, named: str, view: View | None = None) -> tuple[str, int]:
    """The conversation's whole id, and how many turns it had."""
    named = named.strip().lower()
    known = {record["conversation"] for record in read_records(journal, view=view)}
    is_short_id = named not in known and len(named) >= SHORT_ID_CHARACTERS
    matches = sorted(each for each in known if is_short_id and each.startswith(named))
    if len(matches) > 1:
        raise VoiceragError(f"{named} could be {' or '.join(matches)}. Give the whole id.")
    conversation = matches[0] if matches else named
    # Also when nothing matches: that finishes an erasure which another reader held up.
    turns = erase_conversation(journal, conversation, view)
    if not turns:
        raise VoiceragError(
            f"There is no conversation {named!r} in {journal}. Give at least the first "
            f"{SHORT_ID_CHARACTERS} characters of its id, as `voicerag review` shows them."
        )
    erase_replayed(conversation)
    return conversation, turns
