"""Text that a page's styles make transparent, or paint in the colour behind it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from bs4 import Tag
from bs4.element import NavigableString
from tinycss2.color3 import RGBA, parse_color

_WHOLE_PAGE = re.compile(r"<(?:!doctype|html|body)\b", re.IGNORECASE)
_COLOURED = re.compile(r"color\s*[:=]|opacity\s*:|font-size\s*:\s*0", re.IGNORECASE)
# Sites fade their text in, and lay it over pictures.
_MAY_SHOW_MORE = re.compile(
    r"<script|stylesheet|<link|@(?:import|media)|animation|transition|:(?:hover|focus|checked|target)"
    r"|absolute|fixed|grid|:\s*-\d|shadow|stroke|clip|filter|blend|color-scheme|\sbackground\s*="
    r"|tbody\s*[{,]|<col\b",
    re.IGNORECASE,
)
_BLACK, _WHITE = RGBA(0, 0, 0, 1), RGBA(1, 1, 1, 1)
_ZERO = re.compile(r"0*\.?0+(?:[a-z]+|%)?")
_SCALED_SIZE = re.compile(r"(?:[\d.]+(?:em|%))?")


@dataclass(frozen=True)
class _Look:
    """A colour is None if it is not known, as that of a picture is not."""

    ink: RGBA | None = _BLACK
    paper: RGBA | None = _WHITE
    is_clear: bool = False
    is_sizeless: bool = False

    @property
    def is_unseen(self) -> bool:
        is_faint = self.ink is not None and (self.ink == self.paper or not self.ink.alpha)
        return is_faint or self.is_clear or self.is_sizeless


def may_hide_by_colour(markup: str) -> bool:
    """Only a whole page that runs nothing and links to no styles is sure to look as written."""
    is_coloured = _WHOLE_PAGE.search(markup) and _COLOURED.search(markup)
    return bool(is_coloured) and not _MAY_SHOW_MORE.search(markup)


def blank_unseen(tags: list[Tag], styles: Mapping[int, Mapping[str, str]]) -> None:
    """`tags` are in the page's order, and `styles` holds the style of each by its `id()`."""
    looks: dict[int, _Look] = {}
    for tag in tags:
        looks[id(tag)] = look = _look(tag, styles[id(tag)], looks.get(id(tag.parent), _Look()))
        if look.is_unseen and tag.name != "title":
            for text in [node for node in tag.children if type(node) is NavigableString]:
                text.replace_with(" ")


def _look(tag: Tag, style: Mapping[str, str], look: _Look) -> _Look:
    own_ink = tag.get("text" if tag.name == "body" else "color")
    if ink := style.get("color") or own_ink:
        look = replace(look, ink=_colour(str(ink)))
    elif tag.name in ("a", "button", "mark"):  # Browsers colour these.
        look = replace(look, ink=None)
    names = ("background", "background-color", "background-image")
    papers = [*filter(None, map(style.get, names))] or tag.get_attribute_list("bgcolor")
    if papers or tag.name in ("button", "mark"):
        look = replace(look, paper=_colour(papers[0]) if len(papers) == 1 else None)
    if not _SCALED_SIZE.fullmatch(size := style.get("font-size", "")) or _ZERO.fullmatch(size):
        look = replace(look, is_sizeless=bool(_ZERO.fullmatch(size)))
    return replace(look, is_clear=look.is_clear or bool(_ZERO.fullmatch(style.get("opacity", ""))))


def _colour(written: str) -> RGBA | None:
    colour = parse_color(written)
    return colour if isinstance(colour, RGBA) and colour.alpha in (0, 1) else None
