"""Fetches a site's pages and documents, and touches no folder."""

import hashlib
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from pathlib import Path

from httpx import URL, Response

from voicerag.documents.document import Block, Heading
from voicerag.documents.html.linked_styles import style_element
from voicerag.documents.html.placeholders import NEEDS_SCRIPTS, SAVED_BY_BROWSER
from voicerag.documents.listing import ASSET_BY_SUFFIX, FIX_BY_SUFFIX
from voicerag.documents.readers import read_contents
from voicerag.documents.tree import Unreadable
from voicerag.documents.unpacking import MAX_BYTES
from voicerag.operations.site_import import kinds
from voicerag.operations.site_import.addresses import Site, key_of, resolved
from voicerag.operations.site_import.error_pages import as_error, is_rewritten
from voicerag.operations.site_import.fetching import (
    LARGEST_PAGE_BYTES,
    Failed,
    Fetcher,
    Gone,
    Missed,
    is_permanent,
)
from voicerag.operations.site_import.frontier import Frontier
from voicerag.operations.site_import.limits import LimitReached, Limits
from voicerag.operations.site_import.links import (
    LARGEST_SITEMAP_BYTES,
    Links,
    page_links,
    says_noindex,
    sitemap_links,
)

_DRESSED = re.compile(rb"<(?:script|style)\b", re.IGNORECASE)
_IMPORT = re.compile(r"""@import\s*(?:url\()?\s*["']?([^"')\s;]+)["']?\)?\s*(?:screen|all)?\s*;""")
_DEEPEST_IMPORT = 2
_MOST_SITEMAPS = 50
_TRIES_A_PAGE = 5


class Passed(Missed):
    """Nothing that the operator would miss, such as a picture or a second name for a page."""


class Moved(Gone, Passed):
    pass


class Translation(Gone):
    def __str__(self) -> str:
        return "it is a copy in another language"


@dataclass(frozen=True)
class Reading:
    fingerprint: str
    """For a page, that of its text, since its scripts and tokens differ at every visit."""
    blocks: tuple[Block, ...] = ()
    needs_scripts: bool = False
    is_rendered: bool = False


@dataclass(frozen=True)
class Download:
    copy: Path
    suffix: str
    offered_name: str
    reading: Reading


def read_saved(data: bytes, suffix: str) -> Reading:
    if not data:
        raise Unreadable("it is empty")
    if suffix != ".html":
        return Reading(hashlib.sha256(data).hexdigest())
    page = read_contents(data, suffix)
    text = repr((page.blocks, page.site, page.titles, page.details))
    mark = hashlib.sha256(text.encode()).hexdigest()
    return Reading(
        mark, page.blocks, NEEDS_SCRIPTS in page.omissions, SAVED_BY_BROWSER.encode() in data
    )


