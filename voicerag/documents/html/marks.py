"""What a page tells of its raised text beyond the words: which is a note, and which is cents."""

import re

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString

from voicerag.documents.html.text import BLOCKS, hide, names_of

_CENTS = re.compile(r"[.,]?\d\d")
_TWO_DIGITS = re.compile(r"^\s*[.,]?\d\d\s*$")
_CENTS_CLASS = re.compile(
    r"(?<![a-z])cents?\b|decimal|fraction|\bsup(?:er(?:script)?)?\b", re.IGNORECASE
)
_NAMED_CENTS = re.compile(r"(?<![A-Za-z])(?i:cents?|pence)\b|[a-z]Cents?\b")
_DOLLARS_CLASS = re.compile(r"dollars|pounds|euros|whole|integer", re.IGNORECASE)
_NOTE_CLASS = re.compile(r"footnote-(?:ref|back|link)\w*|reversefootnote|noteref", re.IGNORECASE)
_NOTE_LINK = re.compile(r"#_?(?:fn|ftn|edn|footnote|note|cite)", re.IGNORECASE)
_NOTE_NAME = re.compile(r"note|\b(?:fn|ref|cite|citation)\b", re.IGNORECASE)
_SMALL_NUMBER = re.compile(r"\d\d?|\d/\d")
_NOTE_MARK = re.compile(r"\W*\d{0,3}\W*")
# A mark that is dropped, where the page does not show which note it means.
_NO_NOTE = "¶"
_OWN_NUMBER = re.compile(r"^\s*(?:\d\d?[.)]|\[\d\d?\]|[*†‡]+)?\s*")
_FIRST_LINKED_NOTE = 300


def settle_marks(page: BeautifulSoup) -> None:
    """A raised 12 after a price is cents, unless it links to a note."""
    _type_linked_notes(page)
    for tag in page.find_all("sup"):
        link = tag.a or (tag.parent if tag.parent and tag.parent.name == "a" else None)
        is_linked = link is not None and re.match("#.", str(link.get("href", "")))
        if is_linked and _NOTE_MARK.fullmatch(tag.get_text(strip=True)):
            tag.string = _NO_NOTE
    for digits in page.find_all(string=_TWO_DIGITS):
        if digits.parent and _is_named_cents(digits.parent):
            _join_cents(digits.parent)
    for tag in page.find_all(["a", "span", "small"]):
        classes = " ".join(tag.get_attribute_list("class"))
        if _is_numerator(tag):
            tag.insert_before(" ")
        if _NOTE_CLASS.search(classes) or _NOTE_LINK.match(str(tag.get("href", ""))):
            if _NOTE_MARK.fullmatch(tag.get_text().replace("\ufe0e", "")):
                hide(tag)
        elif (tag.name == "small" or _CENTS_CLASS.search(classes)) and _is_cents(tag):
            tag.name = "sup"
        elif _SMALL_NUMBER.fullmatch(tag.string or "") and follows_digit(tag):
            _keep_from_number(tag, classes)
    for tag in page.find_all(["mfrac", "msup", "annotation"]):
        _write_out_formula(tag)


def _type_linked_notes(page: BeautifulSoup) -> None:
    """A mark and the note that it links to get the same number, in brackets."""
    links = [a for a in page.select('a[href^="#"]') if _NOTE_MARK.fullmatch(a.get_text(strip=True))]
    targets = {f"#{tag['id']}": tag for tag in page.select("li[id], p[id], div[id]") if links}
    numbers: dict[str, str] = {}
    for link in links:
        href, holder = str(link["href"]), link.find_parent("sup") or link
        is_mark = holder.name == "sup" or link.sup or _NOTE_LINK.match(href)
        note = targets.get(href)
        if not (is_mark and note and link.get_text(strip=True) and "ref" not in href):
            continue
        if href not in numbers and (first := note.find(string=re.compile(r"[^\W\d]"))):
            numbers[href] = f"[{_FIRST_LINKED_NOTE + len(numbers)}]"
            first.replace_with(f"{numbers[href]} {_OWN_NUMBER.sub('', str(first))}")
        holder.insert_before(numbers.get(href, ""))
        hide(link)


def _is_named_cents(tag: Tag) -> bool:
    """By its own class, or by that of the dollars that it touches."""
    before = tag.previous_sibling
    is_named = _NAMED_CENTS.search(" ".join(names_of(tag))) or (
        isinstance(before, Tag)
        and _DOLLARS_CLASS.search(" ".join(names_of(before)))
        and tag.name not in ("a", "sup", *BLOCKS)
        and not _NOTE_NAME.search(" ".join(names_of(tag)))
    )
    return bool(is_named) and tag.name not in ("td", "th", "li", "dd") and _is_cents(tag)


def _join_cents(tag: Tag) -> None:
    texts = (node for node in tag.previous_elements if type(node) is NavigableString)
    dollars = next(text for text in texts if text.strip())
    is_shown = not (tag.has_attr("hidden") or tag.name == "template")
    is_beside = any(parent is tag.parent for parent in dollars.parents)
    if is_shown and is_beside and not re.search(r"[.,:]\d\d?\s*$", dollars):
        dollars.replace_with(f"{dollars.rstrip()}.{tag.get_text(strip=True)[-2:]}")
        hide(tag)


def _keep_from_number(tag: Tag, classes: str) -> None:
    """Digits that a missing style sheet would raise must not lengthen the number before them."""
    is_note = re.match("#.", str(tag.get("href", ""))) or _NOTE_NAME.search(classes)
    if is_note and follows_digit(tag, touching=True):
        tag.name, tag.string = "sup", _NO_NOTE
    elif tag.name == "small" and follows_digit(tag, touching=True):
        tag.name = "sup"


def _write_out_formula(tag: Tag) -> None:
    parts = tag.find_all(recursive=False)
    if tag.name == "annotation":
        hide(tag)
    elif len(parts) == 2:
        parts[0].insert_before(" " * (tag.name == "mfrac"))
        parts[1].insert_before("/" if tag.name == "mfrac" else "^")


def _is_numerator(tag: Tag) -> bool:
    after = tag.next_sibling
    return isinstance(after, str) and after.startswith("⁄") and (tag.string or "").isdigit()


def _is_cents(tag: Tag) -> bool:
    return bool(_CENTS.fullmatch(tag.get_text(strip=True))) and follows_digit(tag)


def follows_digit(tag: Tag, *, touching: bool = False) -> bool:
    texts = (node for node in tag.previous_elements if type(node) is NavigableString)
    if touching:
        has_neighbour = tag.previous_sibling is not None and not tag.get_text()[:1].isspace()
        return has_neighbour and next(texts, "")[-1:].isdigit()
    before = next((text for text in texts if text.strip()), "")
    return before.rstrip()[-1:].isdigit()
