"""Splitting prose into sentences."""

import re

from voicerag.text.days import DAY_PHRASE
from voicerag.text.streets import street_ends_sentence
from voicerag.text.words import FUNCTION_WORDS

_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
_OPENERS = "\"'“‘([*_"
NOTE_MARK = r"(?:\*{1,4}|[†‡]{1,2}|\[\d{1,3}\])"
_STOP = re.compile(rf"(?P<stop>[.!?…])[\"'”’)\]*_]*{NOTE_MARK}{{0,2}}$")
_DOTTED = re.compile(r"(?:[a-z]{1,2}\.)+[a-z]")
_MERIDIEM = re.compile(r"(?<![a-z])[ap]\.m$")
_NEVER_LAST = re.compile(
    r"mr|mrs|ms|mx|prof|rev|hon|sgt|capt|lt|gov|sen|e\.g|i\.e|vs|cf|attn|drs|incl|excl|sq|cu"
)
_BEFORE_NUMBER = re.compile(
    r"nos?|ext|x|tel|ph|fax|rm|apt|fig|sec|vol|pp?|approx|est|min|max|hrs?|rs|fl"
    r"|ft|yds?|mi|lbs?|oz|gal|qt|yrs?|mos?|wks?|mins|rte?|hwy|ste|bldg|ch|para"
)
_ABBREVIATION = re.compile(
    r"dr|st|mt|ft|ste|ave|blvd|rd|ln|hwy|pkwy|bldg|dept|inc|ltd|co|corp|jr|sr|etc|approx|appt"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|mon|tues?|wed|thur?s?|fri|sat|sun"
    r"|fr|br|msgr|col|gen|maj|cpl|pres|rep|supt|atty|asst|assoc|univ|rte?"
)
_LETTER_LABEL = re.compile(
    r"part|plan|vitamin|hepatitis|hep|type|class|building|lot|suite|room|gate|level|zone|group"
    r"|schedule|form|entrance|wing|floor|section|appendix|option|and|or"
)
_STARTERS = FUNCTION_WORDS | {"please", "call", "bring", "ask", "see", "however", "otherwise"}
_ZONE = re.compile(r"(?:[ECMP][SD]?T|GMT|UTC|Eastern|Central|Mountain|Pacific)\b")
_MORE_DAYS = re.compile(
    r"\W*$|[.;)]|,|\s(?:only|and|or|but|except|in|at|by|for|with|during|from)\b"
)
_LOOKAHEAD_WORDS = 12


def split_sentences(text: str) -> list[str]:
    """Sentences with their white space collapsed. A blank line always ends one."""
    sentences = []
    for paragraph in _PARAGRAPH_BREAK.split(text):
        tokens = paragraph.split()
        first = 0
        for at in range(len(tokens)):
            if at + 1 == len(tokens) or _ends_sentence(tokens, first, at):
                sentences.append(" ".join(tokens[first : at + 1]))
                first = at + 1
    return sentences


def _ends_sentence(tokens: list[str], first: int, at: int) -> bool:
    stop = _STOP.search(tokens[at][-12:])
    if not stop:
        return False
    word = tokens[at][: -len(stop[0])].lstrip(_OPENERS)
    following = tokens[at + 1].lstrip(_OPENERS)
    if re.fullmatch(NOTE_MARK, tokens[at + 1]):
        return at + 2 < len(tokens) and not tokens[at + 2][0].islower()
    if not following or following[0] in ".,;:)-–—&/":
        return False
    if following[0].islower() and not re.match(r"[a-z][A-Z]|www\.|http", following):
        return False
    if stop["stop"] != ".":
        return True
    if at == first and re.fullmatch(r"\d{1,2}|[A-Za-z]", word):
        return False  # the marker of a list item
    bare = re.split(r"[-–]|(?<!\w{4})/", word)[-1].lower()
    if at == first and bare == "no":
        return True
    if _NEVER_LAST.fullmatch(bare) or (following[0].isdigit() and _BEFORE_NUMBER.fullmatch(bare)):
        return False
    if _MERIDIEM.search(bare):
        return _ends_after_time(tokens[at + 1 : at + _LOOKAHEAD_WORDS])
    if len(word) == 1 and word.isupper() and not _LETTER_LABEL.fullmatch(tokens[at - 1].lower()):
        return _starts_sentence(following)
    if bare in ("st", "dr"):
        earlier = " ".join(tokens[max(first, at - _LOOKAHEAD_WORDS) : at])
        later = " ".join(tokens[at + 1 : at + _LOOKAHEAD_WORDS])
        if street_ends_sentence(f"{earlier} ", word, f" {later}"):
            return True
    if _DOTTED.fullmatch(bare) or (_ABBREVIATION.fullmatch(bare) and word[-len(bare)].isupper()):
        return _starts_sentence(following) and not (bare == "dr" and at == first)
    return bare not in ("etc", "approx", "appt") or following[0].isupper()


def _starts_sentence(word: str) -> bool:
    """Whether a capitalised word is more likely to open a sentence than to continue a name."""
    bare = re.split(r"['’,]", word)[0].lower()
    return bare in _STARTERS and bare != "may"


def _ends_after_time(following: list[str]) -> bool:
    """Tells "9 a.m. Monday to Friday" from "9 a.m. Saturday hours are shorter"."""
    rest = " ".join(following)
    if not rest[0].isupper() or _ZONE.match(rest):
        return False
    days = DAY_PHRASE.match(rest)
    if not days:
        return not re.match(r"[A-Z][a-z]{2,8}\.? \d{1,2}\b", rest)
    after = rest[days.end() :]
    if re.match(r",? (?:we|you|it|they|there|our)\b|,? the \w+ (?:is|opens|closes)", after):
        return True
    return not _MORE_DAYS.match(after)
