"""What the answering stages hand to each other."""

from dataclasses import dataclass

from voicerag.turn import Check, Draft, Method


@dataclass(frozen=True)
class Evidence:
    """The part of a passage that answers: reading `text` aloud is always a valid reply."""

    text: str
    source: str
    headings: tuple[str, ...] = ()
    is_row: bool = False


@dataclass(frozen=True)
class Worded:
    reply: str
    method: Method
    checks: tuple[Check, ...] = ()
    drafts: tuple[Draft, ...] = ()
