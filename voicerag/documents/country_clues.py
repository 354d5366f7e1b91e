"""The country that an organisation's documents point to."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

import phonenumbers
from holidays.registry import COUNTRIES

from voicerag.text.states import AUSTRALIAN_STATES, US_STATES

_SIGNS = {
    "US": rf"\b(?:{'|'.join([*US_STATES, *US_STATES.values()])}),? \d{{5}}\b|\bUS\$ ?\d",
    "GB": r"\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b|£ ?\d+",
    "CA": r"\b[A-Z]\d[A-Z] \d[A-Z]\d\b|\bCA?\$ ?\d+",
    "AU": rf"\b(?:{'|'.join(AUSTRALIAN_STATES)}),? \d{{4}}\b|\bAU?\$ ?\d+",
    "IE": r"\b[AC-FHKNPRTV-Y]\d[\dW] (?=\d*[A-Z])[\dAC-FHKNPRTV-Y]{4}\b",
    "NZ": r"\bNZ\$ ?\d+",
    "IN": r"(?:₹|\bRs\.?) ?\d+",
    "SG": r"\bSingapore \d{6}\b|\bS\$ ?\d+",
    "ZA": r"\bR ?\d+[.,]\d\d\b",
}
_ADDRESS = re.compile(r"(?:@|https?://|\bwww\.)(?:[\w-]{1,63}\.){1,5}([a-z]{2}|gov|edu)\b(?!\.\w)")
_ENDINGS = {"UK": "GB", "GOV": "US", "EDU": "US"}
_SOLD_TO_ANYONE = frozenset(
    {"AI", "BE", "CC", "CO", "FM", "GG", "GL", "IO", "LY", "ME", "TO", "TV"}
)
_CODES = frozenset(names[1] for names in COUNTRIES.values())
_DIGITS = re.compile(r"[+(]{0,2}\d[-.() \d]{7,18}\d")
_MOST_NUMBERS = 200
_LEAST_CLUES = 2


def propose_country(texts: Iterable[str]) -> str | None:
    """By phone numbers, postcodes, currencies and web addresses. None if they do not agree.

    Each clue counts once, however many pages repeat it.
    """
    text = "\n".join(texts)
    clues = {(code, sign) for code, signs in _SIGNS.items() for sign in re.findall(signs, text)}
    for address in _ADDRESS.finditer(text):
        ending = address[1].upper()
        if ending not in _SOLD_TO_ANYONE:
            clues.add((_ENDINGS.get(ending, ending), address[0]))
    for number in list(dict.fromkeys(_DIGITS.findall(text)))[:_MOST_NUMBERS]:
        clues.update((code, number) for code in _countries_of(number))
    votes = Counter(code for code, _ in clues if code in _CODES)
    (best, most), (_, next_most) = [*votes.most_common(2), ("", 0), ("", 0)][:2]
    return best if most >= _LEAST_CLUES and most > next_most else None


def _countries_of(written: str) -> Iterator[str]:
    """Those where the number is valid, and grouped as it is here."""
    for region in _SIGNS:
        grouping = phonenumbers.Leniency.STRICT_GROUPING
        for match in phonenumbers.PhoneNumberMatcher(written, region, grouping):
            if "+" in written or match.raw_string[0] in "(0" or region == "US":
                yield phonenumbers.region_code_for_number(match.number) or ""
