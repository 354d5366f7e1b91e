"""Where in its file a piece of read text came from. Readers keep no positions, so it is sought."""

import html
import re
from collections import defaultdict
from contextlib import closing
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from voicerag.decoding import decode
from voicerag.operations.check_problem import Location

_WITH_LINES = ".md .markdown .txt .html .htm .csv .tsv .yaml .yml .json .toml"
_UNSEEN_IN_HTML = re.compile(r"<(script|style)\b.*?(?:</\1>|\Z)|<[^<>]*>", re.DOTALL | re.I)
# A sentence may run over several lines, and the first is wanted.
_WEIGHT_OF_NEXT_TERM = 0.9


class Locator:
    def __init__(self, path: Path) -> None:
        self._path, self._suffix = path, path.suffix.lower()

    def locate(self, quote: str, heading: str | None = None, *, literal: str = "") -> Location:
        """The line or page most like the start of `quote`, among those that hold `literal`."""
        scores: dict[int, float] = defaultdict(float)
        for position, term in enumerate(_terms(quote)):
            weight = 1 if literal else _WEIGHT_OF_NEXT_TERM**position
            numbers = self._numbers_by_term.get(term, ())
            for number in numbers:
                scores[number] += weight * (1 + 1 / len(numbers))
        holding = [n for n, part in enumerate(self._parts, 1) if literal in part] if literal else []
        best = max(holding or sorted(scores), key=lambda number: scores[number], default=None)
        if self._suffix == ".pdf":
            return Location(page=best, heading=heading)
        return Location(line=best, heading=heading)

    @cached_property
    def _numbers_by_term(self) -> dict[str, list[int]]:
        numbers = defaultdict(list)
        for number, part in enumerate(self._parts, 1):
            for term in _terms(part):
                numbers[term].append(number)
        return numbers

    @cached_property
    def _parts(self) -> list[str]:
        """Its lines or pages, if it has them and is still there."""
        try:
            if self._suffix == ".pdf":
                return _pages(self._path)
            if self._suffix not in _WITH_LINES.split():
                return []
            text = decode(self._path.read_bytes())
        except OSError:
            return []
        if self._suffix not in (".html", ".htm"):
            return text.split("\n")
        text = _UNSEEN_IN_HTML.sub(lambda tag: " " + "\n" * tag[0].count("\n"), text)
        return list(map(html.unescape, text.split("\n")))


def _terms(text: str) -> list[str]:
    """Its words and pairs of words, each once, in order."""
    pairs = pairwise(["", *re.findall(r"[^\W_]+", text.casefold())])
    return list(dict.fromkeys(term for a, b in pairs for term in (b, f"{a} {b}".strip())))


def _pages(path: Path) -> list[str]:
    from pypdfium2 import PdfDocument, PdfiumError

    try:
        with closing(PdfDocument(path.read_bytes())) as pdf:
            return [page.get_textpage().get_text_bounded() for page in pdf]
    except PdfiumError:
        return []
