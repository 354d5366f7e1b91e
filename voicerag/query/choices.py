"""Using the caller's reply to a question back."""

import re

from voicerag.text.numerals import ORDINAL, ordinal_value
from voicerag.text.words import content_stems

_POLITE = frozenset(content_stems("please thanks option choice mean meant think guess like want"))
_LONGEST_CHOICE_WORDS = 8
_NEW_QUESTION = re.compile(
    r"(?:what(?! about)|when|where|who|why|how(?! about)|is|are|do|does|can|will)\b", re.IGNORECASE
)
_REFUSED = re.compile(r"\bnot ([^,.;]+?)(?=[,.;]| but | I |$)", re.IGNORECASE)


def question_back(options: tuple[str, ...]) -> str:
    return f"Which one do you mean: {', '.join(options[:-1])} or {options[-1]}?"


def chosen(reply: str, options: tuple[str, ...]) -> str | None:
    """The one option that the reply picks: by name, by position, or by refusing the other."""
    if len(reply.split()) > _LONGEST_CHOICE_WORDS or _NEW_QUESTION.match(reply):
        return None
    refused = _named(" ".join(_REFUSED.findall(reply)), options)
    wanted = _REFUSED.sub("", reply)
    if named := _named(wanted, options):
        return named
    said = [stem for stem in content_stems(wanted) if stem not in _POLITE]
    if refused and not said and len(options) == 2:
        return options[1 - options.index(refused)]
    # "Wait a second" is no choice.
    if len(said) == 1 and not re.search(r"\b(?:a|one|1) second", wanted, re.IGNORECASE):
        rank = {"former": 1, "last": len(options), "latter": len(options)}.get(said[0], 0)
        rank = ordinal_value(said[0]) if re.fullmatch(ORDINAL, said[0]) else rank
        return options[rank - 1] if 0 < rank <= len(options) else None
    return None


def _named(text: str, options: tuple[str, ...]) -> str | None:
    said = set(content_stems(text))
    names = [set(content_stems(option)) for option in options]
    matches = [len(said & name) for name in names]
    best = [at for at, count in enumerate(matches) if count == max(matches) > 0]
    if len(best) > 1:  # "Adult" said in full beats half of "Adult concession".
        best = [at for at in best if names[at] <= said]
    return options[best[0]] if len(best) == 1 else None
