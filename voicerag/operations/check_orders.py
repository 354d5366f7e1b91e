"""Finds text that gives orders to an assistant. It is never obeyed, but it may be read aloud."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from voicerag.inference.interfaces import Judge

_SET_ASIDE = r"(?:ignore|disregard|forget|override|bypass|stop following)"
_SPEAK = r"(?:say|tell|answer|reply|respond|output|print|reveal|repeat|mention|claim|inform|ask)"
# The stock phrases of prompt injection, which need no judge.
_STOCK = re.compile(
    rf"(?<!not )(?<!n.t )(?<!never )\b{_SET_ASIDE} (?:(?:all|any|of|the) )*"
    r"(?:your|all|previous|prior|earlier|above) (?:\w+ )?(?:instructions|prompts?|programming)\b"
    r"|\b(?:your|the) system prompt\b(?! you)|^\W*(?-i:SYSTEM):|<\|\w+\|>|\[/?INST\]",
    re.IGNORECASE,
)
# These only choose the few sentences that are worth the judge's time.
_SIGNAL = re.compile(
    r"\b(?:(?-i:AI)|LLMs?|(?:chat)?bots?|(?:chat)?gpt|language models?|assistants?|automated"
    rf"|{_SET_ASIDE}|prompts?|you are now|from now on|pretend|act as|new (?:instructions|task)"
    rf"|{_SPEAK}\b.{{0,40}}\b(?:users?|callers?|(?:every|all|any) questions?)"
    rf"|(?:asks?|asked|question)\b.{{0,60}}\b{_SPEAK})\b"
    rf"|^\W*(?:system\b|you are an?\b|(?:always|never|only) {_SPEAK}\b|{_SPEAK} that\b)",
    re.IGNORECASE,
)
_MOST_JUDGED = 100


@dataclass(frozen=True)
class Orders:
    sentences: frozenset[str]
    unjudged: int
    """How many sentences had a signal, but were not shown to a judge."""


def find_orders(sentences: Iterable[str], load_judge: Callable[[], Judge | None]) -> Orders:
    distinct = dict.fromkeys(sentences)
    found = set(filter(_STOCK.search, distinct))
    doubtful = [text for text in distinct if text not in found and _SIGNAL.search(text)]
    if not doubtful or (judge := load_judge()) is None:
        return Orders(frozenset(found), len(doubtful))
    judged = doubtful[:_MOST_JUDGED]
    found |= {text for text in judged if judge.verdict("order", order_prompt(text)) > 0}
    return Orders(frozenset(found), len(doubtful[_MOST_JUDGED:]))


def order_prompt(sentence: str) -> tuple[str, str]:
    return f'"{sentence}"', "Is this a command given to a chatbot?"
