"""One import: the whole site is fetched first, and only then is the folder changed."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from voicerag.documents.html.placeholders import NEEDS_SCRIPTS
from voicerag.errors import VoiceragError
from voicerag.operations.site_import.addresses import Site, key_of, start_address
from voicerag.operations.site_import.crawl import Crawl
from voicerag.operations.site_import.fetching import Fetcher, Forbidden, Missed
from voicerag.operations.site_import.limits import LimitReached, Limits
from voicerag.operations.site_import.manifest import Manifest, load_manifest
from voicerag.operations.site_import.reach import Reach
from voicerag.operations.site_import.rendering import Renderer, find_chromium
from voicerag.operations.site_import.updating import Outcome, Update

_SITE_SEEMS_DOWN = (
    "most pages of the last import are missing, as when a site is down, so nothing was changed; "
    "if the site has really shrunk, delete their files and import again"
)
_MOSTLY_FORBIDDEN = "the site refused most of its pages; try again later, or import a part of it"


@dataclass(frozen=True)
class Report:
    outcomes: tuple[Outcome, ...]
    stopped: str | None
    """Why the run did not cover the whole site."""
    notes: tuple[str, ...]

    @property
    def is_complete(self) -> bool:
        return not self.stopped and all(o.status not in ("failed", "edited") for o in self.outcomes)


def import_site(
    address: str,
    folder: Path,
    limits: Limits,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
    *,
    use_browser: bool = True,
) -> Report:
    site = Site(start_address(address))
    try:
        manifest = _earlier_import(folder)
        with TemporaryDirectory(prefix="voicerag-") as scratch, _client(site) as client:
            _refuse_another_site(manifest, f"{site.host}/", folder)
            fetcher = Fetcher(client, site, limits)
            with Renderer(find_chromium() if use_browser else None, fetcher) as renderer:
                crawl = Crawl(site, fetcher, limits, Path(scratch), renderer.render)
                crawl.run(manifest.pages, on_progress)
            _refuse_another_site(manifest, crawl.site.name, folder)
            if not crawl.downloads:
                raise crawl.missed.get(key_of(crawl.site.start), Missed("it gives no text"))
            return _update(folder, manifest, crawl, renderer.notes)
    except (Missed, LimitReached) as why:
        raise VoiceragError(
            f"{site.start} cannot be imported: {why}. Nothing was changed. Give the address that a "
            "browser shows for the site, or save its pages from the browser into the folder."
        ) from why
    except OSError as error:
        raise VoiceragError(
            f"The import into {folder} stopped at {error.filename or 'a file'}: {error.strerror}. "
            "Check permissions and free space, and run it again."
        ) from error


def _client(site: Site) -> httpx.Client:
    try:
        return httpx.Client(event_hooks={"request": [Reach(site.start)]})
    except (ImportError, ValueError, httpx.InvalidURL) as error:
        # httpx's own message may quote the proxy's password.
        raise VoiceragError(
            "The proxy in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY cannot be used. Give one as "
            "http://HOST:PORT, or unset it. A socks5:// proxy needs `pip install httpx[socks]`."
        ) from error


def _earlier_import(folder: Path) -> Manifest:
    """With only the pages whose files are still there."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise VoiceragError(f"{nearest} is a file. Name a folder to save the pages in.")
    if not os.access(nearest, os.W_OK):
        raise VoiceragError(f"{nearest} cannot be written. Name a folder that you may write to.")
    manifest = load_manifest(folder) or Manifest(site="")
    pages = {key: e for key, e in manifest.pages.items() if os.path.lexists(folder / e.file)}
    return manifest.model_copy(update={"pages": pages})


def _refuse_another_site(manifest: Manifest, name: str, folder: Path) -> None:
    """Its pages would be taken for removed. A wider part of the same site is welcome."""
    if manifest.pages and not manifest.site.startswith(name):
        raise VoiceragError(
            f"{folder} holds an import of {manifest.site}. Give that address to update it, or "
            f"import this one into a folder of its own, such as {folder / 'other-site'}."
        )


def _update(folder: Path, manifest: Manifest, crawl: Crawl, notes: list[str]) -> Report:
    update = Update(folder, manifest, crawl)
    if update.loses_most:
        return Report(tuple(update.misses(remove=False)), _SITE_SEEMS_DOWN, ())
    outcomes = update.apply()
    outcomes += [
        Outcome("left_out", str(url), reason="it is on another site; download it if it matters")
        for url in crawl.documents_elsewhere
        if crawl.site.key_of(url) not in crawl.downloads
    ]
    scripted = {
        str(crawl.site.url_of(k)) for k, d in crawl.downloads.items() if d.reading.needs_scripts
    }
    if files := [o.file for o in outcomes if o.url in scripted and o.file and not o.reason]:
        notes.append(f"In {', '.join(files)}, {NEEDS_SCRIPTS}.")
    if crawl.outside_section:
        notes.append(
            f"Only pages under {crawl.site.section} were saved. For the whole site, import "
            f"{crawl.site.url_of('/')}"
        )
    forbidden = sum(isinstance(why, Forbidden) for why in crawl.missed.values())
    stopped = crawl.stopped or (_MOSTLY_FORBIDDEN if forbidden > len(crawl.downloads) else None)
    return Report(tuple(outcomes), stopped, tuple(notes))
