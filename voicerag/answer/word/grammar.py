"""The grammar of one turn: the LLM may only choose among wordings of the evidence."""

import json
from collections.abc import Iterable

_CLOSING = '"}'


def json_text(text: str) -> str:
    """Text as it stands between the quotes of a JSON string."""
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    return json.dumps(printable, ensure_ascii=False)[1:-1]


def json_opening(source: str, evidence: str) -> str:
    """The output up to the first word that the model chooses."""
    cited = f'"source": "{json_text(source)}", "evidence": "{json_text(evidence)}"'
    return f'{{{cited}, "answer": "'


def ordered_grammar(opening: str, choices: Iterable[Iterable[str]]) -> str:
    """GBNF for `opening`, one wording from each choice in turn, and the end of the JSON."""
    slots = " ".join(f"({_one_of(choice)})" for choice in choices)
    return f"root ::= {literal(opening)} {slots} {literal(_CLOSING)}\n"


def _one_of(texts: Iterable[str]) -> str:
    return " | ".join(map(literal, sorted(set(map(json_text, texts))) or [""]))


def literal(text: str) -> str:
    """A GBNF string. All but letters and digits are escaped, since a bad grammar crashes."""
    escaped = (
        letter if letter.isascii() and letter.isalnum() else f"\\U{ord(letter):08X}"
        for letter in text
    )
    return f'"{"".join(escaped)}"'
