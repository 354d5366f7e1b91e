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
    published = _meta(page, "article:published_time", "date") or _stated(data, "datePublished")
    if is_post and not published and (time := page.select_one("time[datetime]")):
        published = iso_date(time["datetime"])
    modified = _meta(page, "article:modified_time", "last-modified")
    links = {id(link): name_of(str(link["href"])) for link in page.find_all("a", href=True)}
    menus = (tag for tag in page.find_all() if _is_menu(tag))
    menu = frozenset(links[id(link)] for tag in menus for link in tag.find_all("a", href=True))
    modified = modified or _stated(data, "dateModified")
    return Provenance(published, modified, is_post, menu, frozenset(links.values()))


def _is_menu(tag: Tag) -> bool:
    names = f"{tag.name} {tag.get('role')} {tag.get('id')} {tag.get('class')}".lower()
    return tag.name in ("nav", "header", "ul", "div") and bool(_MENU.search(names))


def _meta(page: BeautifulSoup, *names: str) -> date | None:
    named = (m for m in page.find_all("meta") if (m.get("property") or m.get("name")) in names)
    return next(filter(None, (iso_date(each.get("content")) for each in named)), None)


def _stated(data: str, key: str) -> date | None:
    found = re.search(rf'"{key}"\s*:\s*"([^"]*)', data)
    return iso_date(found[1]) if found else None
