"""A person's name, said or spelled."""

import re
from dataclasses import replace
from datetime import date

from voicerag.query.relative_days import day_in
from voicerag.tasks.formats.base import Format, Found, Hearing
from voicerag.tasks.formats.codes import spelled_out
from voicerag.tasks.formats.spelled_names import with_spellings
from voicerag.tasks.formats.spelled_words import likeness, spellings_in
from voicerag.text.dates import RELATIVE_DAY
from voicerag.text.days import DAY_NAMES
from voicerag.text.words import FUNCTION_WORDS, words
from voicerag.understanding.smalltalk import kinds_in
from voicerag.understanding.utterance import Utterance, plain

_CUE = re.compile(
    r"(?i)\b(?:(?<!first )(?<!last )name(?: is|'s| should be|:)|(?:under|in) the name(?: of)?"
    r"|(?:put it|booked) under|ask for)\s+"
)
_WEAK_CUE = re.compile(
    r"(?i)\b(?:this is|it is|it'?s|i am|i'?m|should be|i said|under"
    r"|^that'?s|^(?:that|it) would be)\s+"
)
_FOR = re.compile(r"(?i)\b(?:for|tell|let)\s+")
_ASKS_WHO_FOR = re.compile(r"\bwho\b(?! am i).*\b(?:for|to)\W*$|recipient")
_PART = re.compile(
    r"(?i),? ?(?:and )?(?:my |the )?\b(?:(?:first|last|family) name|surname)(?: is|'s)?,? "
)
_OPENER = re.compile(r"(?i)^(?:(?:yes|yeah|no|sure|ok|okay|hi|hello|oh|um|uh|well|but|and)\b\W*)+")
_PREAMBLE = re.compile(r"([^,.?!]+)[,.?!] +(?=\w)")
_THINKING = re.compile(r"sure thing|no problem|let's see|(?:my|the|full) name")
_LAST_FIRST = re.compile(
    r"(?i)^(?:my |the )?(?:(?:last|family) name|surname)(?: is)? (?P<last>[^,]+?),? (?:and )?"
    r"(?:my |the )?first name(?: is)? (?P<first>[^,.]+)"
)
# A recogniser writes a pause within a name as a comma or a full stop.
_PAUSED = re.compile(
    r"^(?P<word>[A-Z][a-z]{2,})(?<!Mrs)[,.] (?!(?:Dr|Mrs?|Ms|Just)\b)"
    r"(?P<rest>(?:[A-Z][a-z'-]+ ?){1,3})(?=[,.]|$)"
)
_NO_SUCH_LETTER = re.compile(r"(?i)\b(?:with )?no (?=[eh](?: (?:at|on) the end)?\W*$)")
_HESITATION = re.compile(r",? \b(?:u+m+|u+h+|erm?)\b,? ")
_FRESH_START = re.compile(r", (?:u+m+|u+h+|erm?|well), (?=[A-Z][a-z]+ [A-Z])")
_END = re.compile(
    r"(?i)[,;:!?\d]|(?<=\w{3})(?<!mrs)\.|\s(?:and|at|on|my|please|thanks?|here|for|from|with|that"
    r"|about|calling|speaking|saying|know|i(?=['\s]))\b"
)
_NAMES_IF_CAPITALISED = frozenset(words("an back do he so to"))
_NOT_NAMES = FUNCTION_WORDS.union(words("wrong right number name cancel")).difference(
    words("will may a i"), _NAMES_IF_CAPITALISED
)
_MAX_WORDS = 5
_MAX_CUES = 4
_MISHEARD = 0.6
_PARTICLES = frozenset(words("al bin da de del della den der di du el ibn la le ten ter van von"))


