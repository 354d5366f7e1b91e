"""What the operator has taught, as cases."""

from datetime import datetime
from pathlib import Path

from voicerag.errors import VoiceragError
from voicerag.evaluation.cases import Case, CaseFile, LabelledTurn
from voicerag.settings.load import load_settings


def taught_cases(config: Path) -> CaseFile:
    """A case for each wording under `[[answers]]`, against the folder that holds the file."""
    settings = load_settings(config.parent, config)
    today = datetime.now(settings.timezone).date()
    answers = [answer for answer in settings.answers if answer.holds_on(today)]
    if not answers:
        raise VoiceragError(f"{config} has no [[answers]] to try. Add one with `voicerag teach`.")
    turns = (
        LabelledTurn(text=question, expect="refuse")
        if answer.refuse
        else LabelledTurn(text=question, expect="answer", contains=[[answer.reply]])
        for answer in answers
        for question in answer.questions
    )
    return CaseFile(config, config.parent, [Case(kind="taught", turns=[turn]) for turn in turns])
