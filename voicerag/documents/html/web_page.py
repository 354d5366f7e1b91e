"""Saved web pages: their own content, and apart from it the site around them."""

import re
from collections.abc import Iterator

from bs4 import BeautifulSoup, Tag

from voicerag.documents.document import Heading
from voicerag.documents.html.blocks import html_nodes
from voicerag.documents.html.clutter import Size, measure, remove_clutter
from voicerag.documents.html.json_ld import declared_details
from voicerag.documents.html.placeholders import (
    NEEDS_SCRIPTS,
    remove_placeholders,
    with_variables_marked,
)
from voicerag.documents.html.provenance import provenance_of
from voicerag.documents.html.text import (
    BLOCKS,
    HEADINGS,
    NEVER_READ,
    hide,
    names_of,
    parse_html,
    text_of,
)
from voicerag.documents.html.unseen import may_hide_by_colour
from voicerag.documents.lines import plain
from voicerag.documents.passes.languages import IN_ENGLISH, is_declared_foreign
from voicerag.documents.passes.layout import flatten
from voicerag.documents.passes.site_facts import SMALL_PRINT
from voicerag.documents.provenance import Provenance
from voicerag.documents.text.front_matter import split_front_matter
from voicerag.documents.text.templates import without_templates
from voicerag.documents.tree import Line, Node, Omission, SitePart
from voicerag.documents.unpacking import decode

_SITE_NAME = re.compile(
    r"(?:(?:site|page|global|main)[-_]?)?(?:footer|masthead|colophon)|(?:site|global|main)[-_]?header"
    r"|top[-_]?(?:bar|header)|navbar|header|elementor-location-(?:header|footer)",
    re.IGNORECASE,
)
_LONGEST_SLOGAN = 80
_LONGEST_CREDIT = 150
_TITLE_SEPARATOR = re.compile(r" (?:[-|–—·•»]|::) ")


def read(data: bytes) -> Iterator[Node | SitePart | Provenance]:
    title, text = split_front_matter(decode(data, is_html=True))
    page = parse_html(without_templates(with_variables_marked(text)))
    yield provenance_of(page)
    details = tuple(declared_details(page))
    if remove_placeholders(page, text):
        yield Omission(NEEDS_SCRIPTS)
    titles = [title] if title else _title_parts(page)
    remove_clutter(page, with_colours=may_hide_by_colour(text))
    for part in page.select("body :is(div, section, article, p, ul, table)[lang]"):
        if is_declared_foreign(str(part["lang"]), part.get_text(" ")):
            yield Omission(f'what is marked lang="{part["lang"]}" was left out, as {IN_ENGLISH}')
            hide(part)
    site: list[Node] = []
    for part in list(_site_parts(page)):
        # The top level stands for no heading, and ends those of the part before.
        site += [Line.of("Site", heading_level=0), *html_nodes(part)]
        hide(part)
    nodes = html_nodes(page)
    yield Line.of(_title(titles, nodes), heading_level=0)
    yield from nodes
    yield SitePart(tuple(site), tuple(titles), details)


def _title_parts(page: BeautifulSoup) -> list[str]:
    title = page.select_one("title:not(svg title)")
    parts = _TITLE_SEPARATOR.split(plain(title.get_text())) if title else []
    named = page.select_one('meta[property="og:site_name"]')
    return [part for part in parts if not named or part != named.get("content")] or parts


def _title(titles: list[str], nodes: list[Node]) -> str:
    """Nothing, if the page opens with its only `h1` and that says as much."""
    pieces = flatten(nodes)
    tops = [piece for piece in pieces if isinstance(piece, Heading) and piece.level == 1]
    first = plain(tops[0].text).lower() if tops else ""
    same = [t for t in titles if first and (t.lower() in first or first in t.lower())]
    if same and len(tops) == 1 and pieces[0] is tops[0]:
        return ""
    return next(iter(same + titles), "")


def _site_parts(page: BeautifulSoup) -> Iterator[Tag]:
    sizes = measure(page)
    main = next((tag for tag in page.select("main, [role=main]") if sizes[id(tag)].text), None)
    title = _page_title(page, main)
    # The page's title and its introduction are sometimes outside `main`.
    holders = {id(up) for tag in (main, title) if tag is not None for up in (tag, *tag.parents)}
    around_main = {id(tag) for tag in main.parents} if main else set()
    above = set() if main else _above_content(page, title or page.find(HEADINGS), sizes)

    def parts_of(parent: Tag, in_article: bool) -> Iterator[Tag]:
        for tag in parent.children:
            if not isinstance(tag, Tag) or tag.name in NEVER_READ:
                continue
            is_outside = id(parent) in around_main and tag.name not in ("aside", "article")
            size = sizes[id(tag)]
            is_edge = (id(tag) in above and _is_menu(tag, size)) or _is_credit(tag, size)
            if id(tag) not in holders and (is_outside or is_edge or _is_site(tag, in_article)):
                yield tag
            else:
                yield from parts_of(tag, in_article or tag is main or _is_article(tag))

    return parts_of(page, in_article=False)


def _above_content(page: Tag, title: Tag | None, sizes: dict[int, Size]) -> set[int]:
    """The `id()` of each element before the page's title and its first paragraph."""
    above: set[int] = set()
    for tag in page.find_all() if title else ():
        size = sizes[id(tag)]
        if tag is title or (tag.name == "p" and size.text - size.links > _LONGEST_SLOGAN):
            break
        above.add(id(tag))
    return above


def _page_title(page: BeautifulSoup, main: Tag | None) -> Tag | None:
    """A site's name is often an `h1` as well, but then the page's own follows."""
    tops = [top for top in (main or page).find_all("h1") or page.find_all("h1") if text_of(top)]
    own = (top for top in tops if not any(_is_site(up, False) for up in top.parents))
    # A logo links to the home page.
    return next(own, tops[-1] if tops and not (tops[-1].a or tops[-1].find_parent("a")) else None)


def _is_article(tag: Tag) -> bool:
    return tag.name in ("article", "section", "blockquote") or "card" in names_of(tag)


def _is_site(tag: Tag, in_article: bool) -> bool:
    if tag.name == "nav" or tag.get("role") in ("banner", "contentinfo", "navigation"):
        return True
    if tag.name in ("html", "body", *HEADINGS):
        return False
    names = [name for name in names_of(tag) if _SITE_NAME.fullmatch(name)]
    if in_article:  # There, a plain "header" or "footer" is the article's own.
        return any(name.lower() not in ("header", "footer") for name in names)
    return tag.name in ("header", "footer") or bool(names)


def _is_credit(tag: Tag, size: Size) -> bool:
    """A line of small print belongs to the footer, even where the theme marks none."""
    is_line = tag.name in ("p", "div") and size.text < _LONGEST_CREDIT and not size.headings
    return is_line and not tag.find(BLOCKS) and bool(SMALL_PRINT.match(plain(text_of(tag))))


def _is_menu(tag: Tag, size: Size) -> bool:
    return tag.name in ("ul", "div", "p", "td") and size.links > 0 and size.mostly(size.links)
