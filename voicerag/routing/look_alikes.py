"""Rules for what only sounds like a request for a task: "cancel my insurance", "don't cancel"."""

import re
from collections.abc import Sequence

from voicerag.routing.utterance import Utterance, gist, plain
from voicerag.text.days import DAY_PHRASE
from voicerag.text.words import content_stems, stem

_FRAME = re.compile(
    r"^(?:(?!\bnot\b).)*?\b"
    r"(?:(?:like|want|need|have|hoping|calling|going|wish|able|possible|trying) (?:you )?to"
    r"|(?:can|could|would|will|may) (?:you|i|we)|(?:if|think) (?:you|i|some\w+) could"
    r"|(?:do|would) you mind|would like|i (?:want|need))"
    r" (?:please |just )?|\b(?:please|kindly|for me|thanks|thank you)\b"
)
# Who is to do it does not matter: "ask a nurse to call me" is "call me".
_AGENT = re.compile(
    r"^.*?\b(?:get|have|ask|tell|can|could|would|like|need|want|for) (?:an?|the|my|some\w+|them)\b"
    r"(?: \w+){0,2}? (?:be able )?(?:to )?(?=\w+ (?:back to )?me\b)"
)
_LOOSE = frozenset({"a", "an", "the", "my", "our", "that", "this", "to", "i", "for", "of", "it"})
_WHEN = re.compile(
    r"\b(?:today|tomorrow|tonight|morning|afternoon|evening|next|week|later|soon|now|at|on|in|as"
    r"|possible|upcoming|o'clock|any ?more|get|have|[ap] ?m|\w*\d\w*)\b"
)
_UNWANTED = re.compile(
    r"\b(?:(?:do|did|would) not|never|no need|stop|already|if i(?! could| can)"
    r"|(?:was|were|got|been|^i|^you|^they|^someone) (?!need|want|hop|wonder)\w+ed)\b"
)
_OBJECT = re.compile(
    r"(\w+)(?<!\babout)(?<!\bfor)(?<!\bwith)(?<!\bon)(?<!\bat)(?<!\bregarding) "
    r"(my|our|your|the|that|this) (?!name\b|\w+(?: \w+)? to \w+ (?:me|us)\b)(.+?)"
    r"(?= (?:for|to|on|at|with|about|and|because|from|so|off|back|up|please|that|if|as|i|we"
    r"|when|once|before|after|by|until|thanks?)\b|$)"
)
# Small models take any change to a thing for any other change to it.
_OTHER_VERBS = re.compile(
    r"\b(?:reschedul\w+|postpon\w+|move|push|delay|change|switch|swap|confirm|extend|renew|undo"
    r"|restore|reinstate|rebook|remind\w*|running late)\b"
)
_ARRANGING = frozenset({"request", "ask", "arrang", "set", "up", "pleas", "you", "also", "still"})
_DETAILS = re.compile(r"(?<=.{8}) (?:from|about|(?:that )?i (?:made|have))\b.*")
# "I have a question about my bill, so please call me" asks no question yet.
_HAS_A_QUESTION = re.compile(r"(?i)\bquestions? about\b")
_MAY_I = re.compile(r"(?:can|could|may) (?:i|we)\b|is it possible")
_WANTS_A_DETAIL = re.compile(
    r"\b(?:need|want|get|give|have|like) (?:me )?(?:the|your|their) "
    r"(?:\w+ ){0,4}(?:number|address)\b"
)
_OPEN_QUESTION = re.compile(r"(?:how(?! about)|what(?! i )|why(?! do not| not)|which|who|where)\b")
_DECLINED = r"\b(?:do not|no longer|not going to)(?: (?:want|need|wish)(?: you)? to)? "


class RequestRules:
    """Tells a request for one task from its look-alikes, by the words of its examples."""

    def __init__(self, label: str, examples: Sequence[str]) -> None:
        self._verb = re.escape(plain(label).partition(" ")[0])
        self._keys = {_bare_request(gist(example)) for example in examples} - {()}
        self._vocabulary = {word for key in self._keys for word in key}
        self.subjects = {word for example in examples for word in content_stems(example)}

    def is_example(self, said: str) -> bool:
        """Whether it is one of the examples, however politely put and for whichever day."""
        return _bare_request(said) in self._keys and self.may_request(said)

    def excludes(self, said: Utterance) -> bool:
        """Whether it only asks how or why, or names the task only to decline it."""
        if all(_OPEN_QUESTION.match(clause.gist) for clause in said.clauses if clause.gist):
            return True
        rest, declined = re.subn(rf"{_DECLINED}{self._verb}\b", "", said.plain)
        return bool(declined) and not re.search(rf"\b{self._verb}\b", rest)

    def may_request(self, said: str) -> bool:
        # "Cancel my insurance" is about something that no example names.
        phrases = [
            phrase
            for verb, determiner, phrase in _OBJECT.findall(said)
            if determiner in ("my", "our", "your") or stem(verb) in self.subjects
        ]
        heads = {head for phrase in phrases for head in content_stems(_timeless(phrase))[-1:]}
        if heads and self.subjects.isdisjoint(heads):
            return False
        if any(stem(verb) not in self.subjects for verb in _OTHER_VERBS.findall(said)):
            return False
        # "Can I cancel online?" asks about a rule; "can I cancel Friday's visit?" does not.
        if _MAY_I.match(said):
            own = _OBJECT.sub(r"\1", _DETAILS.sub("", said))
            key = _bare_request(own)
            # "Can I call?" is not "call me", though "can I have a call?" is.
            verb = stem(_FRAME.sub("", said).partition(" ")[0])
            is_reversed = any(known[:2] == (verb, "me") for known in self._keys)
            return not is_reversed and (self._vocabulary | _ARRANGING).issuperset(key)
        return not _UNWANTED.search(said) or bool(re.search(r"\bany ?more\b|not be able", said))


def wants_facts(said: Utterance) -> bool:
    if _HAS_A_QUESTION.search(said.text):
        said = Utterance(_HAS_A_QUESTION.sub("", said.text))
    return said.asks_for_facts or bool(_WANTS_A_DETAIL.search(said.gist))


def _timeless(said: str) -> str:
    return _WHEN.sub("", DAY_PHRASE.sub("", said))


def _bare_request(said: str) -> tuple[str, ...]:
    """What is asked for, without how politely or for when."""
    bare = _timeless(_FRAME.sub("", _AGENT.sub("", said)).replace("'s", ""))
    return tuple(stem(word) for word in bare.split() if word not in _LOOSE)
