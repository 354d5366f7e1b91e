"""All that decides a replay's records, apart from the recordings."""

import hashlib
import json
from dataclasses import dataclass, replace
from datetime import date
from typing import Self

from voicerag.audio.formats import RawFormat
from voicerag.documents.document import Document
from voicerag.settings import Settings
from voicerag.settings.requests import RequestSettings
from voicerag.transports.call_time import DateOrder

# These change no record.
_INCIDENTAL_SETTINGS = {
    "models": {"threads", "cache"},
    **dict.fromkeys(("devices", "documents", "journal", "kiosk", "requests"), True),
}


@dataclass(frozen=True, kw_only=True)
class Job:
    """It is sent to each worker, which needs nothing else of the client's."""

    documents: tuple[Document, ...]
    settings: Settings
    channel: int | None = None
    raw: RawFormat | None = None
    day: date | None = None
    date_order: DateOrder | None = None
    realtime: bool = False
    voiced: bool = False
    keeps_requests: bool = False
    keeps_utterances: bool = False

    def digests(self) -> dict[str, str]:
        """By the name that a user would give each part, to say which one changed."""
        # Without defaults, so that a later release's new setting does not count as a change.
        settings = self.settings.model_dump(exclude=_INCIDENTAL_SETTINGS, exclude_defaults=True)  # type: ignore[arg-type]
        options = (self.channel, self.raw, self.day, self.date_order, self.keeps_requests)
        return {
            "the documents": digest(self.documents),
            "the settings": digest({key: value for key, value in settings.items() if value != {}}),
            "the options": digest([*options, self.realtime]),
        }

    def for_workers(self, *, share_disk: bool) -> Self:
        """Workers are the parallel part, so each has one thread unless the settings say more."""
        models = self.settings.models
        threads = models.threads if "threads" in models.model_fields_set else 1
        cache = models.cache if share_disk else None
        models = models.model_copy(update={"threads": threads, "cache": cache})
        # The client alone delivers requests, and their address may hold a secret.
        changes = {"models": models, "requests": RequestSettings()}
        return replace(self, settings=self.settings.model_copy(update=changes))


def digest(value: object) -> str:
    text = json.dumps(value, sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:32]
