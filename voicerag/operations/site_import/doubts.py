"""Which of a crawl's answers are too doubtful to replace or remove anything."""

from collections import Counter
from contextlib import suppress
from pathlib import Path

from voicerag.documents.html.placeholders import NEEDS_SCRIPTS
from voicerag.documents.tree import Unreadable
from voicerag.operations.site_import.crawl import Crawl, Reading, read_saved
from voicerag.operations.site_import.error_pages import as_error, is_rewritten
from voicerag.operations.site_import.fetching import Failed, Missed
from voicerag.operations.site_import.links import page_links
from voicerag.operations.site_import.manifest import Manifest

_LOST_LINKS = (
    "it no longer links to the pages beneath it, which are still there "
    "(if that is right, delete their files)"
)


def doubts(folder: Path, manifest: Manifest, crawl: Crawl) -> dict[str, Missed]:
    found: dict[str, Missed] = {}
    times_linked = Counter(target for links in crawl.links.values() for target in links)
    beneath = {key for key in crawl.downloads if times_linked[key] == 1}
    beneath.discard(next(iter(crawl.downloads)))  # The first page is above all.
    for key, download in crawl.downloads.items():
        entry, new = manifest.pages.get(key), download.reading
        is_as_before = entry and entry.fingerprint == new.fingerprint and not crawl.unlinked
        if download.suffix != ".html" or is_as_before:
            continue
        old, old_links = _saved(folder / entry.file, key, crawl) if entry else (Reading(""), set())
        lost = {link.rstrip("/") for link in old_links - crawl.links[key]}
        orphans = [page for page in crawl.unlinked if page.rstrip("/") in lost]
        is_dead_end = orphans and not beneath & crawl.links[key] - {key}
        if why := as_error(new.blocks, old.blocks):
            found[key] = why
        elif new.needs_scripts and old.is_rendered and not new.is_rendered:
            found[key] = Failed(NEEDS_SCRIPTS)
        elif is_dead_end and (len(orphans) > 1 or is_rewritten(new.blocks, old.blocks)):
            found[key] = Failed(_LOST_LINKS)
    sent_to_errors = (key for key, target in crawl.redirects.items() if target in found)
    return found | {key: found[crawl.redirects[key]] for key in sent_to_errors}


def _saved(path: Path, key: str, crawl: Crawl) -> tuple[Reading, set[str]]:
    """The text and the links of the copy from before."""
    with suppress(Unreadable, OSError):
        data = path.read_bytes()
        return read_saved(data, ".html"), crawl.keys_of(page_links(data, crawl.site.url_of(key)))
    return Reading(""), set()