class Crawl:
    """Pages go by their key: the path and query of their address."""

    def __init__(
        self,
        site: Site,
        fetcher: Fetcher,
        limits: Limits,
        scratch: Path,
        render: Callable[[URL, bytes], bytes | None] | None = None,
    ) -> None:
        self.site = site
        self.downloads: dict[str, Download] = {}
        self.missed: dict[str, Missed] = {}
        self.unlinked: list[str] = []
        """Pages of the last import that are still there, though no link was found to them."""
        self.links: dict[str, set[str]] = {}
        self.redirects: dict[str, str] = {}
        self.sitemaps: set[str] = set()
        """Those that named pages."""
        self.documents_elsewhere: dict[URL, None] = {}
        self.outside_section: set[str] = set()
        self.stopped: str | None = None
        self._fetcher, self._limits, self._scratch = fetcher, limits, scratch
        self._render, self._frontier = render, Frontier()
        self._canonical: dict[str, str] = {}
        self._modified: dict[str, str] = {}
        self._tries = 0

    def run(self, known: Collection[str], on_progress: Callable[[int, int], None]) -> None:
        """Raises `Missed` or `LimitReached` if the first page cannot be had."""
        with self._fetcher.open(self.site.start) as response:
            # From here on, ask at the scheme and host that the site itself prefers.
            here = response.url.copy_with(raw_path=self.site.start.raw_path)
            if self.site.hosts(response.url):
                self.site = Site(here if self.site.contains(response.url) else response.url)
            self._take(response, depth=0)
        try:
            self._read_sitemaps()
            self._drain(on_progress)
            self._ask_after(sorted({*known} - {*self.downloads, *self.missed}), on_progress)
        except LimitReached as limit:
            self.stopped = str(limit)
        self._finish()

    def keys_of(self, links: Links) -> set[str]:
        return {key_of(url) for url in links.urls if self.site.hosts(url)}

    def _drain(self, on_progress: Callable[[int, int], None]) -> None:
        while self._frontier:
            on_progress(self._tries, self._tries + len(self._frontier))
            self._visit(*self._frontier.pop())

    def _ask_after(self, unlinked: list[str], on_progress: Callable[[int, int], None]) -> None:
        """Last year's price list stays on a server long after its last link has gone."""
        for done, key in enumerate(unlinked):
            on_progress(self._tries, self._tries + len(unlinked) - done)
            self._visit(key, depth=0)
            if key in self.downloads:
                self.unlinked.append(key)

    def _visit(self, key: str, depth: int) -> None:
        if key in self.downloads or key in self.missed:
            return
        pages = self._limits.pages
        if len(self.downloads) >= pages or self._tries >= _TRIES_A_PAGE * pages:
            raise LimitReached(f"the limit of {pages} pages was reached; raise --max-pages")
        self._tries += 1
        try:
            with self._fetcher.open(self.site.url_of(key)) as response:
                if (found := self._take(response, depth)) != key:
                    kind = Moved if is_permanent(response.history) else Passed
                    self.missed[key] = kind(f"it leads to {response.url}")
                    self.redirects[key] = found
        except Missed as why:
            self.missed[key] = why

    def _take(self, response: Response, depth: int) -> str:
        """Gives its key. A document on a CDN goes by the address that the site gave for it."""
        url, suffix = response.url, kinds.saved_suffix(response)
        is_here = self.site.hosts(url)
        key = self.site.key_of(url if is_here else (*response.history, response)[0].url)
        if key in self.downloads:
            return key
        try:
            if suffix == ".html" and not is_here:
                raise Missed(f"it leads to another site, {url}")
            if suffix is None or (suffix == ".html" and not self.site.contains(url)):
                raise Passed("it is no longer a page or document of this site")
            body = self._fetcher.read(
                response, LARGEST_PAGE_BYTES if suffix == ".html" else MAX_BYTES
            )
            data = kinds.as_saved(body, suffix, response.charset_encoding)
            is_noindex = any(map(says_noindex, response.headers.get_list("x-robots-tag")))
            if suffix == ".html":
                data, links = self._as_shown(key, url, data, depth)
                is_noindex |= links.is_noindex
            reading = read_saved(data, suffix)
            if reading.needs_scripts and all(isinstance(b, Heading) for b in reading.blocks):
                raise Missed(NEEDS_SCRIPTS)
            if is_noindex:  # So are most maintenance notices, which must remove nothing.
                raise as_error(reading.blocks) or Gone("the site marks it noindex")
        except Unreadable:
            self.missed[key] = Missed(NEEDS_SCRIPTS if b"<script" in data else "it holds no text")
        except Missed as why:
            self.missed[key] = why
        else:
            copy = self._scratch / str(self._tries)
            copy.write_bytes(data)
            self.downloads[key] = Download(copy, suffix, kinds.offered_name(response), reading)
        return key

    def _as_shown(self, key: str, url: URL, data: bytes, depth: int) -> tuple[bytes, Links]:
        """The page to save. Its links are followed."""
        links = page_links(data, url)
        if links.english and self.site.contains(links.english):
            self._consider(links.english, depth + 1)
            raise Translation
        styles = b"".join(self._styles(sheet) for sheet in links.sheets)
        is_dressed = not links.is_signpost and (links.sheets or _DRESSED.search(data))
        if self._render and is_dressed and (shown := self._render(url, data)):
            # A menu that only narrow screens are given still leads to pages.
            data, served, links = shown, links, page_links(shown, url)
            links = replace(links, urls=(*links.urls, *served.urls))
        self.links[key] = self.keys_of(links)
        for copy in filter(self.site.hosts, links.translations):
            if key_of(copy) not in self.downloads:
                self.missed[key_of(copy)] = Translation()
        for target in links.urls:
            self._consider(target, depth + 1, links.stores)
        if links.is_signpost:
            self.redirects[key] = key_of(links.urls[0])
            raise (Moved if self.site.hosts(links.urls[0]) else Gone)(
                f"it leads to {links.urls[0]}"
            )
        if links.canonical and self.site.contains(links.canonical):
            self._canonical[key] = key_of(links.canonical)
            self._consider(links.canonical, depth + 1)
        return kinds.with_in_head(data, styles), links

    def _styles(self, url: URL, depth: int = 0) -> bytes:
        """A style sheet may be all that strikes an old price out."""
        try:
            sheet = self._fetcher.part(url)[1]
        except Missed as why:
            if isinstance(why, Failed) and self.site.hosts(url):
                raise Failed(f"for its style sheet {url.path}, {why}") from why
            return b""
        names = _IMPORT.findall(sheet.decode(errors="replace")) if depth < _DEEPEST_IMPORT else []
        imported = filter(None, (resolved(url, name) for name in names))
        return b"".join(self._styles(each, depth + 1) for each in imported) + style_element(sheet)

    def _finish(self) -> None:
        for key, original in self._canonical.items():
            if key != original and {key, original} <= self.downloads.keys():
                copy, whole = (self.downloads[k].reading.blocks for k in (key, original))
                # A careless theme names the home page on every page.
                if original != self.site.section or not is_rewritten(whole, copy):
                    del self.downloads[key]
                    self.missed[key] = Moved(f"it is a copy of {self.site.url_of(original)}")
        for key, download in self.downloads.items():
            if download.suffix == ".html" and key in self._modified:
                meta = f'<meta name="last-modified" content="{self._modified[key]}">'.encode()
                download.copy.write_bytes(kinds.with_in_head(download.copy.read_bytes(), meta))
        for key in self._frontier.traps:
            if key not in self.downloads:
                self.missed.setdefault(key, Missed("it and its like seem to go on without end"))

    def _consider(self, url: URL, depth: int, stores: Collection[str] = ()) -> None:
        key, suffix = self.site.key_of(url), kinds.suffix_of(url.path)
        if suffix in ASSET_BY_SUFFIX or key == "/robots.txt":
            return
        # Uploads are often kept apart from the pages that link to them.
        is_linked_document = depth > 0 and kinds.is_document(url)
        if not self.site.hosts(url):
            if is_linked_document and (
                url.host in stores or url.host.endswith(f".{self.site.host}")
            ):
                self._frontier.add(key, depth, is_page=False)
            elif is_linked_document:
                self.documents_elsewhere[url] = None
        elif not (self.site.contains(url) or is_linked_document):
            self.outside_section.add(key)
        elif suffix in FIX_BY_SUFFIX:
            self.missed[key] = Missed(f"{suffix} files are not read")
        else:
            self._frontier.add(key, depth, is_page=not kinds.is_document(url))

    def _read_sitemaps(self) -> None:
        start = self.site.start
        usual = ["/sitemap.xml", f"{self.site.section}sitemap.xml"]
        names = [*self._fetcher.robots(start).sitemaps, *usual]
        waiting = list(filter(None, (resolved(start, name) for name in names)))
        read: set[str] = set()
        while waiting and len(read) < _MOST_SITEMAPS:
            url = waiting.pop(0)
            if not self.site.hosts(url) or (key := key_of(url)) in read:
                continue
            read.add(key)
            try:
                with self._fetcher.open(self.site.url_of(key)) as response:
                    links = sitemap_links(self._fetcher.read(response, LARGEST_SITEMAP_BYTES), url)
            except Missed as why:
                if isinstance(why, Failed):  # A site need not have one.
                    self.missed[key] = why
                continue
            if links.is_signpost:
                waiting += links.urls
            else:
                self._modified |= {key_of(page): day for page, day in links.modified.items()}
                for page in links.urls:
                    self.sitemaps.add(key)
                    self._consider(page, depth=0)
