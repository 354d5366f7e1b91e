"""`voicerag init`."""

import re
import shlex
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated
from urllib.parse import quote, urlencode

import typer

from voicerag.cli.printing import printable

_QUESTIONS = {
    "name": "Your organisation's name",
    "country": "Country, in two letters",
    "address": "Address",
    "phone": "Phone",
    "timezone": "Time zone",
    "email": "Email",
    "website": "Website",
    "hours": "Opening hours",
    "contact": "What is a caller told who wants a person?",
}
_NONE = "-"
_MESSAGES = "May a caller leave a message? It goes to the inbox of the operator's page."
_WHERE = "Where should you be told? An email address, an Apprise URL for chat or push, or Enter"
_NO_ZONE = 'The time zone is not known. Set `timezone` there, or "open now" may be hours out.'


def run(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder of your documents.")],
) -> None:
    """Write a first voicerag.toml, with the name, address, phone and hours found in the folder."""
    from voicerag.documents.folder import scan_folder
    from voicerag.models.store import cache_folder
    from voicerag.operations.init import prepare_folder, write_settings
    from voicerag.operations.proposals import propose
    from voicerag.operations.time_zone import propose_time_zone
    from voicerag.settings.models import ModelSettings

    prepare_folder(folder)
    proposed = propose(folder, scan_folder(folder, cache_folder(ModelSettings())))
    if has_terminal():
        given = _confirmed(proposed)
        if messages := typer.confirm(_MESSAGES, default=True):
            given["notify"] = _destination()
        path = write_settings(folder, given, {}, messages=messages)
        print(printable(f"Wrote {path}. Next:"))
    else:
        # Left as a comment, it would be lost when the folder moves to a server.
        zone = propose_time_zone(proposed.get("phone", ""), proposed.get("country", ""))
        path = write_settings(folder, given := {"timezone": zone}, proposed, messages=False)
        found = f"It proposes, as comments: {', '.join([*proposed, 'messages'])}."
        print(printable(f"Wrote {path}. {found} Fill in your details there, then:"))
    if not given["timezone"]:
        print(_NO_ZONE, file=sys.stderr)
    kb = printable(f"--kb {shlex.quote(str(folder))}")
    for command in (f"check {kb}", f'ask {kb} "When are you open?"', f"listen {kb}"):
        print(f"  voicerag {command}")


def has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def _confirmed(proposed: Mapping[str, str]) -> dict[str, str]:
    from voicerag.operations.time_zone import propose_time_zone

    print("Callers will be told these. Enter keeps what was found, in brackets;", end=" ")
    print(f"type to correct it, or {_NONE} for none.")
    given: dict[str, str] = {}
    for name, question in _QUESTIONS.items():
        default = proposed.get(name, "")
        if name == "timezone":
            default = propose_time_zone(given["phone"], given["country"])
        if name == "contact" and given["phone"]:
            default = f"You can call us at {given['phone']}."
        given[name] = _asked(name, question, printable(default))
    return given


def _destination() -> str:
    from voicerag.settings.requests import notification_service

    while url := str(typer.prompt(_WHERE, "", show_default=False)).strip():
        if re.fullmatch(r"[^@\s/]+@[^@\s/]+", url):
            server = typer.prompt("Its outgoing mail server", f"smtp.{url.partition('@')[2]}:587")
            user = quote(typer.prompt("User name", url), safe="")
            password = quote(typer.prompt("Password, kept in voicerag.toml", hide_input=True), "")
            query = {"from": url, "to": url, "mode": "ssl" if ":465" in server else "starttls"}
            url = f"mailtos://{user}:{password}@{server.strip()}?{urlencode(query, safe='@')}"
        try:
            notification_service(url)
            break
        except ValueError as error:
            print(f"That will not work: {error}")
    return url


def _asked(name: str, question: str, default: str) -> str:
    from pydantic import ValidationError

    from voicerag.settings import Settings
    from voicerag.settings.mistakes import describe_mistakes
    from voicerag.settings.own_answers import AboutSettings

    while True:
        typed = str(typer.prompt(question, default, show_default=bool(default))).strip()
        if typed in ("", _NONE):
            return ""
        is_detail = name in AboutSettings.model_fields
        try:
            Settings.model_validate({"about": {name: typed}} if is_detail else {name: typed})
        except ValidationError as error:
            print(printable(describe_mistakes(error)))
        else:
            return typed
