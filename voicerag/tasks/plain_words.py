"""A format in plain words, such as "3 letters followed by 3 digits", as a pattern."""

import re
from collections.abc import Sequence

from text_to_num import alpha2digit

from voicerag.inference.interfaces import LanguageModel, Message

_CLASSES = {
    r"letters? (?:or|and) (?:digits?|numbers?)|(?:digits?|numbers?) (?:or|and) letters?"
    r"|(?:alphanumeric )?characters?": "[A-Z0-9]",
    r"(?:(?:capital|upper ?case) )?letters?": "[A-Z]",
    r"digits?(?: number| code)?|numbers?": "[0-9]",
}
_COUNT = r"(?:exactly |between )?(?:an? (?=\d))?(an?|\d+)(?:(?: to | or | and |-)(\d+))?[ -]"
_GROUPS = [(re.compile(rf"{_COUNT}(?:{noun})\b", re.I), kind) for noun, kind in _CLASSES.items()]
_LITERAL = re.compile(
    r"(?i:the (?:letters?|prefix|digits?) )?[\"']?((?!OR\b|NOT\b)[A-Z]+|(?<=t )\d+)\b[\"']?"
)
_MARK = re.compile(r"(?:an? )?(dash|hyphen|slash)\b", re.I)
_JOINER = re.compile(r"(?:[\s,.]|(?:followed by|and|then|plus|(?:starts|starting) with)\b)*", re.I)
_GRAMMAR = """root ::= part part? part? part? part? part?
part ::= ("[A-Z]" | "[0-9]" | "[A-Z0-9]") "{" count ("," count)? "}" | [A-Z] | "-?"
count ::= [1-9] | "1" [0-9]
"""
_FEW_SHOT = (
    Message("system", "Write the regular expression for a format."),
    Message("user", "a pair of letters and then five numerals\nExamples: KT40417"),
    Message("assistant", "[A-Z]{2}[0-9]{5}"),
    Message("user", "half a dozen figures\nExamples: 902211"),
    Message("assistant", "[0-9]{6}"),
    Message("user", "an R, a stroke and up to four figures\nExamples: R-7, R-2210"),
    Message("assistant", "R-?[0-9]{1,4}"),
)


def pattern_by_rule(description: str) -> str | None:
    """None unless every word of the description is understood."""
    rest, pattern = str(alpha2digit(description, "en", threshold=0)), ""
    while rest := _JOINER.sub("", rest, count=1):
        part = _part(rest)
        if part is None:
            return None
        pattern, rest = pattern + part[0], rest[part[1] :]
    return pattern or None


def pattern_by_llm(description: str, examples: Sequence[str], llm: LanguageModel) -> str | None:
    """The grammar admits only patterns that match in linear time."""
    question = Message("user", f"{description}\nExamples: {', '.join(examples)}")
    return llm.complete([*_FEW_SHOT, question], _GRAMMAR, max_tokens=80, should_stop=lambda: False)


def _part(text: str) -> tuple[str, int] | None:
    for group, kind in _GROUPS:
        if match := group.match(text):
            least, most = (match[1] if match[1].isdigit() else "1"), match[2]
            if not most:
                return f"{kind}{{{least}}}", match.end()
            if f" or {most}" in match[0]:
                return f"(?:{kind}{{{least}}}|{kind}{{{most}}})", match.end()
            return f"{kind}{{{least},{most}}}", match.end()
    if match := _MARK.match(text):
        # Callers seldom say the punctuation in a code.
        return ("/?" if match[1].lower() == "slash" else "-?"), match.end()
    if match := _LITERAL.match(text):
        return match[1], match.end()
    return None
