"""What a line of text looks like when no markup says what it is."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

from voicerag.documents.marks import CROSSED_BOXES, CROSSES, EMPTY_BOXES, TICKS
from voicerag.documents.tree import Bullet, Line
from voicerag.text.sentences import NOTE_MARK
from voicerag.text.words import FUNCTION_WORDS, words

# A cross between numbers multiplies them.
BOX = (
    rf"(?!(?<=\d)[✖✕]|(?<=\d )[✖✕] ?\d)[{TICKS}{CROSSES}{EMPTY_BOXES}{CROSSED_BOXES}]"
    r"|(?<!\S)\[(?:_| ?[ xX✓✔]? ?)\](?![(\[])|^\([ x]\)(?= \w)|^■"
)
# A list under "Not covered" means the opposite without its heading.
NEGATING = re.compile(r"\b(?:not|no|never|exclu\w+|prohibited|banned|forbidden)\b|n['’]t\b", re.I)
# Word's bullets come out of a PDF as private-use characters.
_BULLET = re.compile(r"(?:[-*+–—]\s+|[•◦▪▫●○‣⁃·➢►\uf000-\uf0ff]\s*|o\t)(?=\S)")
_BOXED = re.compile(rf"(?:{BOX})\s*\S")
_NUMBER = re.compile(r"(?:\d{1,2}\.|\(?(?:\d{1,2}|[a-h])\))\s+(?=\S)")
_LABELLED = re.compile(r"[^\s:.,][^:.,]{0,40}:\s+\S")
_STATES_A_FACT = re.compile(
    r"\b(?:is|are|was|has|have|will|can|cannot|must|may|do|does|not|no|we|please|closed|free"
    r"|only|available|required|accepted|allowed|welcome[d]?(?! to))\b",
    re.IGNORECASE,
)
_NAMES_A_TOPIC = re.compile(r"(?:what|when|where|who|why|how|if)\b", re.IGNORECASE)
_FIGURE = re.compile(
    r"[$£€]\s?\d|\d\s?(?:[ap]\.?m\b|%|cents?\b)|\d:\d\d|\d{3}[-. ]\d{4}|@|://", re.I
)
_FACT = re.compile(
    r"[$£€]\s?\d|\d\s?[$£€]|\d\s?[ap]\.?m\b|\d:\d\d|\w@\w|\b\d{3}\)?[-. ]\d{4}\b"
    r"|\b0\d{1,4} ?\d{3,4} ?\d{3,4}\b"
    r"|\+\d[\d ()-]{7}|\b\d{10}\b|\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*:? \d\d? ?(?:[-–]|to) ?\d",
    re.IGNORECASE,
)
STREET = re.compile(
    r"\b\d{1,5}[A-Za-z]?,? (?:[A-Z\d][\w.'’]* ){1,4}(?:St(?:reet)?|Ave(?:nue)?|R(?:oa)?d|Lane|Ln"
    r"|Dr(?:ive)?|Blvd|Boulevard|Way|Place|Square|Court|Close|Terrace|Crescent|Highway|Parkway)\b"
    r"|\bP\.? ?O\.? Box \d"
)
POSTCODE = re.compile(
    r"\b(?:[A-Z]{2},? \d{5}|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d"
    r"|(?:NSW|VIC|QLD|[SW]A|TAS|ACT|NT) \d{4})\b"
)
# Everything that a price, a time, a phone number or an email address is written with.
_VALUE_PARTS = re.compile(
    r"(?<!\S)[^\s@]++@\S+|(?:/ ?|\bper |\ba )[a-z]+|\d+|[\W_]"
    r"|(?<![a-z])(?:[ap]\.?m|noon|midnight|to"
    r"|from|and|or|until|each|only|ext|usd|gbp|eur|cad|aud|closed|free|pp|(?:month|year)ly)\b",
    re.IGNORECASE,
)
_FINITE = re.compile(
    r"\w (?:is|are|will|must|cannot|required|closed)\b"
    r"|(?i:^we\b|^closed (?:on|in|for|until|from|\w+days?)\b|\b(?:is|are|now) (?:open|closed)\b)"
)
_MARKS_AT_END = re.compile(rf"{NOTE_MARK}{{1,2}}$")
_LONGEST_UNWRAPPED_WORDS = 7
_INVISIBLE = re.compile(
    r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060\ufe0f\ufeff"
    r"\ud800-\udfff]"
)
# Where there are no styles, people strike text out with a combining stroke after each character.
_STROKED = re.compile(".[\u0335\u0336]+")
_BESIDE_FRACTION = re.compile(r"(?<=\d)(?=[¼½¾⅐-⅞])|(?<=[¼½¾⅐-⅞])(?=\d)")
_LIGATURES_AND_WIDE_FORMS = [*range(0xFB00, 0xFB07), *range(0xFF01, 0xFF5F)]
_LOOK_ALIKES = {0x2010: "-", 0x2011: "-"} | {
    code: unicodedata.normalize("NFKC", chr(code)) for code in _LIGATURES_AND_WIDE_FORMS
}


def plain(text: str) -> str:
    """One line, single spaces, and nothing invisible."""
    visible = _INVISIBLE.sub("", text)
    if not visible.isascii():
        visible = unicodedata.normalize("NFC", _STROKED.sub("", visible).translate(_LOOK_ALIKES))
        visible = _BESIDE_FRACTION.sub(" ", visible)
    return " ".join(visible.split())


def as_item(line: str, depth: float = 0) -> Line | None:
    """The line as a list item, if it opens with a typed bullet or number. A box stays."""
    line = line.strip()
    for marker in (_BULLET, _NUMBER):
        if found := marker.match(line):
            return Line.of(line[found.end() :], bullet=Bullet(marker is _NUMBER, depth))
    return Line.of(line, bullet=Bullet(depth=depth)) if _BOXED.match(line) else None


def ends_sentence(text: str) -> bool:
    return _MARKS_AT_END.sub("", text).rstrip("\"'”’) ").endswith((".", "!", "?"))


def holds_fact(text: str) -> bool:
    """Whether it gives a price, a time, a phone number, or an email or postal address."""
    return bool(_FACT.search(text)) or is_address(text)


def is_address(text: str, *, whole: bool = False) -> bool:
    """`whole` if it must have both a street and a postcode."""
    return (all if whole else any)(part.search(text) for part in (STREET, POSTCODE))


def has_postcode(text: str) -> bool:
    return bool(POSTCODE.search(text))


def is_value(text: str) -> bool:
    """Whether it is a price, time or number that does not say what it is for."""
    has_value = _FACT.search(text) or re.fullmatch(r"closed|free|\d\d? ?[-–] ?\d\d?", text, re.I)
    return bool(has_value) and not _VALUE_PARTS.sub("", text)


def states_something(text: str) -> bool:
    """Whether it is a sentence, even without a full stop."""
    return len(text.split()) >= 3 and bool(_FINITE.search(text)) and not _NAMES_A_TOPIC.match(text)


def is_labelled(line: str) -> bool:
    return bool(_LABELLED.match(line)) and not line[0].islower()


def join_lines(lines: Sequence[str]) -> str:
    """Wrapped lines are joined by a space, and short ones, as of an address, by a comma."""
    joints = (" " if _runs_on(line, following) else ", " for line, following in pairwise(lines))
    return "".join(line + joint for line, joint in zip(lines, [*joints, ""], strict=False))


def _runs_on(line: str, following: str) -> bool:
    parts = line.split()
    if line.endswith((",", ";", ":", "-", "–", "&")) or following.startswith(("(", "&", "-", "–")):
        return True
    if ends_sentence(line):
        return not (is_address(line) and is_address(following))
    if following[0].islower() and not re.match(r"\S*(?:@|www\.)", following):
        return True
    return len(parts) > _LONGEST_UNWRAPPED_WORDS or parts[-1] in _LINKING_WORDS


def is_entry(line: str) -> bool:
    """Whether it is a line such as "Friday: 9 to 6", which no wrapping made."""
    last_word = line.rsplit(maxsplit=1)[-1] if line.strip() else ""
    if not last_word or line[0].islower() or line.endswith(",") or last_word in _LINKING_WORDS:
        return False
    if _LABELLED.match(line):
        return len(line.split()) <= 14
    has_figure = _FIGURE.search(line) or last_word.lower() in ("closed", "free")
    return bool(has_figure) and len(line.split()) <= 9 and not _has_verb(line)


_LINKING_WORDS = FUNCTION_WORDS - {"am", "only", "each", "no", "yes", "over", "under", "up"}


def _has_verb(line: str) -> bool:
    return any(
        word in words(line) for word in ("is", "are", "has", "have", "we", "you", "costs", "the")
    )


def could_be_heading(text: str) -> bool:
    """Whether emphasis on this text would make it a heading, and not a stressed fact."""
    if text.endswith("?"):
        return len(text.split()) <= 60
    is_sentence = _MARKS_AT_END.sub("", text).endswith((".", "!", ",", ";"))
    return len(text.split()) <= 25 and not is_sentence and not _FIGURE.search(text)


def reads_as_heading(text: str) -> bool:
    """Whether the wording alone makes it a heading."""
    if not could_be_heading(text) or not text[:1].isupper():
        return False
    if text.endswith("?"):
        return text.count(". ") <= 1
    if len(text.split()) > 8 or text.endswith(":") or _LABELLED.match(text):
        return False
    return bool(_NAMES_A_TOPIC.match(text)) or not _STATES_A_FACT.search(text)


def wraps(line: str, following: str, *, full: bool) -> bool:
    """Whether `following` goes on with `line`; `full` if its first word had no room there."""
    if following[:1].islower() and (full or not ends_sentence(line)):
        return True
    if ends_sentence(line) and following.endswith("?") and reads_as_heading(following):
        return False
    return full and not (is_entry(line) and is_entry(following))


def unwrap(line: str, following: str) -> str:
    broken_at_hyphen = re.search(r"\w[-‐–\xad]$", line[-2:]) and not re.match(
        r"(and|or) ", following
    )
    return line + following if broken_at_hyphen else f"{line} {following}"
