"""Adding the operator's own answer to the settings."""

from collections.abc import MutableMapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit
from pydantic import ValidationError

from voicerag.errors import VoiceragError
from voicerag.settings.editing import editing
from voicerag.settings.load import FILE_NAME
from voicerag.settings.mistakes import describe_mistakes
from voicerag.settings.own_answers import PinnedAnswer
from voicerag.understanding.utterance import gist

Entry = MutableMapping[str, Any]


@dataclass(frozen=True)
class Taught:
    path: Path
    left: tuple[str, ...]
    """Wordings that were saved with one of the questions, and keep their earlier reply."""


def teach(kb: Path, config: Path | None, questions: Sequence[str], reply: str | None) -> Taught:
    """Pin `reply`, or with None a refusal, to these wordings and no others.

    Wordings may share a reply and still ask different things, as two insurers share a "Yes".
    """
    if not kb.is_dir():
        raise VoiceragError(f"The folder {kb} does not exist. Check the path after --kb.")
    answer, path = _checked(questions, reply), config or kb / FILE_NAME
    asked, left, is_saved = set(map(gist, answer.questions)), [], False
    with editing(path) as document:
        entries = document.setdefault("answers", tomlkit.aot())
        for entry in entries:
            others = [each for each in _wordings(entry) if gist(each) not in asked]
            if others == _wordings(entry):
                continue
            if others and entry.get("reply", "").strip() != answer.reply:
                for wording in _wordings(entry):
                    if wording not in others:
                        entry["questions"].remove(wording)
                left += others
            else:
                _update(entry, answer)
                is_saved = True
        if not is_saved:
            _update(entry := {}, answer)
            entries.append(entry)
    return Taught(path, tuple(left))


def _checked(questions: Sequence[str], reply: str | None) -> PinnedAnswer:
    wordings = tuple(" ".join(question.split()) for question in questions)
    try:
        return PinnedAnswer(
            questions=wordings, reply=" ".join((reply or "").split()), refuse=reply is None
        )
    except ValidationError as error:
        raise VoiceragError(f"That cannot be taught: {describe_mistakes(error)}") from None


def _wordings(entry: Entry) -> list[str]:
    given = entry.get("questions", [])
    return [given] if isinstance(given, str) else list(given)


def _update(entry: Entry, answer: PinnedAnswer) -> None:
    if not isinstance(entry.get("questions"), list):
        entry["questions"] = _wordings(entry)
    for question in answer.questions:
        if gist(question) not in map(gist, entry["questions"]):
            entry["questions"].append(question)
    entry.pop("reply" if answer.refuse else "refuse", None)
    entry.update({"refuse": True} if answer.refuse else {"reply": answer.reply})
