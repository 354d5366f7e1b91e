"""Normalising informal spellings and misrecognised words."""

from collections.abc import Mapping

from voicerag.text.patterns import replace_phrases

# A mishearing of one organisation's own words belongs in its settings.
_GENERAL = {
    "o k": "OK",
    "wanna": "want to",
    "gonna": "going to",
    "gotta": "have to",
    "lemme": "let me",
    "gimme": "give me",
    "dunno": "don't know",
    "d'you": "do you",
    "whats": "what's",
    "wheres": "where's",
    "dont": "don't",
    "doesnt": "doesn't",
    "e mail": "email",
    "wi fi": "Wi-Fi",
    "web site": "website",
    "week end": "weekend",
    "week ends": "weekends",
    "week day": "weekday",
    "week days": "weekdays",
    "wheel chair": "wheelchair",
    "to morrow": "tomorrow",
}


def fix_mishearings(text: str, configured: Mapping[str, str]) -> str:
    return replace_phrases(text, {**_GENERAL, **configured})
