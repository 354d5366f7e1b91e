"""Adding, changing and removing the operator's own answers in the settings."""

from collections.abc import Collection, MutableMapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit
from pydantic import ValidationError
from tomlkit.items import AoT

from voicerag.errors import VoiceragError
from voicerag.settings.editing import drop, editing, settings_path
from voicerag.settings.mistakes import describe_mistakes
from voicerag.settings.own_answers import PinnedAnswer
from voicerag.understanding.utterance import gist

Entry = MutableMapping[str, Any]
STALE = "Someone else has just changed this, so nothing was saved."


@dataclass(frozen=True)
class Taught:
    path: Path
    left: tuple[str, ...]
    """Wordings that were saved with one of the questions, and keep their earlier reply."""


def lesson(questions: Sequence[str], reply: str | None, **more: Any) -> PinnedAnswer:
    """With None for `reply`, a refusal."""
    wordings = tuple(" ".join(question.split()) for question in questions)
    try:
        return PinnedAnswer(
            questions=wordings, reply=" ".join((reply or "").split()), refuse=reply is None, **more
        )
    except ValidationError as error:
        raise VoiceragError(f"That cannot be taught: {describe_mistakes(error)}") from None


def teach(
    kb: Path,
    config: Path | None,
    answer: PinnedAnswer,
    old: PinnedAnswer | None = None,
    seen: Collection[PinnedAnswer] | None = None,
) -> Taught:
    """Pin an answer to its wordings and no others, in place of `old`.

    Wordings may share a reply and still ask different things, as two insurers share a "Yes".
    With `seen`, no other answer is overruled, so a colleague's work is never lost unseen.
    """
    asked, left, is_saved = _gists(answer.questions), [], False
    with editing(path := settings_path(kb, config)) as document:
        entries = document.setdefault("answers", tomlkit.aot())
        for entry, saved in _read(entries, must_hold=old):
            others = [each for each in saved.questions if gist(each) not in asked]
            if saved == old:
                entry["questions"], others = list(answer.questions), []
            elif len(others) == len(saved.questions):
                continue
            elif seen is not None and saved not in seen:
                raise VoiceragError(STALE)
            if others and (is_saved or (saved.reply, saved.until) != (answer.reply, answer.until)):
                for wording in set(saved.questions) - set(others):
                    entry["questions"].remove(wording)
                left += others
            elif is_saved:
                drop(entries, entry)
            else:
                _update(entry, answer)
                is_saved = True
        if not is_saved:
            _update(entry := {}, answer)
            entries.append(entry)
            if isinstance(entries, AoT):
                entries[-1].trivia.indent = "\n"
    return Taught(path, tuple(left))


def forget(kb: Path, config: Path | None, which: str | PinnedAnswer) -> list[PinnedAnswer]:
    """Remove an answer with all its wordings, which would otherwise still catch the question."""
    with editing(path := settings_path(kb, config)) as document:
        entries, removed = document.get("answers", []), []
        for entry, saved in _read(entries, must_hold=None if isinstance(which, str) else which):
            if sharing([saved], [which]) if isinstance(which, str) else saved == which:
                drop(entries, entry)
                removed.append(saved)
        if not removed:
            raise VoiceragError(
                f'"{which}" is not taught in {path}. `voicerag teach --list` shows what is.'
            )
    return removed


def sharing(answers: Sequence[PinnedAnswer], questions: Sequence[str]) -> list[PinnedAnswer]:
    """The answers that were taught one of these wordings."""
    return [each for each in answers if _gists(each.questions) & _gists(questions)]


def _gists(questions: Sequence[str]) -> set[str]:
    return set(map(gist, questions))


def _read(entries: Any, must_hold: PinnedAnswer | None) -> list[tuple[Entry, PinnedAnswer]]:
    saved = [PinnedAnswer.model_validate(entry.unwrap()) for entry in entries]
    if must_hold and must_hold not in saved:
        raise VoiceragError(STALE)
    return list(zip(entries, saved, strict=True))


def _update(entry: Entry, answer: PinnedAnswer) -> None:
    if not isinstance(given := entry.get("questions"), list):
        entry["questions"] = [given] if given else []
    for question in answer.questions:
        if gist(question) not in _gists(entry["questions"]):
            entry["questions"].append(question)
    for key, value in answer.model_dump(exclude={"questions"}).items():
        if value:
            entry[key] = value
        else:
            entry.pop(key, None)
