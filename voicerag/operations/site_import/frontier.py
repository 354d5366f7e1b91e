"""The addresses still to be fetched, nearest first, without those that could go on for ever."""

import re
from collections import Counter, deque
from urllib.parse import unquote

_DEEPEST = 20
_MOST_QUERIES_A_PATH = 100
_MOST_REPEATS_IN_A_PATH = 3
_LONGEST_KEY = 1000
_MOST_DATES_A_SERIES = 14
_YEAR, _GAP = r"(?:19|20)\d\d", r"(?:[-/_.]|&\w+=)"
_MONTH = r"(?:\d\d?|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6})"
_DATE = re.compile(
    rf"(?<!\d)(?:{_YEAR}{_GAP}{_MONTH}(?:{_GAP}\d\d?)?|{_MONTH}{_GAP}(?:{_MONTH}{_GAP})?{_YEAR}"
    rf"|{_YEAR}[01]\d[0-3]\d)(?!\d)",
    re.IGNORECASE,
)


class Frontier:
    def __init__(self) -> None:
        self._waiting: deque[tuple[str, int]] = deque()
        self._dated: deque[tuple[str, int]] = deque()
        self._dates: Counter[tuple[str, bool]] = Counter()
        self._seen: set[str] = set()
        self._queries: Counter[str] = Counter()
        self._traps: dict[str, str] = {}

    def __len__(self) -> int:
        return len(self._waiting) + len(self._dated)

    @property
    def traps(self) -> list[str]:
        """One address from each series that was cut off."""
        return list(self._traps.values())

    def add(self, key: str, depth: int, *, is_page: bool = True) -> None:
        """`depth` counts the links from the first page. What a sitemap names is at 0."""
        if key in self._seen:
            return
        path, has_query, _ = key.partition("?")
        self._queries[path] += bool(has_query and depth)
        repeats = max(Counter(filter(None, path.split("/"))).values(), default=0)
        if depth and (
            depth > _DEEPEST
            or (has_query and self._queries[path] > _MOST_QUERIES_A_PATH)
            or repeats > _MOST_REPEATS_IN_A_PATH
            or len(key) > _LONGEST_KEY
        ):
            self._traps.setdefault(re.sub(r"\d+", "", path), key)
            return
        self._seen.add(key)
        series, is_dated = _DATE.subn("", unquote(key))
        if not (is_dated and is_page):
            self._waiting.append((key, depth))
            return
        # Addresses that differ only in a date are a calendar. Its sitemap may start years back.
        self._dates[series, depth > 0] += 1
        if self._dates[series, depth > 0] > _MOST_DATES_A_SERIES:
            self._traps.setdefault(series, key)
        else:
            self._dated.append((key, depth))

    def pop(self) -> tuple[str, int]:
        return (self._waiting or self._dated).popleft()
