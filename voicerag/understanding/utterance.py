"""What a caller said, normalised once, and whether it has the form of a question."""

import re
from functools import cached_property

from voicerag.inference.interfaces import Embedder, Vectors
from voicerag.text.words import words

_MAX_CLAUSES_EMBEDDED = 6
_EXPANSIONS = tuple(
    (re.compile(short), long)
    for short, long in (
        (r"\b(?:can'?t|cannot)\b", "can not"),
        (r"\bwon'?t\b", "will not"),
        (r"\b(is|are|was|were|do|does|did|has|have|had|could|would|should)n'?t\b", r"\1 not"),
        (r"\bi'?m\b", "i am"),
        (r"\b(it|that|what|who|where|when|how|there|here|he|she|name)'s\b", r"\1 is"),
        (r"\b(that|what|there|he|she)s\b", r"\1 is"),
        (r"'re\b", " are"),
        (r"'ve\b", " have"),
        (r"'ll\b", " will"),
        (r"\b(what|how)'d\b", r"\1 did"),
        (r"'d\b", " would"),
        (r"\bwanna\b", "want to"),
        (r"\bgonna\b", "going to"),
        (r"\bgotta\b", "have to"),
        (r"\bo k\b|\bok\b", "okay"),
        (r"\b(?:u+m+|u+h+(?! huh| uh)|erm?)\b(?<!uh uh)", ""),
    )
)
_OPENERS = re.compile(
    r"^(?:(?:hi|hello|hey|good (?:morning|afternoon|evening)|there(?= (?:i|can|could|please)\b)"
    r"|oh|okay|so|well|yes|yeah|and|but|also|actually|sorry|excuse me|thanks|thank you|please|just"
    r"|now|kindly|go ahead and) )+"
)
_CLAUSE_BREAK = re.compile(
    r"[,;:!?]|\.(?=\s|$)|\s(?:and|but|because|so(?! much| many))\s", re.IGNORECASE
)
_WH = r"(?:what|when|where|which|who|whom|whose|why|how)"
_SUBJECT = r"(?:i|you|we|they|he|she|it|there|the|an?|my|your|our|this|that|any\w*|some\w*)"
_ABLE_FOR_ME = r".* able to \w+ (?:back to )?me\b"
_WOULD_YOU = r" you (?:mind|think (?:you|some\w+) (?:can|could))\b"
_FOR_FACTS = re.compile(
    rf"^{_WH}\b|\b{_WH} (?:is|are|do|does|did|will|would|should|can|much|many|long|happens)\b"
    rf"|^(?:is(?! it possible| there any (?:way|chance)|{_ABLE_FOR_ME})|are(?! you able)"
    rf"|am|was|were|do(?!{_WOULD_YOU})|does|did|has|should|must) {_SUBJECT}\b"
    r"|\b(?:give|tell) me your\b|\b(?:will|would|do|am|should|must) i\b"
    r"|\b(?:is|are) there (?!any (?:way|chance))"
    rf"|^(?:will|would) (?:it|there|the|my|that)\b(?! be possible|{_ABLE_FOR_ME})"
    r"|\b(?:to (?:know|ask|find out|understand)|tell me|explain|questions?|information|curious)"
    rf" (?:about|on|if|whether|the|your|{_WH})\b|\bwondering (?:about|{_WH})\b"
)
_POLITE_QUESTION = re.compile(rf"^(?:can|could|may|will|would|is|are|do|have) {_SUBJECT}\b")
_VERB_FIRST = re.compile(r"(?:is|are|was|were|do|does|did|has|have|can|could|will|would) \S+ \S")


def plain(text: str) -> str:
    """Lower-case words, one space apart, with contractions undone and hesitations dropped."""
    result = " ".join(words(text))
    for short, long in _EXPANSIONS:
        result = short.sub(long, result)
    return " ".join(result.split())


def gist(text: str) -> str:
    """`plain`, without the greeting or courtesy that opens it."""
    return _OPENERS.sub("", plain(text))


class Utterance:
    def __init__(self, text: str) -> None:
        self.text, self.plain = text, plain(text)
        self.gist = _OPENERS.sub("", self.plain)

    @cached_property
    def clauses(self) -> list["Utterance"]:
        return [Utterance(part.strip()) for part in _CLAUSE_BREAK.split(self.text) if words(part)]

    @cached_property
    def asks_for_facts(self) -> bool:
        """True of "what is the fee?", and not of "can you cancel it?", which asks for an action."""
        return any(_FOR_FACTS.search(part.gist) for part in (self, *self.clauses))

    @property
    def is_question(self) -> bool:
        is_marked = self.text.rstrip().endswith("?") and bool(_VERB_FIRST.match(self.gist))
        return self.asks_for_facts or is_marked or bool(_POLITE_QUESTION.match(self.gist))


class EmbeddedUtterance(Utterance):
    """A turn as heard. Its `cleaned` form and the clauses of that are embedded on first use."""

    def __init__(self, heard: str, cleaned: str, embedder: Embedder) -> None:
        super().__init__(heard)
        self.cleaned, self._embedder = Utterance(cleaned or heard), embedder
        # The topic in "call me about my bill" would drown out what is asked for.
        parts = (clause.gist.partition(" about my ")[0] for clause in self.cleaned.clauses)
        longer = [part for part in parts if " " in part][:_MAX_CLAUSES_EMBEDDED]
        self.parts = list(dict.fromkeys([self.cleaned.gist, *longer]))

    @cached_property
    def vectors(self) -> Vectors:
        """A row for each of `parts`; the first is the whole turn."""
        return self._embedder.embed(self.parts)
