"""Removes the parts of a page that are only there to be clicked, or are never shown."""

import re
from collections import defaultdict
from dataclasses import dataclass
from urllib.parse import unquote

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString

from voicerag.documents.html.controls import write_out_controls
from voicerag.documents.html.folds import (
    POP_UP_ROLES,
    hidden_elements,
    is_clicked,
    show_filtered,
)
from voicerag.documents.html.marks import settle_marks
from voicerag.documents.html.styles import apply_styles
from voicerag.documents.html.tabs import title_tab_panels
from voicerag.documents.html.text import (
    BLOCKS,
    HEADINGS,
    NEVER_READ,
    hide,
    is_bold,
    is_contact_link,
    names_of,
    text_of,
)
from voicerag.documents.lines import holds_fact

_CLUTTER_NAME = re.compile(
    r"(?:.*[-_])?(?:breadcrumbs?|pagination|sr-only|visually-?hidden|screen-(?:reader-text|only)"
    r"|hidden-desktop|headerlink|hash-link|skip[-_]?(?:link|to).*)"
    r"|modal|material-(?:icons|symbols).*"
    r"|(?:.*[-_])?(?:cookies?|consent|gdpr)[-_]?(?:banner|bar|consent|notice|law|popup|message).*"
    r"|onetrust-.*|cybotcookiebot.*|cmplz-cookiebanner.*|cky-(?:consent|modal).*|cc-window",
    re.IGNORECASE,
)
# A restaurant's "menu" is content, so these names count only on a block made of links.
_LINKS_NAME = re.compile(r"nav|menu|sidebar|social|share|related|(?<![a-z])(?:toc|tags)\b", re.I)
_BUTTON_NAME = re.compile(r"(?:^|[-_ ])(?:btn|button|cta|action-link|more-link)(?:$|[-_ ])", re.I)
_BARE_LINK = re.compile(
    r"\W*(?:(?:read|learn|see|view|show|find out) (?:more|less|all)\b.{0,40}|(?:click )?here|more"
    r"|(?:more|view|see) (?:info\w*|details)|(?:back|return|skip|jump) to .{,30}|top|back|next"
    r"|previous|continue reading.*|edit (?:this page|on \w+).*|get directions.*"
    r"|(?:show|hide)(?: all)?|menu|close)\W*",
    re.IGNORECASE,
)
_LINK_LABEL = re.compile(r"\W*(?:show|hide|(?:read|learn|see|view|find out) more)\W*", re.I)
_CONTACT = re.compile(r"(?<![\w.+-])[\w.+-]++@[\w.-]+|\d[\d ().-]{5,16}\d")
_CONTENTS = re.compile(r"(?:table of )?contents|on this page:?", re.IGNORECASE)
_MOSTLY = 0.7
_LONGEST_FORM_REMARK = 120


@dataclass
class Size:
    """Letters and digits in an element, and how many of them are in what."""

    text: int = 0
    headings: int = 0
    labels: int = 0
    links: int = 0
    links_within_page: int = 0
    link_count: int = 0
    titles: int = 0
    """How many `h1` and `main` elements it holds."""

    def mostly(self, part: int) -> bool:
        return part > _MOSTLY * (self.text - self.headings)


def measure(page: Tag) -> dict[int, Size]:
    """The size of each element by its `id()`, in one pass."""
    sizes: dict[int, Size] = defaultdict(Size)
    for node in reversed(list(page.descendants)):
        total = sizes[id(node.parent)]
        if type(node) is NavigableString:
            total.text += sum(map(str.isalnum, node))
        elif isinstance(node, Tag) and node.name not in NEVER_READ:
            size = sizes[id(node)]
            size.titles += node.name in ("h1", "main")
            if node.name in HEADINGS:
                size.headings, size.links, size.links_within_page = size.text, 0, 0
            elif node.name in ("label", "button", "legend"):
                size.labels = size.text
            elif node.name == "a" and node.has_attr("href") and not _is_more_than_link(node):
                size.links, size.link_count = size.text - size.headings, 1
                size.links_within_page = size.links * bool(re.match("#.", str(node["href"])))
            for name, count in vars(size).items():
                vars(total)[name] += count
    return sizes


def remove_clutter(page: BeautifulSoup, *, with_colours: bool = False) -> None:
    """Tabs and accordion buttons stay, as the titles of what they open."""
    apply_styles(page, with_colours=with_colours)
    show_filtered(page)
    settle_marks(page)
    title_tab_panels(page)
    write_out_controls(page)
    _unlink_repeated_contacts(page)
    sizes = measure(page)
    hidden = hidden_elements(page)
    waiting: list[Tag] = [page]
    while waiting:
        parent = waiting.pop()
        for tag in parent.children:
            if not isinstance(tag, Tag) or tag.name in NEVER_READ:
                continue
            size = sizes[id(tag)]
            if id(tag) in hidden and not size.titles:
                hide(tag)
            elif _is_toggle(tag):
                tag.name, tag.attrs = "summary", {}
                waiting.append(tag)
            elif _is_clutter(tag, size) or _is_button(tag, size, sizes[id(parent)]):
                hide(tag)
            else:
                if size.headings and size.link_count > 2 and size.mostly(size.links):
                    tag["class"] = "card"  # Its heading names the links, and nothing after them.
                waiting.append(tag)


