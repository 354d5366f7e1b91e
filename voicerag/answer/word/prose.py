"""The ways a sentence of prose may be said: in its own order, in spoken forms, less what is idle.

Given a free hand with good prose, a small model either copies it or garbles it.
"""

import re

from voicerag.answer.checks.claim import Claim
from voicerag.answer.checks.completeness import needed_facts

Choice = tuple[str, ...]

_SPOKEN_FORMS = {
    r"do not": ("don't",),
    r"does not": ("doesn't",),
    r"is not": ("isn't",),
    r"are not": ("aren't",),
    r"will not": ("won't",),
    r"it is(?= \w)": ("it's",),
    r"there is(?= \w)": ("there's",),
    r"they are(?= \w)": ("they're",),
    r"we are(?= \w)": ("we're",),
    r"you are(?= \w)": ("you're",),
    r"we will(?= \w)": ("we'll",),
    r"you will(?= \w)": ("you'll",),
    r"they will(?= \w)": ("they'll",),
    r"that is(?= \w)": ("that's",),
    r"have not": ("haven't",),
    r"has not": ("hasn't",),
    r"cannot": ("can't",),
    r"such as": ("like",),
    r"prior to": ("before",),
    r"(?<!not )(?:are|is) able to": ("can",),
    r"we have(?= (?:been|got|\w{4,}ed (?:an?|the|our))\b)": ("we've",),
    r"is located(?= (?:at|in|on)\b)": ("is",),
    r"are located(?= (?:at|in|on)\b)": ("are",),
    r"(?:approximately|roughly)(?= [$£€]?\d)": ("about",),
    r"(?-i:However), (?=\w)": ("but ",),
    r"(?-i:via)": ("by", "through"),
    r"per(?= (?:day|night|week|month|season|year)\b)": ("a",),
    r"(?<=\w) & (?=\w)": (" and ",),
    r"(?<!\ba )(?-i:must)(?= (?!not|never|have)\w)": ("have to", "has to"),
    r"costs(?= [$£€]?\d)": ("is",),
    r"cost(?= [$£€]?\d)": ("are", "cost"),
}
_WRITTEN = re.compile("|".join(rf"\b({pattern})\b" for pattern in _SPOKEN_FORMS), re.I)
_REQUEST = re.compile(
    r"(?:Call|Bring|Use|Contact|Visit|Ask|Apply|Report|Choose|Send|Cancel|Arrive)"
    r"(?= (?:the|a|an|your|us|our|at|for|by|\d))"
)


def trimmed(claim: Claim) -> str:
    """The evidence without the sentences, or ends of sentences, that the question does not need."""
    needed = needed_facts(claim)
    if any(fact.leans_back for fact in needed) or len(needed) == len(claim.facts):
        return claim.evidence
    kept = {}
    for fact in needed:
        end = fact.sentence.rindex(fact.text) + len(fact.text)
        kept[fact.sentence] = fact.sentence[:end].removesuffix(".") + "."
    return " ".join(kept.values())


def prose_choices(claim: Claim) -> list[Choice]:
    """The reply as a row of slots, from each of which the model takes one wording."""
    text = trimmed(claim)
    if _REQUEST.match(text):
        text = f"Please {text[0].lower()}{text[1:]}"
    choices: list[Choice] = []
    position = 0
    for match in _WRITTEN.finditer(text):
        spoken = list(_SPOKEN_FORMS.values())[(match.lastindex or 1) - 1]
        if match[0][0].isupper():
            spoken = tuple(form.capitalize() for form in spoken)
        choices += [(text[position : match.start()],), spoken]
        position = match.end()
    return [choice for choice in [*choices, (text[position:],)] if choice != ("",)]
