"""Telling a pronoun that means the last topic from one that does not."""

import re

from voicerag.text.words import content_words

_I = re.IGNORECASE
# Lower case only: a capital marks the start of a remark, or a title.
_PRONOUN = re.compile(
    r"\b(?:it|them|they)\b(?!')"
    r"|\b(?:that one|this|those|these|(?<![Ww]hich )(?<!other )(?<!at )one|that(?! are\b))\b"
    r"(?=\W*$| (?:is|are|be|cost|take|last|start|free|open|close|include|come|work|cover"
    r"|today|tomorrow|online|here)s?\b)"
)
_POSSESSIVE = re.compile(r"\b(?:its|their)\b")
_EMPTY_IT = re.compile(
    r"it (?:going|possible|true|ok|okay|\w+ing\b|(?:\w+ ){0,4}(?:to|if|that) "
    r"|(?:be )?(?:rain|snow|sunn|cloud|wind|fogg)y?\b"
    r"|(?:be )?(?:hot|cold|warm|nice|dark) (?:out|today|tonight|tomorrow|this|in (?-i:[A-Z]))"
    r"|like (?:out|in (?-i:[A-Z])))"
    r"|(?:(?<=time is )|(?<=day is )|(?<=date is )|(?<=year is ))it"
    r"(?:\W*$| (?:in|now|right|today))",
    _I,
)
_ASKS = re.compile(
    r"\b(?:what|when|where|which|who|why|how|is|are|was|do|does|did|has|can|could|may|must|should"
    r"|will|would|I|if|tell)\b",
    _I,
)
_OWN_ANTECEDENT = re.compile(
    r"\b(?:an?|my|the) \w+.*\b(?:is|are|do|does|can|could|will|would|and|but|if)\b", _I
)
_STAFF_VERB = re.compile(r" (?:offer|accept|sell|do|ask)\b")
_ASKING_HOW = re.compile(r"\bhow \w+", _I)
_OWN_SUBJECT_WORDS = 2


def with_topic_named(query: str, topic: str, *, is_site: bool) -> str:
    """The query with the topic in place of the first pronoun that points back to it."""
    for pronoun in _PRONOUN.finditer(query):
        if _points_back(pronoun, topic, is_site):
            return query[: pronoun.start()] + topic + query[pronoun.end() :]
    if (owner := _POSSESSIVE.search(query)) and not content_words(query[: owner.start()]):
        return f"{query[: owner.start()]}{topic}'s{query[owner.end() :]}"
    return query


def _points_back(pronoun: re.Match[str], topic: str, is_site: bool) -> bool:
    query = pronoun.string
    before = query[: pronoun.start()]
    if _EMPTY_IT.match(query, pronoun.start()) or _OWN_ANTECEDENT.search(before):
        return False
    if pronoun[0] == "they":
        # "Do they have parking?" is about the organisation, not the last topic.
        is_plural = re.search(r"[^su']s\b", topic) and not query.startswith(" have", pronoun.end())
        if _STAFF_VERB.match(query, pronoun.end()) or not (is_plural or is_site):
            return False
    own_words = content_words(_ASKING_HOW.sub("", before))
    is_object = pronoun[0] in ("that", "those") and re.search(r"\b(?:with|for|of|about) $", before)
    return bool(_ASKS.search(before)) and (bool(is_object) or len(own_words) <= _OWN_SUBJECT_WORDS)
