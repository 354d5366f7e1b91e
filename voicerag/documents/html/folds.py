"""Tells what is folded away until it is clicked from what is truly hidden."""

import re
from collections.abc import Iterable
from itertools import islice

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString, PageElement

from voicerag.documents.html.text import BLOCKS, HEADINGS, NEVER_READ, names_of, text_of
from voicerag.documents.lines import ends_sentence, holds_fact

POP_UP_ROLES = frozenset({"search", "dialog", "alertdialog", "menu", "menubar", "tooltip"})
OPENS = "data-opens"
"""Marks a hidden element for which the style sheet has an opened state."""

_BODY_NAME = re.compile(
    r"(?:.*[-_])?(?:collapsed?|answer|tab-?pane(?:l)?|(?:read|show)[-_]?more(?:[-_]text)?"
    r"|(?:accordion|collapsible|faq|toggle|tabs?|spoiler|more)[-_]*(?:body|content|panel|text))",
    re.IGNORECASE,
)
_FOLD_NAME = re.compile(r"accordion|collaps|panel|faq|toggle|expand|spoiler", re.IGNORECASE)
_SLIDE_NAME = re.compile(r"(?:.*[-_])?(?:slide|carousel[-_]+(?:item|cell))", re.IGNORECASE)
_COPY_NAME = re.compile(r"clone|duplicate", re.IGNORECASE)
_MORE = re.compile(r"\W*(?:read|show|see) (?:more|all)\W*", re.IGNORECASE)
_NOTHING_FOUND = re.compile(
    r"\W*(?:sorry|nothing|loading|no\b.*\b(?:found|results?|match\w*))", re.I
)
_POINTERS = ("aria-controls", "data-target", "data-bs-target")
_QUOTED_ID = re.compile(r"""['"]#?([\w-]+)['"]""")
_LONGEST_TITLE_WORDS = 25
_SIBLINGS_SEEN = 6


def pointed_at(control: Tag) -> list[str]:
    """The ids of what a click on it may open."""
    written = " ".join(str(control.get(name, "")) for name in _POINTERS)
    return [*written.replace("#", "").split(), *_QUOTED_ID.findall(str(control.get("onclick", "")))]


def is_clicked(tag: Tag) -> bool:
    """Whether a click on it runs a script: `onclick`, or `@click` in Alpine and Vue."""
    return any("click" in name for name in tag.attrs)


def show_filtered(page: BeautifulSoup) -> None:
    """Rows and items that a filter just above them hid when the page was saved are content."""
    is_filtered = False
    for tag in page.find_all(["input", "select", "button", "table", "ul", "ol", *HEADINGS]):
        if tag.name in ("input", "select", "button"):
            is_filtered = is_filtered or _is_filter(tag)
        elif is_filtered:
            is_filtered = False
            for row in () if tag.name in HEADINGS else tag.select("tr[hidden], li[hidden]"):
                if not _NOTHING_FOUND.match(row.get_text(" ")):
                    del row["hidden"]


def _is_filter(control: Tag) -> bool:
    """Not the box that searches the whole site."""
    handlers = [f"{name} {value}" for name, value in control.attrs.items() if name[:2] == "on"]
    names = [*control.attrs, *handlers, *names_of(control), *names_of(control.parent or control)]
    is_live = control.get("type") == "search" or control.has_attr("onkeyup")
    is_named = "filter" in " ".join([*names, str(control.get("placeholder"))]).lower()
    return (is_live or is_named) and not control.find_parent(["form", "header", "nav"])


def hidden_elements(page: BeautifulSoup) -> set[int]:
    """The `id()` of each element that no visitor gets to see."""
    tags = page.find_all()
    # A form's button shows its thanks or its error, which say nothing until then.
    opened = {name for tag in tags if tag.get("type") != "submit" for name in pointed_at(tag)}
    hidden: set[int] = set()
    for tag in filter(_is_out_of_sight, tags):
        if tag.get("role") in POP_UP_ROLES or not _is_folded(tag, opened, hidden):
            hidden.add(id(tag))
    return hidden


