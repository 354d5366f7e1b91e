"""Indirect questions: "I was wondering if you deliver" asks "do you deliver"."""

import re

from voicerag.query.repairs import AUXILIARY
from voicerag.text.patterns import FLAGS

_HEDGE = r"(?:(?:just|also|actually|please|maybe|possibly) )?"
_TELL = rf"{_HEDGE}(?:tell me|let me know|check|confirm|find out)"
_PREAMBLE = re.compile(
    rf"(?P<and>and )?(?:(?:(?:i was|i'm|i am) )?{_HEDGE}(?:wondering|curious)|i wonder"
    rf"|(?:i {_HEDGE}(?:want|wanted|need|would like)|i'd {_HEDGE}like|(?:i'm|i am"
    rf"|i was) {_HEDGE}calling)"
    rf" to (?:know|ask|check|see|find out)|(?:can|could|would) you {_TELL}|{_TELL}"
    rf"|do you {_HEDGE}(?:happen to )?know|(?:can|could|may) i ask)"
    rf"(?: if you (?:can|could) {_TELL})?[,:]? "
    r"(?:(?P<whether>if|whether(?: or not)?) |(?=(?:wh(?:at|en|ere|o|ich|y)|how)\b"
    rf"|{AUXILIARY} (?:i|you|we|they|it|there|the)\b))",
    FLAGS,
)
_CLAUSE = re.compile(
    r"(?P<subject>i|you|we|they|it|there|that|this|(?:the|this|that|my|your|an?)(?: [\w-]+){1,3}?)"
    rf"(?: (?P<verb>{AUXILIARY})|(?P<short>'s|'re|'m))(?![\w'])",
    FLAGS,
)
_PLAIN_CLAUSE = re.compile(r"(?:i|you|we|they) (?!\w+n't|\w+[^e]ed\b|had\b|got\b|might\b)", FLAGS)
_QUESTION_LATER = re.compile(rf"\b(?:what|how|{AUXILIARY} (?:i|you|we|they|it|there))\b", FLAGS)
_ASKING = re.compile(r"(?:what(?: time)?|when|where|why|how(?: much| long| often)?) ", FLAGS)
_LATE_QUESTION = re.compile(
    r"\b(?:know|check|see|tell|tell me) (?:if|whether) "
    r"((?:they|you) (?:have|offer|accept|take|serve|allow|require|provide|sell) "
    r"(?!.*\b(?:it|them|one|ones|any|some|that|this|those|these|him|her)\b).+)",
    FLAGS,
)
_LONG_FORMS = {"'s": "is", "'re": "are", "'m": "am"}


def ask_directly(text: str) -> str:
    if not (preamble := _PREAMBLE.match(text)):
        # A question about the organisation that refers to nothing before it needs no lead-in.
        late = _LATE_QUESTION.search(text)
        return (late and _inverted(late[1])) or text
    asked = text[preamble.end() :]
    question = _inverted(asked) if preamble["whether"] else _open_question(asked)
    if question is None:
        return text
    return (preamble["and"] or "") + re.sub(r"(?<!\.m)\.$", "?", question)


def _open_question(clause: str) -> str:
    """Puts the verb of "how I can pay" or "where the lab is" after the question word."""
    if not (asking := _ASKING.match(clause)):
        return clause
    return asking[0] + (_inverted(clause[asking.end() :]) or clause[asking.end() :])


def _inverted(clause: str) -> str | None:
    """None where the "if" may be a condition, or the verb cannot be found."""
    if _QUESTION_LATER.search(clause):
        return None
    if parts := _CLAUSE.match(clause):
        if re.search(r" (?:that|which|who|i|you)\b", parts["subject"], FLAGS):
            return None
        verb = parts["verb"] or _LONG_FORMS[parts["short"].lower()]
        return f"{verb} {parts['subject']}{clause[parts.end() :]}"
    return f"do {clause}" if _PLAIN_CLAUSE.match(clause) else None
