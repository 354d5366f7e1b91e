"""Adding the operator's own answer to the settings."""

from collections.abc import MutableMapping, Sequence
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


def teach(kb: Path, config: Path | None, questions: Sequence[str], reply: str | None) -> Path:
    """Pin `reply`, or with None a refusal, and return the file that now holds it.

    A question that was taught before gets the new reply, and so do its other wordings.
    """
    if not kb.is_dir():
        raise VoiceragError(f"The folder {kb} does not exist. Check the path after --kb.")
    answer, path = _checked(questions, reply), config or kb / FILE_NAME
    with editing(path) as document:
        entries = document.setdefault("answers", tomlkit.aot())
        asked = set(map(gist, answer.questions))
        earlier = [entry for entry in entries if asked & set(map(gist, _wordings(entry)))]
        for entry in earlier:
            _update(entry, answer)
        if not earlier:
            _update(entry := {}, answer)
            entries.append(entry)
    return path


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