def _is_out_of_sight(tag: Tag) -> bool:
    if tag.has_attr("hidden") or tag.get("aria-hidden") != "true":
        return tag.has_attr("hidden")
    if tag.name in ("td", "th"):  # It still shows, and keeps the other cells in their columns.
        return False
    # A price is often hidden only from screen readers, which are given it in other words.
    return tag.name in BLOCKS or not re.search(r"[\d$£€]", tag.get_text())


def _is_folded(tag: Tag, opened: set[str], hidden: set[int]) -> bool:
    names = names_of(tag)
    if tag.get("hidden") == "until-found" or tag.get("id") in opened:
        return True
    if tag.get("role") in ("region", "tabpanel") or any(map(_BODY_NAME.fullmatch, names)):
        return True
    if any(map(_SLIDE_NAME.fullmatch, names)):
        return not _COPY_NAME.search(" ".join(names))
    following = _nearest(tag.next_siblings)
    if tag.name not in BLOCKS:  # The rest of a paragraph, behind "Read more".
        following = following or _nearest(tag.parent.next_siblings if tag.parent else ())
        return following is not None and bool(_MORE.fullmatch(following.get_text()))
    if following is not None and _MORE.fullmatch(following.get_text()):
        return following.name in ("a", "button")
    title = _nearest(tag.previous_siblings)
    if title is None:
        return False
    if title.has_attr("hidden"):  # An answer may have several paragraphs.
        return id(title) not in hidden and title.name == tag.name != "div"
    if _is_control(title):
        return True
    # Beside an answer that shows, a hidden one is an old one.
    if not _is_title(title) or (following is not None and _is_shown_text(following)):
        return False
    around = " ".join([*names, *names_of(title), *(names_of(tag.parent) if tag.parent else ())])
    is_asked = text_of(title).rstrip(" \n+▼▾").endswith("?")
    is_whole_item = any(name.lower().endswith("item") for name in names)
    is_named = tag.name == "dd" or tag.has_attr(OPENS) or bool(_FOLD_NAME.search(around))
    return not is_whole_item and (is_asked or is_named or _is_one_of_several(title, tag))


def _is_one_of_several(title: Tag, body: Tag) -> bool:
    """Headings in a row that show, each over nothing but hidden text, are an accordion."""
    if title.name not in HEADINGS:
        return False
    after, before = _nearest(body.next_siblings), _nearest(title.previous_siblings)
    neighbours = (
        (after, after and _nearest(after.next_siblings)),
        (before and _nearest(before.previous_siblings), before),
    )
    return any(
        other
        and text
        and other.name == title.name
        and text.has_attr("hidden")
        and not other.has_attr("hidden")
        for other, text in neighbours
    )


def _nearest(siblings: Iterable[PageElement]) -> Tag | None:
    for node in islice(siblings, _SIBLINGS_SEEN):
        if type(node) is NavigableString and node.strip():
            return None
        if isinstance(node, Tag) and node.name not in NEVER_READ and node.get_text(strip=True):
            return node
    return None


def _is_control(tag: Tag) -> bool:
    """A button that names what it opens does not open whatever follows it."""
    return any(
        (each.has_attr("aria-expanded") or is_clicked(each) or each.name == "summary")
        and each.get("type") != "submit"
        and not pointed_at(each)
        for each in (tag, *tag.find_all(limit=2))
    ) and _is_title(tag)


def _is_title(tag: Tag) -> bool:
    text = text_of(tag).strip()
    is_short = len(text.split()) <= _LONGEST_TITLE_WORDS
    return is_short and (text.endswith("?") or not ends_sentence(text))


def _is_shown_text(tag: Tag) -> bool:
    if tag.has_attr("hidden") or tag.name not in ("p", "div", "dd", "ul", "ol", "table"):
        return False
    first_line = text_of(tag).strip().partition("\n")[0]
    return not first_line.endswith("?") and (ends_sentence(first_line) or holds_fact(first_line))
