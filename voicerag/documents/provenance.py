"""When a page was written, and whether its site shows it as a standing page or as a post."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from urllib.parse import unquote

from voicerag.documents.document import Document, ItemList, Paragraph, text_of
from voicerag.text.written_dates import find_written_dates, puts_day_first

_ISO_DATE = re.compile(r"\s*(?:D:)?(\d{4})-?(\d\d)-?(\d\d)")
_DATE_IN_ADDRESS = re.compile(
    r"(?<!\d)(20\d\d)[-/_](0[1-9]|1[0-2]|\d(?=/))(?:[-/_]([0-3]?\d))?(?!\d)"
)
_POSTS_FOLDER = re.compile(
    r"(?:^|/)_?(?:(?:news|blogs?|press-releases?|newsletters?|bulletins?)[-/]|page/\d+"
    r"|(?:posts?|press|archives?|stories|updates|category|tags?|author)/)(?!_?index$)"
    r"|(?<!\d[-_ ])minutes[-_ ]",
    re.IGNORECASE,
)
_BYLINE = re.compile(r"\W*(?:(?:posted|published|written)\b|by(?: \w+){1,3}\W+$)", re.IGNORECASE)
_ONLY_A_DATE = re.compile(r"(?:\w+day\b)?(?:[^a-z]|[ap]\.?m\b|at\b|to\b)*")
_LONGEST_BYLINE_WORDS, _BYLINE_BLOCKS = 16, 4
# A menu of fewer pages says little about the others.
_SHORTEST_MENU = 3
# Links to the next post are marked up as a menu too, but the site's own is on most of its pages.
_MENU_SHARE = 0.3

Name = tuple[str, ...]


@dataclass(frozen=True)
class Provenance:
    """What a file says of itself. `links` are a web page's, and `menu` those in its menus."""

    published: date | None = None
    modified: date | None = None
    is_post: bool = False
    language: str = ""
    menu: frozenset[Name] = frozenset()
    links: frozenset[Name] = frozenset()


def iso_date(text: object) -> date | None:
    """The day that metadata opens with, if it does."""
    with suppress(ValueError):
        if found := _ISO_DATE.match(str(text)):
            return date(*map(int, found.groups()))
    return None


def placed(
    documents: Sequence[Document], provenances: Sequence[Provenance], country: str
) -> tuple[Document, ...]:
    """A page in a menu is current whatever its age, as is one that it links to, unless a post."""
    menus = [each.menu for each in provenances if each.menu]
    counts = Counter(name for menu in menus for name in menu)
    menu = {name for name, count in counts.items() if count >= _MENU_SHARE * len(menus)}
    shown = {d.id: own for d, own in zip(documents, provenances, strict=True) if _is_in(menu, d)}
    linked = {name for own in shown.values() for name in own.links}
    has_menu, found = len(shown) >= _SHORTEST_MENU, []
    for document, own in zip(documents, provenances, strict=True):
        in_address, top = _date_in_address(document.id), document.blocks[:_BYLINE_BLOCKS]
        lines = (text_of(block) for block in top if isinstance(block, Paragraph | ItemList))
        bylines = (byline_in(line, puts_day_first(country)) for line in lines)
        byline, is_signed = next(filter(None, bylines), (None, False))
        # An upload's folder tells its age, but a price list there is no post.
        is_filed = _POSTS_FOLDER.search(document.id) or (
            in_address and "uploads" not in document.id
        )
        # Some themes mark every page up as a post, which only the menus can put right.
        is_marked = own.is_post and (own.published or byline) and (has_menu or not own.links)
        is_post = is_filed or is_signed or is_marked
        is_off_menu = has_menu and document.id not in shown
        if is_post and document.id not in shown:
            day = own.published or in_address or byline or own.modified
            document = replace(document, date=day, is_post=True, is_off_menu=is_off_menu)
        elif is_off_menu and not _is_in(linked, document):
            day = own.modified or own.published or in_address
            document = replace(document, date=day, is_off_menu=True)
        found.append(document)
    return tuple(found)


def name_of(link: str) -> Name:
    """The words of an address's last part, which a saved page keeps whatever its folder."""
    path = re.sub(r"(?:index)?(?:\.\w{3,4})?$", "", unquote(re.split("[?#]", link)[0]), count=1)
    return _words(path.rstrip("/").rpartition("/")[2])


def _is_in(names: set[Name], document: Document) -> bool:
    words = _words(document.id.removesuffix("index"))
    return not words or any(words[start:] in names for start in range(len(words)))


def _words(address: str) -> Name:
    return tuple(re.findall(r"[^\W_]+", address.lower()))


def _date_in_address(address: str) -> date | None:
    """ "2010-11" may be a school year, which is read from the title."""
    found = _DATE_IN_ADDRESS.search(address)
    if not found or (not found[3] and int(found[1]) + 1 == 2000 + int(found[2])):
        return None
    return iso_date(f"{found[1]}-{found[2]:0>2}-{found[3] or '1':0>2}")


def byline_in(text: str, day_first: bool) -> tuple[date, bool] | None:
    """The date that a short line is there to give, and whether it says it was posted then."""
    is_short = len(text.split()) <= _LONGEST_BYLINE_WORDS
    found = find_written_dates(text, day_first=day_first) if is_short else []
    if found and (year := found[-1].year) and (span := found[-1].span_in(year)):
        before, after = text[: found[0].start], text[found[-1].end :]
        if (is_signed := bool(_BYLINE.match(before))) or _ONLY_A_DATE.fullmatch(before + after):
            return span[0], is_signed
    return None
