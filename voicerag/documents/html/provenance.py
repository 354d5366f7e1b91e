"""What a web page's markup says of its age, its kind and its site's menus."""

import re
from datetime import date

from bs4 import BeautifulSoup, Tag

from voicerag.documents.provenance import Provenance, iso_date, name_of

_MENU = re.compile(r"^header|menu|nav")
_POST_TYPE = re.compile(r'"@type"\s*:\s*"(?:BlogPosting|NewsArticle)"')
# WordPress names the kind of each page among its body's classes.
_POST_CLASSES = frozenset({"single-post", "archive", "paged"})


def provenance_of(page: BeautifulSoup) -> Provenance:
    data = " ".join(each.get_text() for each in page.find_all("script", type="application/ld+json"))
    classes = page.body.get_attribute_list("class") if page.body else []
    is_post = bool(_POST_TYPE.search(data) or _POST_CLASSES.intersection(classes))
    published = _dated(page, data, "datePublished", "article:published_time", "date")
    if is_post and not published and (time := page.select_one("time[datetime]")):
        published = iso_date(time["datetime"])
    modified = _dated(page, data, "dateModified", "article:modified_time", "last-modified")
    links = {id(link): name_of(str(link["href"])) for link in page.find_all("a", href=True)}
    menus = (tag for tag in page.find_all() if _is_menu(tag))
    menu = frozenset(links[id(link)] for tag in menus for link in tag.find_all("a", href=True))
    language = str(page.html.get("lang", "")) if page.html else ""
    return Provenance(published, modified, is_post, language, menu, frozenset(links.values()))


def _is_menu(tag: Tag) -> bool:
    names = f"{tag.name} {tag.get('role')} {tag.get('id')} {tag.get('class')}".lower()
    return tag.name in ("nav", "header", "ul", "div") and bool(_MENU.search(names))


def _dated(page: BeautifulSoup, data: str, key: str, *names: str) -> date | None:
    """From a `meta` tag with one of these names, or else from `key` in the JSON-LD."""
    tags = page.find_all("meta")
    named = (m for m in tags if {*map(m.get, ("property", "name", "itemprop"))} & {key, *names})
    stated = [*(m.get("content") for m in named), *re.findall(rf'"{key}"\s*:\s*"([^"]*)', data)]
    return next(filter(None, map(iso_date, stated)), None)
