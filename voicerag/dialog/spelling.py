""" "Spell that": the names, addresses and codes of the last reply, letter by letter."""

import re

from rapidfuzz import fuzz, process

from voicerag.speech.spoken_form import spell_out
from voicerag.text.days import days_in
from voicerag.text.sentences import split_sentences
from voicerag.text.written_dates import MONTH_NAMES
from voicerag.understanding.utterance import Utterance

WHICH_WORD = "Which word shall I spell? Say spell, and then the word."
_WHAT = re.compile(
    r"(?:\bhow is (?=.+ spel)|\bspell(?:ing)?(?: of| out)? )(?P<what>.+?)"
    r"(?: (?:out|back|for me|again|please|slowly|spelled|spelt))*$"
)
_WHATEVER_WAS_SAID = re.compile(
    r"that|it|this|them|please|(?:that|the|my|your|his|her|their)(?: [\w']+){1,2}"
)
_ADDRESS = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+|\b(?:[\w-]+\.)+[a-z]{2,}\b(?:/[\w/-]*\w)?")
# A sentence's first word has a capital anyway, so it counts only before another name.
_NAME_OR_CODE = re.compile(
    r"(?<=\s)[A-Z][\w'’-]*\w|^[A-Z][\w'’-]*\w(?= [A-Z][a-z])|\b(?=\w*\d)(?=\w*[A-Z])\w{3,}\b"
)
_WORD = re.compile(r"[^\W_][\w'’-]*")
_OPENS_A_SENTENCE = {"on", "in", "at", "for", "from", "the", "our", "ask", "call", "see", "visit"}
_MOST_SPELLED = 8
_SAME_WORD = 75


def spelling(said: Utterance, last_reply: str) -> str | None:
    """None if the turn asks for the spelling of a word that we never said."""
    what = named["what"] if (named := _WHAT.search(said.gist)) else "that"
    if _WHATEVER_WAS_SAID.fullmatch(what):
        addresses, names = _ADDRESS.findall(last_reply), _names_in(last_reply)
        wanted = (names or addresses) if what.endswith("name") else (addresses or names)
        if not wanted and what.startswith("your "):
            return None  # "Spell your email address" first needs the address.
    elif not (wanted := _as_written(what.split(), last_reply)):
        return None
    spelled = (f"That is {each}: {spell_out(each)}" for each in list(dict.fromkeys(wanted)))
    return " ".join(list(spelled)[:_MOST_SPELLED]) or WHICH_WORD


def _names_in(reply: str) -> list[str]:
    found = (word for each in split_sentences(reply) for word in _NAME_OR_CODE.findall(each))
    names = (word for word in found if not days_in(word) and word not in MONTH_NAMES)
    return [word for word in names if word.lower() not in _OPENS_A_SENTENCE]


def _as_written(heard: list[str], reply: str) -> list[str]:
    """All the words or none: "spell it with a K" gives a spelling. One may be misheard."""
    said = _WORD.findall(reply)
    nearest = [
        process.extractOne(
            word, said, scorer=fuzz.ratio, processor=str.lower, score_cutoff=_SAME_WORD
        )
        for word in heard
    ]
    return [match[0] for match in nearest if match] if all(nearest) else []