def _unlink_repeated_contacts(page: BeautifulSoup) -> None:
    """An icon or a title often links to the number that is written out beside it."""
    shown = set(map(_contact_key, _CONTACT.findall(page.get_text("\n"))))
    for link in filter(is_contact_link, page.find_all("a")):
        parent = link.parent or link
        is_title = parent.name in HEADINGS or (parent.name in BLOCKS and is_bold(parent))
        target = unquote(str(link["href"])).partition(":")[2].partition("?")[0]
        if (is_title or not link.get_text(strip=True)) and _contact_key(target) in shown:
            del link["href"]


def _contact_key(written: str) -> str:
    return written.lower().strip(" .") if "@" in written else re.sub(r"\D", "", written)[-7:]


def _is_more_than_link(link: Tag) -> bool:
    return is_contact_link(link) or _is_toggle(link) or holds_fact(link.get_text(" "))


def _is_toggle(tag: Tag) -> bool:
    if tag.name not in ("a", "button", "label") and tag.get("role") != "button":
        return False
    text = tag.get_text(" ", strip=True)
    if tag.has_attr("aria-haspopup") or _BARE_LINK.fullmatch(text):
        return False
    if is_clicked(tag) and tag.get("type") != "submit":
        opened = tag.find_next_sibling()
        if text.endswith("?") or (opened and opened.name in BLOCKS and opened.has_attr("hidden")):
            return True
    if tag.name == "button" and (text.endswith("?") or _is_title_of_parent(tag)):
        return True
    if "collapse" in (tag.get("data-toggle"), tag.get("data-bs-toggle")):
        return True
    is_named = re.search(r"accordion|collapsible|faq", " ".join(names_of(tag)), re.IGNORECASE)
    return bool(is_named) or (tag.has_attr("aria-expanded") and _opens_something(tag))


def _is_title_of_parent(button: Tag) -> bool:
    parent = button.parent
    if parent is not None and parent.name == "li" and parent.find() is button:
        return any(isinstance(node, Tag) and node.name in BLOCKS for node in button.next_siblings)
    return parent is not None and parent.name in (*HEADINGS, "dt")


def _opens_something(tag: Tag) -> bool:
    return not re.search(r"nav|menu|search|chat|dropdown", " ".join(names_of(tag)), re.IGNORECASE)


def _is_clutter(tag: Tag, size: Size) -> bool:
    if tag.name in ("html", "body", "main"):
        return False
    names = names_of(tag)
    if tag.name in ("dialog", "label", "button", "search") or tag.get("role") in POP_UP_ROLES:
        return True
    if tag.name not in HEADINGS and any(map(_CLUTTER_NAME.fullmatch, names)):
        return not size.titles or "modal" in names
    if size.titles:
        return False
    if tag.name in HEADINGS:
        return bool(_CONTENTS.fullmatch(tag.get_text(strip=True)))
    if tag.name == "nav" or tag.get("role") == "navigation":
        return not holds_fact(text_of(tag))  # A top bar may give the phone number.
    if tag.name == "form" and tag.get("role") != "none":  # Some sites wrap the whole page in one.
        is_brief = size.text - size.labels < _LONGEST_FORM_REMARK
        return is_brief and not holds_fact(text_of(tag))
    if tag.name in BLOCKS and size.link_count > 1 and size.mostly(size.links_within_page):
        return True
    is_menu = tag.name == "aside" or (tag.name in BLOCKS and _LINKS_NAME.search(" ".join(names)))
    return bool(is_menu) and size.link_count > 1 and size.links > 0 and size.mostly(size.links)


def _is_button(tag: Tag, size: Size, parent: Size) -> bool:
    """A link that stands alone and only says to click it."""
    if tag.name in ("span", "div", "p"):  # Where a whole card is the link, this is its label.
        return bool(_LINK_LABEL.fullmatch(tag.string or "")) and not _is_in_sentence(tag)
    if tag.name != "a" or size.headings or _is_more_than_link(tag) or _is_in_sentence(tag):
        return False
    is_cell = tag.find_parent(["td", "th"]) is not None
    is_listed = tag.parent is not None and tag.parent.name in ("li", "td", "th", *HEADINGS)
    is_styled = tag.get("role") == "button" or _BUTTON_NAME.search(" ".join(names_of(tag)))
    if is_styled and not (is_listed and size.text == parent.text):
        return True
    text = tag.get_text(" ", strip=True)
    return bool(_BARE_LINK.fullmatch(text)) or (text.endswith(("»", "›", "→")) and not is_cell)


def _is_in_sentence(tag: Tag) -> bool:
    before, after = tag.previous_sibling, tag.next_sibling
    if type(after) is NavigableString and any(map(str.isalnum, after)):
        return True
    return type(before) is NavigableString and bool(re.search(r"[\w,:(]$", before.rstrip()[-1:]))
