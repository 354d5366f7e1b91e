"""What the assistant says that does not come from the documents."""

import re
from collections.abc import Sequence
from datetime import date

from voicerag.settings import Settings
from voicerag.tasks.lines import label, listed
from voicerag.understanding.acts import Act

NOTHING_TO_REPEAT = "I haven't said anything yet. How can I help?"
OFFER_MORE = "There's more. Shall I go on?"
NO_MORE = "That's all I have on that."
IS_THIS_BETTER = "Of course. How can I help?"
ASK_AWAY = "What would you like to know?"
NOT_CAUGHT = "Sorry, I didn't catch that."
SAY_IT_AGAIN = "Could you say it again?"
HEAR_IT_OUT = "Before I take it, please hear the details."
NOT_TAKEN = "I'm sorry, your request was not taken."
GOODBYE = "Goodbye."
CANNOT_SAY = "I'm sorry, I can't say for sure."
ONLY_READ = "I can't say for sure, but I can read you what I have. Shall I?"
ANYTHING_ELSE = "Is there anything else you would like to know?"
# The second wording is said where the first would be said twice running.
_SMALL_TALK = {
    Act.GREETING: ("I'm here. How can I help?", "Hello. What would you like to know?"),
    Act.THANKS: ("You're welcome.", "Not at all."),
    Act.REMARK: (ANYTHING_ELSE, "All right. I'm here if you need anything else."),
    Act.DISAPPOINTMENT: (f"I'm sorry about that. {ANYTHING_ELSE}", "I understand, and I'm sorry."),
    Act.WAIT: ("Take your time.", "Of course. There's no hurry."),
    Act.YES: (ASK_AWAY, "Go ahead, I'm listening."),
    Act.NO: ("All right.", "That's fine."),
    Act.NEVER_MIND: ("All right.", "That's fine."),
    Act.GO_ON: (ASK_AWAY,),
    Act.STOP: ("",),
}
# What is said, and the reason that the turn's record gives.
_BEYOND_US = {
    Act.ORDER: ("I'm sorry, I can't do that myself.", "not a declared task"),
    Act.COMPLAINT: ("I'm sorry to hear that.", "a complaint"),
    Act.MESSAGE: ("I'm sorry, I can't take a message.", "wants to leave a message"),
    Act.OWN_ACCOUNT: ("I'm sorry, I can't look up anyone's records.", "asks for own records"),
    Act.PERSON: ("I'm sorry, I can't put you through to anyone.", "asked for a person"),
    Act.LANGUAGE: ("I'm sorry, I only speak English.", "speaks another language"),
    Act.TAKE_BACK: ("I'm sorry, I can't change a request once it is taken.", "takes it back"),
}
_DETAILS = {
    "address": "Our address is",
    "phone": "Our phone number is",
    "email": "Our email address is",
    "website": "Our website is",
    "hours": "Our hours are:",
}
_LONGEST_SUBJECT_WORDS = 10
_WHOLE_SENTENCE = re.compile(r"(?:we|our|you|it|please|call|find|open)[ '’]", re.IGNORECASE)


def greeting(settings: Settings) -> str:
    return settings.greeting or f"Hello. {_identity(settings)} How can I help?"


def abilities(settings: Settings) -> str:
    about = f" about {settings.name}" if settings.name else " from our documents"
    labels = [f"to {label(task)}" for task in settings.tasks]
    requests = f", and take a request {listed(labels, 'or')}" if labels else ""
    return f"I can answer questions{about}{requests}."


def beyond_us(act: Act, settings: Settings) -> tuple[str, str]:
    """The line and the reason for a turn that needs a person."""
    line, reason = _BEYOND_US[act]
    if settings.messages and act is Act.MESSAGE:
        return "I can pass that on.", reason
    is_worth_listing = act is Act.ORDER and settings.tasks and not settings.messages
    return f"{line} {abilities(settings)}" if is_worth_listing else line, reason


def one_at_a_time(left_label: str) -> str:
    return f"I take one request at a time, so please ask me again afterwards to {left_label}."


def small_talk(act: Act, settings: Settings, *, has_begun: bool) -> tuple[str, ...]:
    if act is Act.GREETING and not has_begun:
        return (greeting(settings),)
    if act is Act.IDENTITY:
        return (f"{_identity(settings)} {abilities(settings)}",)
    if act is Act.ABILITIES:
        return (f"{abilities(settings)} {ASK_AWAY}", ASK_AWAY)
    return _SMALL_TALK[act]


def stock_lines(settings: Settings) -> list[str]:
    """Those that are said often enough to be synthesised ahead."""
    opening = (Act.GREETING, Act.IDENTITY, Act.ABILITIES)
    return [
        *(small_talk(act, settings, has_begun=False)[0] for act in opening),
        *(wordings[0] for wordings in _SMALL_TALK.values()),
        *(beyond_us(act, settings)[0] for act in (Act.ORDER, Act.OWN_ACCOUNT)),
        GOODBYE,
        way_to_a_person(settings),
        NOT_CAUGHT,
    ]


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


def offer_passage(headings: Sequence[str]) -> str:
    """The nearest heading that is short enough to be a subject names the passage."""
    short = [each for each in headings if len(each.split()) <= _LONGEST_SUBJECT_WORDS]
    subject = f'under "{short[-1].rstrip(".:!")}"' if short else "that may help"
    return f"I'm not sure, but I have something {subject}. Shall I read it?"


def unanswered(which: str) -> str:
    return f"I don't know the answer to your {which} question."
