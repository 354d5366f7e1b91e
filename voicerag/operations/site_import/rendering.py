"""A page as Chromium shows it. The browser has no network: the fetcher answers all it asks."""

import os
import shutil
from contextlib import ExitStack, closing, suppress
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from httpx import URL

from voicerag.decoding import decode
from voicerag.documents.html.placeholders import SAVED_BY_BROWSER
from voicerag.operations.site_import.addresses import resolved
from voicerag.operations.site_import.fetching import AGENT, LARGEST_PAGE_BYTES, Fetcher, Missed
from voicerag.operations.site_import.limits import LimitReached

if TYPE_CHECKING:
    from playwright.sync_api import Browser, BrowserContext, Route

_PROGRAMS = (
    "chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge",
    "/snap/bin/chromium",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)  # fmt: skip
# Sockets and calls between browsers cannot be intercepted, so they are given nowhere to go.
_NO_NETWORK = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
)
_PARTS = ("script", "stylesheet", "xhr", "fetch")
_MOST_PARTS_A_PAGE = 300
_LONGEST_STEP_S = 30
_SNAPSHOT = "voicerag:"


def find_chromium() -> str | None:
    """None without the `browser` extra, too."""
    return (
        next(filter(None, map(shutil.which, _PROGRAMS)), None) if find_spec("playwright") else None
    )


class Renderer(ExitStack):
    """Starts the browser for the first page that needs it."""

    def __init__(self, program: str | None, fetcher: Fetcher) -> None:
        super().__init__()
        self._program, self._fetcher = program, fetcher
        self.notes: list[str] = []

    def render(self, url: URL, served: bytes) -> bytes | None:
        """None if there is no browser, or the page hangs it or grows too large."""
        if self._program is None or self._browser is None:
            return None
        from playwright.sync_api import Error

        shown = b""
        with suppress(Error):
            context = self._browser.new_context(
                user_agent=AGENT,
                viewport={"width": 1280, "height": 3000},
                reduced_motion="reduce",
                service_workers="block",
                accept_downloads=False,
            )
            with closing(context):
                shown = self._show(context, url, served).encode("utf-8-sig", "replace")
        self._fetcher.stop_at_limits()
        return shown if 0 < len(shown) <= LARGEST_PAGE_BYTES else None

    @cached_property
    def _browser(self) -> "Browser | None":
        from playwright.sync_api import Error, sync_playwright

        try:
            browser = self.enter_context(sync_playwright()).chromium.launch(
                executable_path=self._program,
                args=_NO_NETWORK,
                chromium_sandbox=os.name == "nt" or os.geteuid() != 0,  # Root cannot have one.
            )
        except Error as error:
            why = error.message.partition("\n")[0]
            self.notes.append(f"No scripts were run, since {self._program} did not start: {why}")
            return None
        return self.enter_context(closing(browser))

    def _show(self, context: "BrowserContext", url: URL, served: bytes) -> str:
        asked: list[URL] = []
        lacks: set[str] = set()

        def answer(route: "Route") -> None:
            request = route.request
            if not asked:
                asked.append(url)
                return route.fulfill(
                    body=decode(served, is_html=True), content_type="text/html; charset=utf-8"
                )
            if request.resource_type in _PARTS and (target := resolved(url, request.url)):
                asked.append(target)
                is_own = target.host == url.host
                # An import only reads: it posts no form, and counts as no visit.
                if request.method == "GET" and len(asked) <= _MOST_PARTS_A_PAGE:
                    with suppress(Missed, LimitReached):
                        kind, body = self._fetcher.part(target)
                        return route.fulfill(body=body, content_type=kind)
                if request.resource_type == "script":
                    lacks.add("text" if is_own else "library")
                elif request.resource_type != "stylesheet" and (is_own or request.method == "GET"):
                    lacks.add("text")
            return route.abort("aborted")

        context.route("**/*", answer)
        context.set_default_timeout(1000 * min(_LONGEST_STEP_S, self._fetcher.time_left_s))
        page = context.new_page()
        page.on("pageerror", lambda _: lacks.add("error"))
        page.expose_function("voiceragRequests", lambda: len(asked))
        page.add_init_script(path=Path(__file__).with_name("snapshot.js"))
        # The page reports by itself, since a question to one whose script hangs never returns.
        with page.expect_console_message(lambda said: said.text.startswith(_SNAPSHOT)) as snapshot:
            page.goto(str(url), wait_until="commit")
        # Where scripts could not finish, the reader must still look out for placeholders.
        is_whole = "text" not in lacks and not lacks >= {"library", "error"}
        mark = f"<!-- {SAVED_BY_BROWSER}(0014)about:internet -->\n" * is_whole
        return f"<!doctype html>\n{mark}{snapshot.value.text.removeprefix(_SNAPSHOT)}"
