"""The replies that the operator approved, kept beside the settings as cases for `eval`."""

from pathlib import Path
from typing import Literal

from voicerag.dialog.lines import OFFER_MORE
from voicerag.evaluation.cases import Case, LabelledTurn
from voicerag.evaluation.jsonl import read_records
from voicerag.settings.editing import locked
from voicerag.settings.load import APPROVED_ENDING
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


class ApprovedFile:
    def __init__(self, settings_path: Path) -> None:
        self.path = settings_path.with_name(f"{settings_path.stem}{APPROVED_ENDING}")

    def read(self) -> dict[str, Approved]:
        has_any = self.path.exists() and self.path.stat().st_size
        cases = read_records(self.path, Approved) if has_any else []
        return {case.turns[0].text: case for case in cases}

    def mark(self, turn: Turn, *, is_right: bool) -> None:
        """That a changed reply is wrong takes nothing from the one that was approved."""
        with locked(self.path) as target:
            cases = self.read()
            if is_right:
                cases[turn.heard] = Approved(
                    version=1, kind="approved", turns=[_label(turn)], reply=turn.reply
                )
            elif turn.heard in cases and not cases[turn.heard].differs_from(turn):
                del cases[turn.heard]
            lines = (each.model_dump_json(exclude_unset=True) for each in cases.values())
            if cases:
                write_whole(target, "".join(f"{line}\n" for line in lines).encode())
            else:
                target.unlink(missing_ok=True)


def _label(turn: Turn) -> LabelledTurn:
    if turn.outcome != "answered":
        return LabelledTurn(text=turn.heard, expect="refuse")
    said = [[each] for each in split_sentences(turn.reply.removesuffix(OFFER_MORE))]
    source = [turn.source] if turn.source else []
    return LabelledTurn(text=turn.heard, expect="answer", source=source, contains=said)
