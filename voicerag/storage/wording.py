"""A request as a person would write it down, for the desk's page and its notifications."""

from contextlib import suppress
from datetime import date, time

from voicerag.settings import Settings
from voicerag.text.phones import written_phone

_MESSAGE_LABELS = {"earlier": "said before", "start_of_phone": "start of phone number"}


def written(task: str, values: dict[str, str], settings: Settings) -> tuple[str, list[list[str]]]:
    """The request's title, and a label and a value for each detail."""
    labels, formats = dict(_MESSAGE_LABELS), {"phone": "phone"}
    for declared in settings.tasks:
        if declared.name == task:
            labels = {each.name: each.label for each in declared.parameters}
            formats = {each.name: each.format or "" for each in declared.parameters}
            task = declared.label or task
            break
    return _heading(task), [
        [_heading(labels.get(name) or name), _value(value, formats.get(name), settings.country)]
        for name, value in values.items()
    ]


def _heading(name: str) -> str:
    return name[:1].upper() + name[1:].replace("_", " ")


def _value(value: str, form: str | None, country: str) -> str:
    # The value may have been taken under an earlier format, and then stands as it is.
    with suppress(ValueError):
        if form == "date":
            day = date.fromisoformat(value)
            return f"{day:%A} {day.day} {day:%B %Y}"
        if form == "time":
            return f"{time.fromisoformat(value):%I:%M %p}".lstrip("0").lower()
        if form == "phone":
            return written_phone(value, country)
    return " ".join(value.split())
