"""The operator's marks, kept beside the settings. What was approved serves as cases for `eval`."""

from collections.abc import Collection
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from voicerag.dialog.lines import OFFER_MORE
from voicerag.evaluation.cases import Case, LabelledTurn
from voicerag.evaluation.jsonl import Record, read_records
from voicerag.settings.editing import locked
from voicerag.settings.load import APPROVED_ENDING, WRONG_ENDING
from voicerag.settings.writing import write_whole
from voicerag.text.sentences import split_sentences
from voicerag.turn import Turn


class Approved(Case):
    """`reply` is all that was said."""

    version: Literal[1]
    reply: str

    def differs_from(self, turn: Turn) -> bool:
        """One refusal is as good as another."""
        if turn.outcome == "answered":
            return turn.reply != self.reply
        return self.turns[0].expect == "answer"


class Wrong(BaseModel):
    version: Literal[1]
    question: str
    reply: str


class Marks:
    def __init__(self, settings_path: Path) -> None:
        self._approved = settings_path.with_name(f"{settings_path.stem}{APPROVED_ENDING}")
        self._wrong = settings_path.with_name(f"{settings_path.stem}{WRONG_ENDING}")

    def approved(self) -> dict[str, Approved]:
        return {case.turns[0].text: case for case in _read(self._approved, Approved)}

    def wrong(self) -> dict[str, Wrong]:
        return {each.question: each for each in _read(self._wrong, Wrong)}

    def mark(self, turn: Turn, *, is_right: bool | None) -> None:
        """None takes a mark back. A changed reply that is wrong leaves the approved one."""
        with locked(self._approved):
            cases, wrong = self.approved(), self.wrong()
            wrong.pop(turn.heard, None)
            if is_right:
                cases[turn.heard] = Approved(
                    version=1, kind="approved", turns=[_label(turn)], reply=turn.reply
                )
            elif turn.heard in cases and not cases[turn.heard].differs_from(turn):
                del cases[turn.heard]
            if is_right is False:
                wrong[turn.heard] = Wrong(version=1, question=turn.heard, reply=turn.reply)
            _write(self._approved, cases.values())
            _write(self._wrong, wrong.values())


def _read(path: Path, model: type[Record]) -> list[Record]:
    return read_records(path, model) if path.exists() and path.stat().st_size else []


def _write(path: Path, records: Collection[BaseModel]) -> None:
    if records:
        lines = (f"{each.model_dump_json(exclude_unset=True)}\n" for each in records)
        write_whole(path.resolve(), "".join(lines).encode())
    else:
        path.resolve().unlink(missing_ok=True)


def _label(turn: Turn) -> LabelledTurn:
    if turn.outcome != "answered":
        return LabelledTurn(text=turn.heard, expect="refuse")
    said = [[each] for each in split_sentences(turn.reply.removesuffix(OFFER_MORE))]
    source = [turn.source] if turn.source else []
    return LabelledTurn(text=turn.heard, expect="answer", source=source, contains=said)
