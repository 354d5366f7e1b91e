"""Words, and the stems that carry a text's meaning."""

import re
import threading
from functools import lru_cache

import snowballstemmer

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
_CLITIC = re.compile(r"'(?:s|d|ll|re|ve|m)$")
FUNCTION_WORDS = frozenset(
    """a about after again all also am an and any anybody anyone anything are as at be because been
    before being both but by can could did do does doing down each either else ever for from had
    has have having he her here hers him his how i if in into is it its just may me might mine more
    most much must my myself neither no nor not of off on once one only or other our ours out over
    own per shall she should so some somebody someone something such than that the their theirs
    them then there these they this those through to too under until up us very was we were what
    when where whether which while who whom whose why will with would yes you your yours cannot
    can't won't don't doesn't didn't isn't aren't wasn't weren't haven't hasn't couldn't wouldn't
    shouldn't""".split()  # noqa: SIM905
)
_STEMMER = snowballstemmer.stemmer("english")
_STEMMER_LOCK = threading.Lock()


def words(text: str) -> list[str]:
    """Lower-case words, with contractions kept whole."""
    return _WORD.findall(text.lower().replace("’", "'"))


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    with _STEMMER_LOCK:
        return str(_STEMMER.stemWord(word))


def content_words(text: str) -> list[str]:
    bare = (_CLITIC.sub("", word) if "'" in word else word for word in words(text))
    return [word for word in bare if word not in FUNCTION_WORDS]


def content_stems(text: str) -> list[str]:
    return [stem(word) for word in content_words(text)]
