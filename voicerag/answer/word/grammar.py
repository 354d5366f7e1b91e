"""The grammar of one turn: the LLM may only arrange the evidence's own words and quantities."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable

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


def free_grammar(opening: str, vocabulary: Collection[str]) -> str:
    """GBNF for `opening`, sentences made of `vocabulary` in any order, and the end of the JSON."""
    capitalised = [term for term in vocabulary if not term[:1].islower()]
    return (
        f'root ::= {literal(opening)} first ([,.]? " " word)* "."? {literal(_CLOSING)}\n'
        f"first ::= {_one_of(capitalised)}\n"
        f"word ::= {_one_of(vocabulary)}\n"
    )


def _one_of(texts: Iterable[str]) -> str:
    return _trie(sorted(set(map(json_text, texts))) or [""])


def literal(text: str) -> str:
    """A GBNF string. All but letters and digits are escaped, since a bad grammar crashes."""
    escaped = (
        letter if letter.isascii() and letter.isalnum() else f"\\U{ord(letter):08X}"
        for letter in text
    )
    return f'"{"".join(escaped)}"'


def _trie(terms: list[str], depth: int = 2) -> str:
    """Alternatives grouped by their first letters, so that the sampler weighs few at a time."""
    if depth == 0 or len(terms) == 1:
        return " | ".join(map(literal, terms))
    endings = defaultdict(list)
    for term in terms:
        endings[term[:1]].append(term[1:])
    return " | ".join(
        f"{literal(first)} ({_trie(rest, depth - 1)})" if first else '""'
        for first, rest in endings.items()
    )
