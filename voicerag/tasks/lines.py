"""What the assistant says about a task."""

from collections.abc import Sequence

from voicerag.settings.routing import ParameterSettings, TaskSettings

DROPPED = "All right, I have not taken that request."
PASSED_ON = "I'll pass on what you have told me."
NO_EXTENSION = "Sorry, I can't take an extension. I need a number that reaches you without one."


def label(named: TaskSettings | ParameterSettings) -> str:
    return named.label or named.name.replace("_", " ")


def listed(items: Sequence[str], conjunction: str) -> str:
    return f" {conjunction} ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
