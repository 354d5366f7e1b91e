"""What the assistant says that does not come from the documents."""

import re
from datetime import date

from voicerag.settings import Settings
from voicerag.tasks.lines import label, listed
from voicerag.understanding.smalltalk import Kind

NOTHING_TO_REPEAT = "I haven't said anything yet. How can I help?"
OFFER_MORE = "There's more. Shall I go on?"
NO_MORE = "That's all I have on that."
_IS_THIS_BETTER = "Of course. How can I help?"
ASK_AWAY = "What would you like to know?"
NOT_CAUGHT = "Sorry, I didn't catch that."
SAY_IT_AGAIN = "Could you say it again?"
HEAR_IT_OUT = "Before I take it, please hear the details."
_SMALL_TALK = {
    Kind.GOODBYE: "Goodbye.",
    Kind.STOP: "",
    Kind.NEVER_MIND: "All right.",
    Kind.WAIT: "Take your time.",
    Kind.NO: "All right.",
    Kind.YES: "What would you like to know?",
    Kind.THANKS: "You're welcome.",
    Kind.OKAY: "Is there anything else you would like to know?",
    Kind.REPEAT: NOTHING_TO_REPEAT,
}
_DETAILS = {
    "address": "Our address is",
    "phone": "Our phone number is",
    "email": "Our email address is",
    "website": "Our website is",
    "hours": "Our hours are:",
}
_WHOLE_SENTENCE = re.compile(r"(?:we|our|you|it|please|call|find|open)[ '’]", re.IGNORECASE)


def greeting(settings: Settings) -> str:
    return settings.greeting or f"Hello. {_identity(settings)} How can I help?"


def abilities(settings: Settings) -> str:
    about = f" about {settings.name}" if settings.name else " from our documents"
    labels = [f"to {label(task)}" for task in settings.tasks]
    requests = f", and take a request {listed(labels, 'or')}" if labels else ""
    return f"I can answer questions{about}{requests}."


def cannot_do(settings: Settings) -> str:
    return f"I'm sorry, I can't do that. {abilities(settings)} {settings.contact}".strip()


def cannot_look_up(settings: Settings) -> str:
    return f"I'm sorry, I can't look up anyone's records. {way_to_a_person(settings)}".strip()


def not_taken(settings: Settings) -> str:
    return f"I'm sorry, your request was not taken. {way_to_a_person(settings)}".strip()


def small_talk(kind: Kind, settings: Settings) -> str:
    if kind is Kind.GREETING:
        return greeting(settings)
    if kind is Kind.IDENTITY:
        return f"{_identity(settings)} {abilities(settings)}"
    return abilities(settings) if kind is Kind.ABILITIES else _SMALL_TALK.get(kind, _IS_THIS_BETTER)


def _identity(settings: Settings) -> str:
    owner = f" for {settings.name}" if settings.name else ""
    return f"I'm an automated assistant{owner}, not a person."


def sentence(text: str) -> str:
    text = text.strip(" ,;")
    return f"{text[:1].upper()}{text[1:]}{'' if text.endswith(('.', '!', '?')) else '.'}"


def detail(name: str, given: str) -> str:
    """One of `[about]`, which the operator may have written on several lines or as a sentence."""
    joint = "; " if name == "hours" else ", "
    text = joint.join(filter(None, (line.strip(" ,;") for line in given.splitlines())))
    return sentence(text if _WHOLE_SENTENCE.match(text) else f"{_DETAILS[name]} {text}")


def for_day(day: date, notice: str) -> str:
    return f"For {day:%A, %B} {day.day}: {notice.rstrip('.')}."


def otherwise(exceptions: str, usual: str) -> str:
    return f"{exceptions} Otherwise: {usual}"


def way_to_a_person(settings: Settings) -> str:
    phone = settings.about.phone
    return settings.handoff.reply or settings.contact or (phone and detail("phone", phone))


def unanswered(which: str) -> str:
    return f"I don't know the answer to your {which} question."
