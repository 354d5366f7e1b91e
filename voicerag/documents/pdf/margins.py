"""Running headers, footers and page numbers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from voicerag.documents.lines import ends_sentence, holds_fact, plain, states_something
from voicerag.documents.pdf.lines import Line
from voicerag.documents.pdf.page import Page

_MARGIN_SHARE = 0.09
_UNPRINTABLE_POINTS = 27
_MOST_LINES = 4
_LONGEST_TITLE_WORDS = 12
_SMALL_NUMBER = re.compile(r"(?<![$£€\d.:,])\d{1,3}\b")
_PAGE_NUMBER = re.compile(
    r"^[-– ]*\d{1,3}(?: ?(?:/|of) ?\d{1,3})?[-– ]*$|(?:^|[-–|·•,] ?)page \d+(?: ?(?:/|of) ?\d+)?$",
    re.IGNORECASE,
)
# A browser prints the time and the title above a page, and the address below it.
_BROWSER_STAMP = re.compile(r"[\d/.-]{6,10},? \d\d?:\d\d(?:\s[AP]M)?|(?:https?|file)://\S+")

_Key = tuple[str, int]


def take_margins(pages: Sequence[Page], body_size: float) -> list[str]:
    """Removes them from the pages, and returns once each running line that states a fact."""
    outer = [list(_outer_lines(page)) for page in pages]
    seen = Counter(
        key
        for number, lines in enumerate(outer)
        for key in {key for line, _ in lines for keys in _keys(line, number) for key in keys}
    )
    facts: dict[str, None] = {}
    titles: set[str] = set()
    for number, (page, lines) in enumerate(zip(pages, outer, strict=True)):
        taken = set()
        for line, gap in lines:
            text = plain(" ".join(_PAGE_NUMBER.sub("", phrase.text) for phrase in line.phrases))
            counts = [max(seen[key] for key in keys) for keys in _keys(line, number)]
            is_heading = line.size > body_size + 1 or (line.bold and line.size >= body_size)
            if not text or (line.size <= 10 and _BROWSER_STAMP.fullmatch(line.phrases[0].text)):
                taken.add(line)
            elif min(counts) >= max(2, len(pages) / 2):
                if is_heading and text not in titles:
                    titles.add(text)
                    continue
                taken.add(line)
                if _says_something(text) and not is_heading:
                    facts[text] = None
            elif (
                len(pages) == 1
                and not _says_something(text)
                and _is_apart(line, gap, page, body_size)
            ):
                taken.add(line)
                page.left_out.append(("margin", text))
        page.parts = [part for part in page.parts if part not in taken]
    return list(facts)


def _says_something(text: str) -> bool:
    is_long = len(text.split()) > _LONGEST_TITLE_WORDS
    return is_long or holds_fact(text) or ends_sentence(text) or states_something(text)


def _is_apart(line: Line, gap: float, page: Page, body_size: float) -> bool:
    """One page repeats nothing, so there only size and distance tell."""
    is_far = gap > 1.5 * line.size and not line.bold
    is_at_edge = min(line.bottom, page.height - line.top) < _UNPRINTABLE_POINTS
    return line.size < body_size or (line.size <= body_size + 1 and (is_far or is_at_edge))


def _outer_lines(page: Page) -> Iterator[tuple[Line, float]]:
    """The few lines near each edge that a gap or small type sets apart, and that gap."""
    lines = sorted((part for part in page.parts if isinstance(part, Line)), key=lambda p: p.top)
    margin = _MARGIN_SHARE * page.height
    for inward in (lines, lines[::-1]):
        for count, line in enumerate(inward[:_MOST_LINES], start=1):
            if line.top > margin and line.bottom < page.height - margin:
                break
            inner = inward[count] if count < len(inward) else None
            gap = max(inner.top - line.bottom, line.top - inner.bottom) if inner else page.height
            if gap > 0.6 * line.size or (inner and inner.size > line.size):
                yield from ((outer, gap) for outer in inward[:count])
                break


def _keys(line: Line, page_number: int) -> list[list[_Key]]:
    """For each phrase, what stays the same from page to page, if one number may count the pages."""
    return [
        [(text, round(line.top / 4)) for text in (phrase.text, *_counted(phrase.text, page_number))]
        for phrase in line.phrases
    ]


def _counted(text: str, page_number: int) -> Iterator[str]:
    for found in _SMALL_NUMBER.finditer(text):
        yield f"{text[: found.start()]}#{int(found[0]) - page_number}{text[found.end() :]}"
