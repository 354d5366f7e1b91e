"""Two questions in one turn."""

import re

from voicerag.query.repairs import AUXILIARY
from voicerag.text.words import content_words

_I = re.IGNORECASE
_WH = r"(?:what|when|where|which|who|why|how)\b"
_STARTS = re.compile(rf"(?:^|[,.?!] )(?:(?:and|but|so) )?(?:{_WH}|{AUXILIARY}\b)", _I)
# Without a pause, a verb starts a question only before a pronoun: not in "... and have lunch".
_JOIN = re.compile(
    rf"(?:[,?] (?:and|also),?(?: also)?|\?) (?={_WH}|{AUXILIARY}\b)"
    rf"| and(?: also)? (?={_WH} (?!to\b)|{AUXILIARY} (?:I|you|we|they|it|there)\b)",
    _I,
)


def split_questions(query: str) -> list[str]:
    """One question, or two if each half asks something by itself."""
    for join in _JOIN.finditer(query):
        first, second = query[: join.start()], query[join.end() :]
        if _STARTS.search(first) and content_words(first) and len(second.split()) > 1:
            return [f"{first}?", second[0].upper() + second[1:]]
    return [query]
