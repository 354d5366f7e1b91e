"""The text of HTML elements, as a browser would set it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from urllib.parse import unquote

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString, PageElement

from voicerag.documents.tree import Line, Span

HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"]
BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details div dl dt fieldset figcaption
    figure footer form header hr html legend li main ol p pre section summary table tbody td tfoot
    th thead tr ul h1 h2 h3 h4 h5 h6""".split()  # noqa: SIM905
)
NEVER_READ = frozenset(
    """audio canvas datalist head iframe noscript object script select style svg template textarea
    title video""".split()  # noqa: SIM905
)
_METADATA = NEVER_READ | {"base", "link", "meta"}
STRUCK, UNSEEN = "data-struck", "data-unseen"
"""Attributes that `styles` sets. What is unseen still takes up its place."""
_PLAIN = Span("")
_BOLD = frozenset({"b", "strong", "summary", "caption", "legend", "dt"})
_BOLD_STYLE = re.compile(r"font-weight\s*:\s*(?:bold|[6-9]00)", re.IGNORECASE)
_TITLE_CLASS = re.compile(
    r"(?:.*[-_])?(?:title|heading|question|(?:card|accordion|panel|toggle)[-_]+header"
    r"|(?:plan|product|item|package|service)[-_]+name)|h[1-6]|(?:fw|font(?:-weight)?)-bold",
    re.IGNORECASE,
)
# Style sheets set elements apart with no space between them. Within a word, case does not change.
_WORD_EDGE = re.compile(r"[a-z]{2}\|[A-Z\d$£€(]|\d\|[A-Z$£€]|[a-z][.!?,]\|[A-Z]|[^\d]:\|[\w$£€(+]")
_SECTIONING_TAG = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style|textarea)\b.*?(?:</\1|\Z)"
    r"|<(?P<end>/)?(?P<name>div|nav|header|footer|aside|section|article|main|dialog)(?=[\s>])",
    re.IGNORECASE | re.DOTALL,
)
_MOST_LEFT_OPEN = 20
_SUPPLIED = "data-supplied"


def parse_html(markup: str) -> BeautifulSoup:
    # The comment stops a page of one word from being taken for a file name.
    page = BeautifulSoup(f"<!-- -->{_with_divs_closed(markup)}", "lxml")
    for cell in page.select(":is(table, thead, tbody, tfoot) > :is(td, th)"):
        _put_in_row(cell, page)
    # Where `<body>` is left out, lxml keeps the elements that HTML5 brought in the head.
    in_head = page.head.find_all(recursive=False) if page.head else []
    strays = [tag for tag in in_head if tag.name not in _METADATA]
    if strays and page.html:
        body = page.body or page.new_tag("body")
        body.insert(0, *strays)
        if body.parent is None:
            page.html.append(body)
    return page


def _with_divs_closed(markup: str) -> str:
    """In a browser, `</nav>` ends a `div` left open in it. lxml puts the rest of the page there."""
    opened: list[str] = []

    def mended(tag: re.Match[str]) -> str:
        name = (tag["name"] or "").lower()
        if name and not tag["end"]:
            opened.append(name)
        elif name in opened[-_MOST_LEFT_OPEN:]:
            inside = list(iter(opened.pop, name))
            return "</div>" * inside.count("div") + tag[0]
        return tag[0]

    return _SECTIONING_TAG.sub(mended, markup)


def _put_in_row(cell: Tag, page: BeautifulSoup) -> None:
    """Browsers supply a `tr` that is left out."""
    row = cell.find_previous_sibling()
    if isinstance(row, Tag) and row.has_attr(_SUPPLIED):
        row.append(cell)
    else:
        cell.wrap(page.new_tag("tr", attrs={_SUPPLIED: ""}))


def hide(tag: Tag) -> None:
    """Unlike taking it out of the tree, this does not search through its siblings."""
    tag.name = "template"


def names_of(tag: Tag) -> list[str]:
    """Its classes and its id."""
    return [*tag.get_attribute_list("class"), *tag.get_attribute_list("id")]


def is_bold(tag: Tag) -> bool:
    if tag.name in _BOLD or _BOLD_STYLE.search(str(tag.get("style", ""))):
        return True
    return any(map(_TITLE_CLASS.fullmatch, tag.get_attribute_list("class")))


def is_contact_link(tag: Tag) -> bool:
    return str(tag.get("href", "")).lower().startswith(("mailto:", "tel:"))


def text_of(tag: Tag) -> str:
    """With a line break after each block."""
    return Line(list(spans_of(tag.children))).text


def look_of(block: Tag) -> Span:
    """A strike reaches into every block that it holds, but only a lone paragraph takes on bold."""
    is_struck = any(STRUCK in tag.attrs for tag in (block, *block.parents))
    return Span("", struck=is_struck, hidden=UNSEEN in block.attrs)


def spans_of(
    nodes: Iterable[PageElement], look: Span = _PLAIN, keep_breaks: bool = False
) -> Iterator[Span]:
    tail = ""
    for span in (span for node in nodes for span in _spans(node, look, keep_breaks)):
        if not (span.struck or span.hidden):
            is_mark = span.raised or span.lowered
            if not is_mark and _WORD_EDGE.search(f"{tail}|{span.text[:1]}"):
                yield Span(" ")
            tail = "" if is_mark else (tail + span.text)[-2:]
        yield span


def _spans(node: PageElement, look: Span, keep_breaks: bool) -> Iterator[Span]:
    if type(node) is NavigableString:  # Its subclasses are comments and declarations.
        yield replace(look, text=str(node) if keep_breaks else node.replace("\n", " "))
    if not isinstance(node, Tag) or node.name in NEVER_READ:
        return
    look = Span(
        "",
        bold=look.bold or is_bold(node),
        struck=look.struck or STRUCK in node.attrs,
        hidden=look.hidden or UNSEEN in node.attrs,
        raised=node.name == "sup" or (look.raised and node.name != "sub"),
        lowered=node.name == "sub" or (look.lowered and node.name != "sup"),
    )
    if node.has_attr("data-cfemail"):
        yield replace(look, text=_unscrambled(str(node["data-cfemail"])), bold=False)
        return
    if node.name in BLOCKS or (node.name == "a" and _follows_link(node)):
        yield Span("\n")
    for child in node.children:
        yield from _spans(child, look, keep_breaks)
    if is_contact_link(node):
        yield replace(look, text=_unshown_target(node), bold=False)
    if node.name == "br" or node.name in BLOCKS:
        yield Span("\n")


def _follows_link(link: Tag) -> bool:
    """Links side by side are separate things, unless they are halves of one."""
    before = link.previous_sibling
    if type(before) is NavigableString and before.isspace():
        before = before.previous_sibling
    return isinstance(before, Tag) and before.name == "a" and before.get("href") != link.get("href")


def _unshown_target(link: Tag) -> str:
    """A caller cannot click "Email us"."""
    scheme, _, target = unquote(str(link["href"]).partition("?")[0]).partition(":")
    label, target = link.get_text(strip=True), target.strip("/ ")
    is_shown = "@" in label if scheme.lower() == "mailto" else sum(map(str.isdigit, label)) >= 3
    if is_shown or not target:
        return ""
    return f" ({target})" if label else f" {target} "


def _unscrambled(code: str) -> str:
    """Cloudflare hides each email address from robots, by XOR with its first byte."""
    if not re.fullmatch(r"(?:[\da-f]{2})+", code):
        return ""
    key, *scrambled = bytes.fromhex(code)
    return bytes(byte ^ key for byte in scrambled).decode(errors="replace")
