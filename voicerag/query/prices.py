"""Prices said without all their words: "twelve fifty", "two dollars fifty"."""

import re

from voicerag.settings.country import without_region
from voicerag.text.numerals import (
    NUMBER_WORDS,
    ORDINAL_WORDS,
    TWO_DIGIT_WORDS,
    digits_of,
    number_value,
)
from voicerag.text.patterns import FLAGS
from voicerag.text.words import FUNCTION_WORDS, words
from voicerag.text.written_dates import MONTH

_SIGNS = {"dollar": "$", "buck": "$", "pound": "£", "quid": "£", "euro": "€"}
_SIGN_IN = {"GB": "£", "IE": "€"} | dict.fromkeys(("US", "CA", "AU", "NZ", "SG"), "$")
_CENTS = rf"(?P<cents>{TWO_DIGIT_WORDS}|oh (?:five|nine)\b|\d\d\b)"
_PRICE = re.compile(
    rf"(?<![\w$£€:.-])(?P<sign>[$£€])?(?P<whole>\d{{1,3}}|(?>{NUMBER_WORDS}))"
    rf"(?: (?P<unit>{'|'.join(_SIGNS)})s?(?: and)?)? {_CENTS}(?: cents| pence| p\b)?"
    r"(?![:.,-]?\d|-)(?= ?(?P<next>[a-z'.]*))",
    FLAGS,
)
_ENDS_A_PRICE = FUNCTION_WORDS.union([""], words("right please now plus extra still total"))
_OF_MONEY = re.compile(
    r"\b(?:costs?|prices?d?|fees?|fares?|pay|paid|charged?s?|copay|owe|how much|cheaper"
    r"|billed|(?:bill|balance) (?:is|was|of)|invoice|refund(?:ed)?|deposit|discount|spent"
    r"|(?:my|in) (?:card|cash))\b",
    FLAGS,
)
_OF_TIME = re.compile(
    r"\b(?:open|close|start|begin|end|come|arrive|leave|time|when|appointment)", FLAGS
)
_NO_PRICE_AFTER = re.compile(
    rf"(?:\b(?:at|until|till|by|before|after|from|in|since|room|suite|number|route|form|{MONTH}),?"
    rf"|\d(?:st|nd|rd|th)?,?|{ORDINAL_WORDS}|{NUMBER_WORDS}|\b(?:oh|the|my|an?|for)) $",
    FLAGS,
)
_BUYS = re.compile(
    rf" (?:for (?:an?|one|each|\w+s|children)\b|an? (?!m\b)|per |each\b"
    rf"|to (?!the |{NUMBER_WORDS})[a-z])",
    FLAGS,
)
_USUAL_CENTS = ("50", "75", "95", "99")


def write_prices(text: str, country: str, question: str = "") -> str:
    """`question` is ours, if `text` answers one."""
    sign, is_asked = _SIGN_IN.get(without_region(country), ""), bool(_OF_MONEY.search(question))
    return _PRICE.sub(lambda said: _written(said, sign, is_asked=is_asked), text)


def _written(said: re.Match[str], usual_sign: str, *, is_asked: bool) -> str:
    sign = said["sign"] or _SIGNS.get((said["unit"] or "").lower())
    follows = said["next"].lower()
    is_whole = follows.rstrip(".") in _ENDS_A_PRICE or (sign and not follows.endswith("s"))
    is_time = re.match(
        r" ?[ap]\.? ?m\b| in the (?:morning|afternoon|evening)", said.string[said.end() :], FLAGS
    )
    if is_time or not is_whole or not (sign or _is_about_money(said, is_asked=is_asked)):
        return said[0]
    return f"{sign or usual_sign}{int(number_value(said['whole']))}.{digits_of(said['cents'])}"


def _is_about_money(said: re.Match[str], *, is_asked: bool) -> bool:
    """The same words can be a time or a year, so the rest of the question decides."""
    text, before = said.string, said.string[max(0, said.start() - 40) : said.start()]
    if _NO_PRICE_AFTER.search(before):
        return False
    if is_asked or _OF_MONEY.search(before):
        return True
    is_for = said["next"] == "for" and digits_of(said["cents"]) in _USUAL_CENTS
    buys = is_for or _BUYS.match(text, said.end()) or _OF_MONEY.search(text)
    return bool(buys) and not _OF_TIME.search(text)
