"""The addresses that a page or a sitemap names."""

import gzip
import re
import warnings
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from io import BytesIO

from bs4 import BeautifulSoup, UnusualUsageWarning
from httpx import URL
from lxml import etree

from voicerag.operations.site_import.addresses import PAGE_SUFFIXES, key_of, resolved
from voicerag.operations.site_import.fetching import AGENT, Failed
from voicerag.operations.site_import.kinds import is_document, suffix_of

LARGEST_SITEMAP_BYTES = 50_000_000
_GZIP_SIGNATURE = b"\x1f\x8b"
_LINKS = ":is(a, area, frame, iframe, embed, object)"
_SHEETS = "link[rel~=stylesheet i]:not([rel~=alternate i], [media=print i])"
_REFRESH_AT_ONCE = re.compile(r"\s*0\s*[;,]\s*(?:url\s*=\s*)?['\"]?([^'\"]+)", re.IGNORECASE)


@dataclass(frozen=True)
class Links:
    urls: tuple[URL, ...]
    is_signpost: bool = False
    """The page only sends a browser on, or the sitemap only names other sitemaps."""
    modified: Mapping[URL, str] = field(default_factory=dict)
    """The day on which a sitemap says that each page last changed."""
    sheets: tuple[URL, ...] = ()
    stores: frozenset[str] = frozenset()
    """Hosts that give the page its pictures, styles or scripts, and no page to link to."""
    canonical: URL | None = None
    english: URL | None = None
    """The page that this one is a translation of."""
    translations: tuple[URL, ...] = ()
    is_noindex: bool = False


def page_links(data: bytes, url: URL) -> Links:
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        page = BeautifulSoup(data, "lxml")

    def named(selector: str, base: URL) -> list[URL]:
        tags = page.select(selector)
        written = (tag.get("href") or tag.get("src") or tag.get("data") for tag in tags)
        return list(filter(None, (resolved(base, str(each)) for each in written if each)))

    base = next(iter(named("base", url)), url)
    for meta in page.select('meta[http-equiv="refresh" i]:not(noscript meta)'):
        refresh = _REFRESH_AT_ONCE.match(str(meta.get("content")))
        if refresh and (target := resolved(base, refresh[1])):
            return Links((target,), is_signpost=True)
    # Sites mark their calendars, filters and log-in links nofollow.
    urls = named(f"{_LINKS}:not([rel~=nofollow])", base)
    urls += filter(is_document, named("a[rel~=nofollow]", base))
    with_pages = {each.host for each in urls if suffix_of(each.path) in ("", *PAGE_SUFFIXES)}
    english = named("link[hreflang|=en i]", base)
    others = named("link[hreflang]:not([hreflang|=en i], [hreflang=x-default i])", base)
    # Themes leave `lang` as it came, so the page's own entry in the list counts first.
    is_foreign = key_of(url) in map(key_of, others) or page.select("html[lang]:not([lang|=en i])")
    is_translation = is_foreign and english and key_of(url) not in map(key_of, english)
    kept = {key_of(each) for each in (url, *english)}
    robots = page.select(f"meta:is([name=robots i], [name={AGENT} i])")
    return Links(
        tuple(urls),
        sheets=tuple(named(_SHEETS, base)),
        stores=frozenset(
            {each.host for each in named(f"img, script, {_SHEETS}", base)} - with_pages
        ),
        canonical=next(iter(named("link[rel~=canonical i]", base)), None),
        english=english[0] if is_translation else None,
        translations=tuple(each for each in others if english and key_of(each) not in kept),
        is_noindex=any(says_noindex(str(meta.get("content"))) for meta in robots),
    )


def says_noindex(rules: str) -> bool:
    """Of a robots `meta` or an `X-Robots-Tag`, which may open with the name of another robot."""
    robot = re.match(r"\s*(?!max-|unavailable_after)([\w-]+)\s*:", rules := rules.lower())
    said = re.sub(r"max-[\w-]+\s*:\s*\S+", "", rules)
    return (not robot or robot[1] == AGENT) and bool(re.search(r"\b(?:noindex|none)\b", said))


def sitemap_links(data: bytes, url: URL) -> Links:
    """From XML or a list of lines, packed or not."""
    if data.startswith(_GZIP_SIGNATURE):
        try:
            data = gzip.GzipFile(fileobj=BytesIO(data)).read(LARGEST_SITEMAP_BYTES)
        except (OSError, EOFError, zlib.error) as error:
            raise Failed("the sitemap is damaged") from error
    parser = etree.XMLParser(recover=True, resolve_entities=False)
    try:
        root = etree.fromstring(data.strip(), parser)
    except etree.XMLSyntaxError:  # Even when recovering, where it finds nothing at all.
        root = None
    is_index = root is not None and root.find("{*}sitemap") is not None
    if root is None:
        lines = re.findall(r"(?m)^https?://\S+", data.decode("utf-8-sig", "replace"))
        named = dict.fromkeys(lines, "")
    else:
        entries = root.iterfind("*[{*}loc]")
        named = {each.findtext("{*}loc"): each.findtext("{*}lastmod", "") for each in entries}
    found = {page: day for name, day in named.items() if (page := resolved(url, name))}
    days = {page: day[0] for page in found if (day := re.search(r"\d{4}-\d\d-\d\d", found[page]))}
    return Links(tuple(found), is_index, days)
