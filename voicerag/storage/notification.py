"""Telling the desk of a request by e-mail, chat or push."""

import re
from datetime import datetime

from voicerag.settings import Settings
from voicerag.settings.requests import notification_service
from voicerag.storage.journal import SHORT_ID_CHARACTERS
from voicerag.storage.requests import Request
from voicerag.storage.wording import written

# Some chats act on a mention, a tag or a masked link even in plain text. A space breaks each.
_CHAT_MARKUP = re.compile(r"(?<!\w)@|@(?=everyone|here)|<(?=\S)|\](?=\()")


def notify(url: str, request: Request, settings: Settings) -> str | None:
    """What went wrong, if anything. The library's own messages may quote the URL."""
    import apprise

    service, (title, body) = notification_service(url), _message(request, settings)
    if not url.lower().startswith("mailto"):
        body = _CHAT_MARKUP.sub(r"\g<0> ", body)
    # A chat would refuse a long message at every try.
    service.overflow_mode = apprise.OverflowMode.SPLIT
    is_sent = apprise.Apprise(service).notify(
        body, title, body_format=apprise.NotifyFormat.TEXT, timeout=settings.requests.timeout_s
    )
    return None if is_sent else f"{service.service_name} could not be reached, or refused it"


def _message(request: Request, settings: Settings) -> tuple[str, str]:
    """The title holds none of the caller's words, since a locked screen may show it."""
    title, details = written(request.task, request.values, settings)
    reference = request.id[:SHORT_ID_CHARACTERS]
    lines = [f"{label}: {value}" for label, value in details]
    lines += ["", f"Left on {datetime.fromisoformat(request.at):%A %d %B %Y at %H:%M}."]
    if not request.confirmed:
        lines.append("The caller left before confirming this.")
    if request.amends:
        title = f"Correction to {request.amends[:SHORT_ID_CHARACTERS]}: {title}"
    return " - ".join(filter(None, [f"{title} ({reference})", settings.name])), "\n".join(lines)
