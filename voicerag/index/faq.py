"""Making the opening of a FAQ answer true whatever question it is read in reply to.

"Yes" belongs to the heading's question; the caller may have asked the opposite.
"""

import re

from voicerag.text.words import content_stems

_I = re.IGNORECASE
_LABEL = re.compile(r"^(?:Q|A|Question|Answer): ")
_VERDICT = re.compile(
    r"^(?!no\. \d)(yes|no)(?:[,.!;:]+| ?[–—]| -|$|(?= (?:we|you|it|they|there)\b)) ?", _I
)
_LOOSE_VERDICT = re.compile(
    r"(?:yes|nope|sure|absolutely|certainly|definitely|of course|not|only (?:if|when|with))\b"
    r"|(?:\w+ly|sorry|sometimes)(?:[.!]|,? (?:yes|no|not)[,.!])"
    r"|(?:we|you) (?:do|can|are|will|may)(?: ?not|n?'t)?[,.!]",
    _I,
)
_OTHER_VERDICT = re.compile(r"yes\b|(?:nope|sure|absolutely|certainly|of course)(?: not)?[,.!]", _I)
_ECHO = re.compile(r"^(?:we|you) (?:do|can|are|will|may|should)(?: ?not|n?'t)?(?:[.!]+ ?|, |$)", _I)
_PERSONAL = re.compile(r"^(can|may|do|will|should|must|am|are) (I|you) ([^?,]+)\?$", _I)
# Words that change their sense, or their speaker, when the question becomes a statement.
_UNSAFE = re.compile(
    r"\b(?:or|any\w*|ever|not|no|never|only|just|really|always|me|mine|us|our\w*|you|yours\w*|we)\b"
    r"|n['’]t\b|\bI(?:['’]| am\b| was\b)"
    r"|(?<!\bif )(?<!when )(?<!before )(?<!after )(?<!while )\bI\b",
    _I,
)
# "No" to "must I bring A and B" denies neither of them.
_UNSAFE_TO_DENY = re.compile(r"\b(?:and|both|all|every\w*|some\w*|still)\b", _I)
_CONTINUES = re.compile(
    r"^(?:but|and|at|in|on|for|from|with|if|up to|as long as|provided|unless|except|until|not"
    r"|when|once|although|though|because)\b"
)
# The answer to "what can I not bring?" is a list that says the opposite when read alone.
_ASKS_WHAT_NOT = re.compile(r"(?:what|which|who)\b(?!.*\bif\b).*(?:\bnot|cannot|n['’]t)\b", _I)
_SPEAKER_SWAP = {"i": "you", "my": "your", "your": "our", "myself": "yourself"}
_SHORTEST_WHOLE_ANSWER_WORDS = 4
_LONGEST_REPEATED_QUESTION_WORDS = 16


def opens_with_verdict(text: str) -> bool:
    return bool(_VERDICT.match(text) or _OTHER_VERDICT.match(text))


def with_its_question(question: str, answer: str, *, leans: bool) -> str:
    question, answer = _LABEL.sub("", question), _LABEL.sub("", answer)
    repeated = f"{question} {answer}"
    verdict = _VERDICT.match(answer)
    if not verdict:
        is_short = len(answer.split()) < _SHORTEST_WHOLE_ANSWER_WORDS
        needs_it = leans or is_short or _ASKS_WHAT_NOT.match(question)
        fits = len(question.split()) <= _LONGEST_REPEATED_QUESTION_WORDS
        return repeated if _LOOSE_VERDICT.match(answer) or (needs_it and fits) else answer
    rest, is_yes = _ECHO.sub("", answer[verdict.end() :]), verdict[1].lower() == "yes"
    asked = set(content_stems(question))
    restates = 2 * len(asked & set(content_stems(rest))) > len(asked)
    if restates and not _CONTINUES.match(rest):
        return rest[:1].upper() + rest[1:]
    statement = _as_statement(question, is_yes)
    if not statement:
        return repeated
    if _CONTINUES.match(rest):
        return f"{statement}, {rest}"
    return f"{statement}. {rest[:1].upper()}{rest[1:]}".strip()


def _as_statement(question: str, is_yes: bool) -> str | None:
    """ "Can I bring my dog?" and no give "You cannot bring your dog"."""
    asked = _PERSONAL.match(question)
    if not asked or _UNSAFE.search(asked[3]) or (not is_yes and _UNSAFE_TO_DENY.search(asked[3])):
        return None
    verb = asked[1].lower().replace("am", "are")
    # "No" to "should I" may mean "you need not" or "you must not".
    if verb == "should" and not is_yes:
        return None
    if verb == "must" and not is_yes:
        verb = "need"
    verb = {"do": ""}.get(verb, verb) if is_yes else f"{verb} not".replace("can not", "cannot")
    rest = " ".join(_SPEAKER_SWAP.get(word.lower(), word) for word in asked[3].split())
    return " ".join(filter(None, ("You" if asked[2].lower() == "i" else "We", verb, rest)))
