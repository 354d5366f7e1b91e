"""Fetches a site's pages and documents, and touches no folder."""

import hashlib
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

from httpx import URL, Response

from voicerag.documents.document import Block
from voicerag.documents.listing import ASSET_BY_SUFFIX, FIX_BY_SUFFIX
from voicerag.documents.pieces import Unreadable
from voicerag.documents.readers import read_contents
from voicerag.documents.unpacking import MAX_BYTES
from voicerag.operations.site_import import kinds
from voicerag.operations.site_import.addresses import Site, key_of, resolved
from voicerag.operations.site_import.fetching import Failed, Fetcher, Gone, Missed, is_permanent
from voicerag.operations.site_import.frontier import Frontier
from voicerag.operations.site_import.limits import LimitReached, Limits
from voicerag.operations.site_import.links import (
    LARGEST_SITEMAP_BYTES,
    Links,
    page_links,
    sitemap_links,
)

_LARGEST_PAGE_BYTES = 10_000_000
_MOST_SITEMAPS = 50
_TRIES_A_PAGE = 5


class Passed(Missed):
    """Nothing that the operator would miss, such as a picture or a second name for a page."""


class Moved(Gone, Passed):
    pass


@dataclass(frozen=True)
class Download:
    copy: Path
    suffix: str
    offered_name: str
    fingerprint: str
    blocks: tuple[Block, ...]


def read_saved(data: bytes, suffix: str) -> tuple[str, tuple[Block, ...]]:
    """Its fingerprint and, for a page, its text.

    A page's fingerprint is that of its text, since its scripts and tokens differ at every visit.
    """
    if not data:
        raise Unreadable("it is empty")
    if suffix != ".html":
        return hashlib.sha256(data).hexdigest(), ()
    contents = read_contents(data, suffix)
    return hashlib.sha256(repr(contents).encode()).hexdigest(), contents.blocks


class Crawl:
    """Pages go by their key: the path and query of their address."""

    def __init__(self, site: Site, fetcher: Fetcher, limits: Limits, scratch: Path) -> None:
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
        self._frontier = Frontier()
        self._tries = 0

    def run(self, known: Collection[str], on_progress: Callable[[int, int], None]) -> None:
        """Raises `Missed` or `LimitReached` if the first page cannot be had."""
        with self._fetcher.open(self.site.start) as response:
            # From here on, ask at the scheme and host that the site itself prefers.
            here = response.url.copy_with(raw_path=self.site.start.raw_path)
            self.site = Site(here if self.site.contains(response.url) else response.url)
            self._take(response, depth=0)
        try:
            self._read_sitemaps()
            self._drain(on_progress)
            self._ask_after(sorted({*known} - {*self.downloads, *self.missed}), on_progress)
        except LimitReached as limit:
            self.stopped = str(limit)
        for key in self._frontier.traps:
            if key not in self.downloads:
                self.missed.setdefault(key, Missed("it and its like seem to go on without end"))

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
                self._take(response, depth)
                if key_of(response.url) != key:
                    kind = Moved if is_permanent(response.history) else Passed
                    self.missed[key] = kind(f"it leads to {response.url}")
                    self.redirects[key] = key_of(response.url)
        except Missed as why:
            self.missed[key] = why

    def _take(self, response: Response, depth: int) -> None:
        url, suffix = response.url, kinds.saved_suffix(response)
        if (key := key_of(url)) in self.downloads:
            return
        if suffix is None or (suffix == ".html" and not self.site.contains(url)):
            self.missed[key] = Passed("it is no longer a page or document of this site")
            return
        body = self._fetcher.read(response, _LARGEST_PAGE_BYTES if suffix == ".html" else MAX_BYTES)
        data = kinds.as_saved(body, suffix, response.charset_encoding)
        if suffix == ".html":
            links = page_links(data, url)
            self.links[key] = self.keys_of(links)
            for target in links.urls:
                self._consider(target, depth + 1)
            if links.is_signpost:
                kind = Moved if self.site.hosts(links.urls[0]) else Gone
                self.missed[key] = kind(f"it leads to {links.urls[0]}")
                self.redirects[key] = key_of(links.urls[0])
                return
        try:
            mark, blocks = read_saved(data, suffix)
        except Unreadable:
            self.missed[key] = Missed("no text can be read from it (scripts are not run)")
            return
        copy = self._scratch / str(self._tries)
        copy.write_bytes(data)
        self.downloads[key] = Download(copy, suffix, kinds.offered_name(response), mark, blocks)

    def _consider(self, url: URL, depth: int) -> None:
        key, suffix = key_of(url), kinds.suffix_of(url.path)
        if suffix in ASSET_BY_SUFFIX or key == "/robots.txt":
            return
        # Uploads are often kept apart from the pages that link to them.
        is_linked_document = depth > 0 and kinds.is_document(url)
        if not self.site.hosts(url):
            if is_linked_document:
                self.documents_elsewhere[url] = None
        elif not (self.site.contains(url) or is_linked_document):
            self.outside_section.add(key)
        elif suffix in FIX_BY_SUFFIX:
            self.missed[key] = Missed(f"{suffix} files are not read")
        else:
            self._frontier.add(key, depth)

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
                for page in links.urls:
                    self.sitemaps.add(key)
                    self._consider(page, depth=0)
