"""A first `voicerag.toml` for a folder of documents."""

from collections.abc import Mapping
from pathlib import Path

import tomlkit

from voicerag.errors import VoiceragError
from voicerag.settings.load import FILE_NAME, parse_settings
from voicerag.settings.models import ModelSettings

_TEMPLATE = """\
# Settings for the documents in this folder. All are optional; a line that starts with # is ignored.
version = 1

# Your organisation's name, as it should be spoken.
{name}

# What a caller hears first. If empty, a greeting is made from the name.
{greeting}

# How a caller reaches a person, such as "You can call our front desk at 555-0100."
# It is said to those who ask for one, and when the documents hold no answer.
{contact}

# Two letters, US by default. They decide the order of dates, the holidays and the phone formats.
{country}

# Decides "today" and "open now". Without it, the computer's zone is used: UTC in a container.
{timezone}

# With this table, a caller who cannot be helped may leave a message, for the operator's page.
{messages}

# Who is told of each message or request: e-mail, chat or push, as an Apprise URL.
[requests]
{notify}

# These are answered ahead of the documents.
[about]
{address}
{phone}
{email}
{website}
# Such as "Monday to Friday 9am to 5pm, Saturday 10am to 2pm".
{hours}

[models]
# `voicerag models` lists the other voices.
{voice}
"""
_EMPTY = ("name", "greeting", "contact", "address", "phone", "email", "website", "hours")


def prepare_folder(folder: Path) -> None:
    """Makes the folder if need be, and refuses one that has settings."""
    if folder.is_file():
        raise VoiceragError(f"{folder} is a file. Name the folder that holds your documents.")
    if (folder / FILE_NAME).exists():
        raise _exists(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise _unwritable(folder, error) from error


def write_settings(
    folder: Path, confirmed: Mapping[str, str], proposed: Mapping[str, str], *, messages: bool
) -> Path:
    """What is only `proposed` is written as a comment. An existing file is never overwritten."""
    lines = {name: _line(name, "") for name in _EMPTY}
    lines |= {"country": '# country = "GB"', "voice": _line("voice", ModelSettings().voice)}
    lines["timezone"] = '# timezone = "America/New_York"'
    lines["messages"] = "[messages]" if messages else "# [messages]"
    lines["notify"] = '# notify = "mailtos://desk:PASSWORD@example.org"'
    for name, value in proposed.items():
        lines[name] = (
            f"# {_line(name, value)}  # Found in the documents. If right, remove the first #."
        )
    lines |= {name: _line(name, value) for name, value in confirmed.items() if value}
    path, text = folder / FILE_NAME, _TEMPLATE.format(**lines)
    parse_settings(text, path)
    try:
        with path.open("x", encoding="utf-8", errors="replace") as file:
            if confirmed.get("notify"):  # Its address may hold a password.
                path.chmod(0o600)
            file.write(text)
    except FileExistsError:
        raise _exists(folder) from None
    except OSError as error:
        raise _unwritable(folder, error) from error
    return path


def _line(name: str, value: str) -> str:
    return f"{name} = {tomlkit.string(value).as_string()}"


def _exists(folder: Path) -> VoiceragError:
    return VoiceragError(
        f"{folder / FILE_NAME} already exists. Edit it, or delete it to start anew."
    )


def _unwritable(folder: Path, error: OSError) -> VoiceragError:
    return VoiceragError(
        f"{folder / FILE_NAME} cannot be written: {error.strerror}. "
        "Name a folder that you may write to."
    )
