"""Recognising that the caller wants a person."""

import re

from voicerag.settings.routing import HandoffSettings
from voicerag.understanding.utterance import Utterance, plain

_PERSON = (
    r"(?:(?:an?|the|your|some|real|live|actual) )*(?:person|people|human(?: being)?|operator|agent"
    r"|representative|receptionist|reception|front desk|manager|supervisor|customer service"
    r"|staff(?: member)?|member of staff|some(?:one|body)(?: real| else)?)"
)
# A further condition ("... in Spanish", "... at night") makes it a question for the documents.
_END = r"(?: (?:please|now|right now|right away|instead|there|here|thanks))*(?:$| (?:about|not|i) )"
_WANTS_PERSON = re.compile(
    rf"\b(?:talk|speak|chat) (?:to|with) {_PERSON}{_END}"
    rf"|\b(?:(?:connect|transfer|put|pass|hand) me|get)(?: through| over)? (?:to|with) {_PERSON}"
    rf"|(?:\b(?:get me|give me|i want|i need|i would like|can i (?:get|have)) |^){_PERSON}{_END}"
    r"|\b(?:transfer me|put me through)(?: please)?$"
    r"|\bnot want to (?:talk|speak) (?:to|with) an? (?:machine|robot|bot|computer)"
)
_DECLINES = re.compile(rf"\b(?:not|no) (?:want|need) to (?:talk|speak) (?:to|with) {_PERSON}")
_ANYONE_THERE = re.compile(r"^(?:is there|how (?:do|can) i (?:talk|speak|get))\b")
_ANYONE_TO_TALK_TO = re.compile(rf"^is there {_PERSON} (?:there )?i can (?:talk|speak) \w+{_END}")


def wants_person(said: Utterance, settings: HandoffSettings) -> bool:
    if any(f" {plain(phrase)} " in f" {said.plain} " for phrase in settings.phrases):
        return True
    if _DECLINES.search(said.gist) or (said.asks_for_facts and not _ANYONE_THERE.match(said.gist)):
        return False
    return bool(_WANTS_PERSON.search(said.gist) or _ANYONE_TO_TALK_TO.match(said.gist))
