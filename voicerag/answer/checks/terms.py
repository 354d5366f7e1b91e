"""The closed classes of English words that the checks reason with."""

import re
from typing import Literal

from voicerag.text.days import DAY_PHRASE
from voicerag.text.quantities import find_quantities
from voicerag.text.words import content_stems, stem

Edge = Literal["opening", "closing"]

NEGATION = re.compile(
    r"\b(?:no(?!\s+(?:more|less|fewer|later|earlier)\b)|not(?!\s+(?:only|just)\b)"
    r"|never|neither|none|nothing|nobody|cannot|unable|\w*n\s?['’]t)\b",
    re.I,
)
# Words that join facts into a sentence and state none: a reply may add them or leave them out.
LIGHT_WORDS = (
    "available", "cost", "costs", "get", "keep", "located", "offer", "offers", "please", "price",
    "take", "takes", "time", "use",
)  # fmt: skip
# A reply may say these in function words: "about", "but", "by", "before", "can".
_FORMAL_LINKS = ("approximately", "roughly", "however", "via", "prior", "able")
LIGHT_STEMS = frozenset(map(stem, (*LIGHT_WORDS, *_FORMAL_LINKS)))

_SINGULARS = {"children": "child", "women": "woman", "men": "man", stem("people"): "person"}
_EDGE = re.compile(
    r"\b(?:(?P<opening>open(?:s|ing)?|starts?|begins?|from)"
    r"|clos(?:es?|ing)|shuts?|ends?|until|till)\b",
    re.I,
)


def edge_of(text: str) -> Edge | None:
    """Which end of a span of hours the last word on the matter points to."""
    cues = list(_EDGE.finditer(text))
    if not cues:
        return None
    return "opening" if cues[-1]["opening"] else "closing"


def without_quantities(text: str) -> str:
    for quantity in reversed(find_quantities(text)):
        text = f"{text[: quantity.start]} {text[quantity.end :]}"
    return text


def topic_stems(text: str) -> frozenset[str]:
    """What a text is about, apart from its days and quantities, which have rules of their own."""
    stems = content_stems(DAY_PHRASE.sub(" ", without_quantities(text)))
    return frozenset(_SINGULARS.get(word, word) for word in stems)