class Name(Format):
    pattern = r"\p{L}[\p{L}\p{M} .'-]*"
    description = "just a first and last name"

    def accepts(self, value: str) -> bool:
        parts = plain(value).split()
        is_short = len(parts) <= _MAX_WORDS and len(value) > 1
        is_day = value in DAY_NAMES or RELATIVE_DAY.fullmatch(value)
        is_words = _NAMES_IF_CAPITALISED.issuperset(parts) or not _NOT_NAMES.isdisjoint(parts)
        return is_short and not (is_day or is_words) and super().accepts(value)

    def find(self, text: str, today: date, *, asked: bool, previous: str = "") -> Found:
        text = _HESITATION.sub(
            " ", _FRESH_START.sub(", sorry, ", text.lower() if text.isupper() else text)
        )
        text = _NO_SUCH_LETTER.sub("without ", text)
        return super().find(text, today, asked=asked, previous=previous)

    def described(self, value: str, spelled: frozenset[str]) -> str:
        """Bloom and Blume sound the same, so what the caller spelled is spelled back."""
        letters = [
            spelled_out(word.upper().replace("'", "")) for word in value.split() if word in spelled
        ]
        spelling = f", spelled {', then '.join(letters)}" if letters else ""
        return super().described(value, spelled) + spelling

    def _find(self, text: str, hearing: Hearing) -> Found:
        text = _in_one_piece(_OPENER.sub("", _without_preamble(text.strip())))
        cue, weak_cue = self._cues(text, asked=hearing.asked)
        # Unasked, "this is Sam" gives a name and "this is urgent" does not.
        for start in [cue] if cue else [*weak_cue[:_MAX_CUES], *[None] * hearing.asked]:
            rest = _PART.sub(" ", text[start.end() :] if start else text)
            said, spelled = with_spellings(rest, _first_words)
            is_capitalised = all(word[0].isupper() for word in _first_words(rest))
            # Where capitals are in use, "I'm driving" and "I'm a new patient" give no name.
            is_remark = start and text[0].isupper() and (len(said) == 1 or said[:1] == ["a"])
            is_meant = is_capitalised or (
                (cue or (hearing.asked and (spelled or not is_remark)))
                and _NAMES_IF_CAPITALISED.isdisjoint(map(str.lower, said))
            )
            if is_meant and self.accepts(name := _capitalised(" ".join(said))):
                return Found((name,), spelled=frozenset(map(_capitalised, spelled)))
        has_capitals = bool(re.search(r"\s[A-Z][a-z]+ [A-Z][a-z]", text))
        return Found(is_doubtful=hearing.asked and has_capitals)

    def _amended(self, old: str, repair: str, hearing: Hearing) -> Found:
        repair = _OPENER.sub("", repair.strip())
        spelling = re.sub(r"(?i)^(?:my|the) name(?: is|'s) ", "", _PART.sub(" ", repair))
        said, spelled = with_spellings(f"{old}, {spelling}", _first_words)
        if spelled and len(said) == len(old.split()):
            return Found(self._fitting(_capitalised(" ".join(said))).values, spelled=spelled)
        found = self._find(repair, Hearing(hearing.today, asked=True))
        if len(found.values) != 1 or (self._is_recipient and _CUE.search(repair)):
            return Found()
        names, new = old.split(), found.values[0]
        # Of equally likely words, the last is the one corrected.
        nearest, at = max(
            (likeness(word, other), at) for at, word in enumerate(names) for other in new.split()
        )
        if part := _PART.search(repair):
            nearest, at = 1, 0 if "first" in part[0].lower() else -1
        # Capitals tell "sorry, Beth Park" from "sorry, bad line".
        is_name = new in repair if hearing.has_capitals else hearing.asked
        if nearest < _MISHEARD and not (is_name and (hearing.asked or " " in new)):
            return Found((old,) if hearing.asked else ())
        if " " in new:
            return found
        names[at if nearest >= _MISHEARD else -1] = new
        return replace(found, values=self._fitting(" ".join(names)).values)

    def _cues(self, text: str, *, asked: bool) -> tuple[re.Match[str] | None, list[re.Match[str]]]:
        named_for = list(_FOR.finditer(text)) if _ASKS_WHO_FOR.search(self.context.topic) else []
        if self._is_recipient and not asked:
            return None, named_for
        # In "Bloom, it's B L U M E" and "Ann Lee, it's Ann with an E" the name comes first.
        spelled_at = {spelling.start for spelling in spellings_in(text)}
        weak = [
            cue
            for cue in _WEAK_CUE.finditer(text)
            if not cue.start() or not (cue.end() in spelled_at or _says_again(cue))
        ]
        return _CUE.search(text), named_for + weak

    @property
    def _is_recipient(self) -> bool:
        """Then "my name is" belongs to another parameter."""
        return bool(self.context.rivals and _ASKS_WHO_FOR.search(self.context.topic))

    def _deniable(self, text: str, said: str) -> list[str]:
        """Any word could be a name, so a denied one was said before or fills its clause."""
        stretches = super()._deniable(text, said)
        return [one for one in stretches if f" {one.lower()} " in said] or stretches[-1:]


def _without_preamble(text: str) -> str:
    """Less the "Good morning," or "My name?" that comes first."""
    while first := _PREAMBLE.match(text):
        said = Utterance(first[1])
        is_letter = len(said.plain) <= 1
        if is_letter or not (kinds_in(said) or _THINKING.fullmatch(said.plain)):
            break
        text = text[first.end() :]
    return text


def _in_one_piece(text: str) -> str:
    """From "Bond, James Bond", "John. Smith." and "last name Smith, first name John"."""
    text = _LAST_FIRST.sub(r"\g<first> \g<last>", text)
    paused = _PAUSED.match(text)
    if not paused or spellings_in(paused[0]) or kinds_in(Utterance(paused["rest"])):
        return text
    rest, names = text[paused.start("rest") :], paused["rest"].split()
    if paused["word"] in names:
        return rest
    is_last_name = len(names) == 1 and not day_in(names[0])
    return f"{paused['word']} {rest}" if is_last_name else text


def _says_again(cue: re.Match[str]) -> bool:
    again = words(" ".join(_first_words(cue.string[cue.end() :])))
    return len(again) == 1 and again[0] in words(cue.string[: cue.start()])


def _first_words(text: str) -> list[str]:
    return _END.split(text.strip(" ,"))[0].strip(" .").split()


def _capitalised(name: str) -> str:
    if name.islower() or name.isupper():
        return name.title()
    return " ".join(w.title() if w.islower() and w not in _PARTICLES else w for w in name.split())
