"""An email address, typed or said: "ann dot lee at example dot com"."""

import re

from voicerag.tasks.formats.base import Format, Found, Hearing, in_digits
from voicerag.tasks.formats.codes import spelled_out
from voicerag.tasks.formats.spelled_words import SPELLING_CUE, join_letters, respelled
from voicerag.text.numerals import ONES
from voicerag.text.patterns import FLAGS
from voicerag.text.words import FUNCTION_WORDS

_MARKS = {
    "dot": ".", "period": ".", "point": ".", "full stop": ".", "underscore": "_",
    "under score": "_", "dash": "-", "hyphen": "-", "plus": "+",
}  # fmt: skip
_MARK = re.compile(rf"[ ,]*\b({'|'.join(_MARKS)})\b[ ,]*")
_ASIDE = re.compile(r",? ?\b(?:all )?(?:one word|lower ?case|no spaces?|the numbers?)\b,?")
_OH = re.compile(rf"(?<=\w )(?P<double>double )?oh (?=\d|{ONES})", FLAGS)
_INITIAL = re.compile(r"(?<![\w.'@])([A-Z])\.(?= [A-Z])")
_HINT = re.compile(r"\bwith (?:an?|two|double) [a-z]s?$")
_TYPED = re.compile(r"[\w.+'-]{0,64}\w@[\w-]+(?:\.[\w-]+)+")
_AT = re.compile(r",? ?@ ?|,? at(?: sign)?,? ")
# In "write to me at ann.lee at example.com", the first "at" has no domain after it.
_DOMAIN = re.compile(
    r"(?:(?!at )[\w-]+ ){0,2}[\w-]+(?:\.[\w-]+)++(?![+']|,? ?@|,? at [\w -]+\.[a-z]{2})"
)
_CUE = re.compile(r"\b(?:e-?mail|address)\b", FLAGS)
_LEAD_IN = FUNCTION_WORDS - {"a", "i", "an", "and", "will", "may"} | {
    *("it's", "that's", "email", "e-mail", "address", "use", "try", "sure", "okay", "ok", "yeah"),
    *("um", "uh", "oh", "well", "please", "right", "thanks", "alright", "course", "yep"),
    *("contact", "put", "write", "hi", "hello", "maybe", "probably", "think", "great"),
}
_ENDINGS = (".com", ".org", ".net", ".edu", ".gov", ".uk", ".ca", ".au", ".nz", ".ie")
_MAX_LOCAL_WORDS = 6


class Email(Format):
    pattern = r"[a-z0-9_+'-]+(?:\.[a-z0-9_+'-]+)*@(?:[a-z0-9][a-z0-9-]*\.)+[a-z]{2,}"
    description = "an address such as ann at example dot com"
    max_characters = 254

    def read_back(self, value: str) -> str:
        """Only spelling tells "ann" from "anne"."""
        return f"{value}, spelled {spelled_out(value.partition('@')[0].upper())}"

    def _find(self, text: str, hearing: Hearing) -> Found:
        said = _written(text)
        # Unasked, "book at example.com" is no address.
        if not (hearing.asked or "@" in text or _CUE.search(text)):
            return Found()
        addresses, start = [], 0
        for at in _AT.finditer(said):
            if at.start() >= start and (domain := _DOMAIN.match(said, at.end())):
                local = _local_part(said[start : at.start()], text, is_typed=at[0] == "@")
                addresses.append(f"{local}@{domain[0].replace(' ', '')}")
                start = domain.end()
        found = self._fitting(*addresses)
        if len(found.values) == 1 and SPELLING_CUE.search(said, start):
            return self._respelled(found.values[0], said[start:]) or found
        return found

    def _amended(self, old: str, repair: str, hearing: Hearing) -> Found:
        if (whole := self._find(repair, Hearing(hearing.today, asked=True))).values:
            return whole
        local, _, domain = old.partition("@")
        said = re.sub(r"^(?:it's|it is|that's) ", "", _written(repair)).rstrip(".")
        if re.fullmatch(r"\.[a-z]{2,}(?:\.[a-z]{2})?", said):
            return self._fitting(f"{local}@{domain.partition('.')[0]}{said}")
        if host := re.fullmatch(rf"(?:at |@|(?=\S+$))({_DOMAIN.pattern})", said):
            is_local = host[0] == host[1] and not said.endswith(_ENDINGS)  # As "ann.lee" is.
            return self._fitting(
                f"{said}@{domain}" if is_local else f"{local}@{host[1].replace(' ', '')}"
            )
        is_spelled = said != repair.lower().rstrip(".") and join_letters(repair) != repair
        return (self._respelled(old, said) if is_spelled else None) or Found()

    def _respelled(self, address: str, spelling: str) -> Found | None:
        local, _, domain = address.partition("@")
        letters = re.findall(r"[a-z]+", SPELLING_CUE.sub(" ", spelling))[-1:]
        parts = re.split(r"([^a-z]+)", local)
        if not (letters and (better := respelled(parts, letters[0]))):
            return None
        return self._fitting(f"{''.join(better)}@{domain}".lower())


def _written(text: str) -> str:
    if _TYPED.search(text) and not re.search(r"(?i)\b(?:dot|\w[ -]\w[ -]\w)\b", text):
        return text.lower()
    text = _OH.sub(lambda oh: "zero zero " if oh["double"] else "zero ", _INITIAL.sub(r"\1", text))
    said = _MARK.sub(lambda mark: _MARKS[mark[1]], join_letters(text).lower())
    return " ".join(
        re.sub(r"\. (?=com\b|org\b|net\b)", ".", in_digits(_ASIDE.sub("", said))).split()
    )


def _local_part(before: str, text: str, *, is_typed: bool) -> str:
    """The words before "at", back to where the sentence around them ends."""
    clauses = re.split(r"[,:;!?<(]|\. ", before)
    if is_typed:
        earlier, last = ["", "", *clauses[-1].split()][-2:]
        is_apart = earlier in _LEAD_IN or earlier == "and" or earlier.endswith(("'s", "'m"))
        if is_apart or earlier in last or not last.isalnum():
            return last
        # A recogniser leaves the space in "John Smith@". Any other word may or may not belong.
        if not re.search(rf"\b(?=[A-Z])(?i:{re.escape(earlier)}) (?=[A-Z\d])\w+@", text):
            return ""
    if _HINT.search(before):  # "Sarah with an H" is not spelled as it was heard.
        return ""
    # A recogniser writes the pause in "ann lee, 85" as a comma.
    goes_on = len(clauses) > 1 and clauses[-1].strip().isdigit()
    said = " ".join(clauses[-1 - goes_on :]).split()
    said = said[said[:1] == ["and"] :]
    start = max((at + 1 for at, word in enumerate(said) if word in _LEAD_IN), default=0)
    local = said if len(said) == 1 else said[start:]
    return "".join(local) if len(local) <= _MAX_LOCAL_WORDS else ""
