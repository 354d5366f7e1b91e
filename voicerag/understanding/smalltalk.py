"""The closed words of a conversation, such as yes and no, which are known without a model."""

import re
from enum import StrEnum, auto

from voicerag.understanding.utterance import Utterance, plain


class Kind(StrEnum):
    GOODBYE = auto()
    STOP = auto()
    NEVER_MIND = auto()
    WAIT = auto()
    NO = auto()
    YES = auto()
    THANKS = auto()
    GREETING = auto()
    OKAY = auto()


# Freer wordings belong among the act classifier's examples, and not here.
_LISTED = {
    Kind.GOODBYE: "bye, goodbye, good bye, good night, that is all",
    Kind.STOP: "stop",
    Kind.NEVER_MIND: "never mind, nevermind, forget it, cancel that",
    Kind.WAIT: "wait, hold on, hang on, one moment, one second",
    Kind.NO: "no, nope, nah, uh uh, wrong, that is wrong, not right, that is not right",
    Kind.YES: "yes, yeah, yep, yup, sure, uh huh, mm hm, mhm, exactly, absolutely, of course, "
    "correct, that is correct, that is right, that is it, that is fine, it is, sounds good, "
    "go ahead, do it, please do, confirm",
    Kind.THANKS: "thanks, thank you, thank you very much, cheers",
    Kind.GREETING: "hi, hello, hey, good morning, good afternoon, good evening",
    Kind.OKAY: "okay, all right, alright, right, i see, got it, hm, hmm, mm, ah, great, perfect, "
    "good, fine",
}
_KINDS = {phrase: kind for kind, listed in _LISTED.items() for phrase in listed.split(", ")}
_PADDING = ("oh", "well", "so", "and", "please", "actually", "sorry")
_PHRASE = re.compile(rf"(?:{'|'.join(sorted([*_KINDS, *_PADDING], key=len, reverse=True))})\b")
_BACKCHANNEL = re.compile(
    r"(?:(?:m+|h+m+|m+h+m+|uh huh|ah|aha|oh|okay|yeah|yes|yep|right|all ?right|sure|i see|got it)"
    r"(?: |$))*"
)


def kinds_in(said: Utterance) -> frozenset[Kind]:
    """The kinds of closed word that make up the whole turn; none if it holds anything more."""
    phrases = _PHRASE.findall(said.plain)
    if " ".join(phrases) != said.plain:
        return frozenset()
    return frozenset({_KINDS[each] for each in phrases if each in _KINDS} or {Kind.OKAY})


def is_backchannel(text: str) -> bool:
    """Whether `text` only shows that the caller is listening, as "mm-hm" does."""
    return bool(_BACKCHANNEL.fullmatch(plain(text)))
