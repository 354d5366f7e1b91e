"""Requests for one site, within robots.txt and the limits."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from http import HTTPStatus

import httpx
from httpx import URL, Response
from protego import Protego

from voicerag.operations.site_import.addresses import Site, resolved
from voicerag.operations.site_import.kinds import is_document
from voicerag.operations.site_import.limits import LimitReached, Limits
from voicerag.retry_after import retry_after_s

AGENT = "voicerag"
LARGEST_PAGE_BYTES = 10_000_000
_SILENCE_S = 20
_LONGEST_DOWNLOAD_S = 300
_PAUSES_S = (1, 4, 10, 30)
_FIRST_PACE_S, _SLOWEST_PACE_S = 0.25, 2
_MOST_REBUFFS_IN_A_ROW = 3
# Shopify says 430 for too many requests.
_BUSY = (429, 430, 502, 503, 504)
_MOST_REDIRECTS = 10
_MOST_SILENCES_IN_A_ROW = 5
_LARGEST_ROBOTS_BYTES = 5_000_000
_PERMANENT_REDIRECTS = (HTTPStatus.MOVED_PERMANENTLY, HTTPStatus.PERMANENT_REDIRECT)


class Missed(Exception):
    """Why an address gave nothing to save."""


class Gone(Missed):
    """The site says that nothing is there any more."""


class Failed(Missed):
    """Something is there, but could not be fetched."""


class Forbidden(Missed):
    """The site keeps this one back."""


class Fetcher:
    """Asks for one thing at a time, and leaves the site only for documents and parts."""

    def __init__(
        self,
        client: httpx.Client,
        site: Site,
        limits: Limits,
        clock: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self._client, self._site, self._limits = client, site, limits
        self._clock, self._sleep = clock, sleep
        self._deadline = clock() + 60 * limits.minutes
        self._bytes_left = limits.megabytes * 1_000_000
        self._robots: dict[URL, Protego] = {}
        self._delay_s = self._pace_s = 0.0
        self._last_page: URL | None = None
        self._last_request_at = clock()
        self._silences = self._rebuffs = 0
        self._unreachable: dict[URL, Failed] = {}
        self.part = lru_cache(maxsize=256)(self._part)  # The pages of a site share them.

    @property
    def time_left_s(self) -> float:
        return max(0.1, self._deadline - self._clock())

    def robots(self, url: URL) -> Protego:
        """As RFC 9309 has it: no file allows everything, and a failing server nothing."""
        address = url.copy_with(raw_path=b"/robots.txt")
        if address in self._unreachable:
            raise self._unreachable[address]
        if address not in self._robots:
            try:
                with self.open(address, obey_robots=False) as response:
                    text = self.read(response, _LARGEST_ROBOTS_BYTES).decode("utf-8-sig", "replace")
            except Failed as error:
                self._unreachable[address] = Failed(f"when asked for robots.txt, {error}")
                raise self._unreachable[address] from error
            except Missed:
                text = ""
            self._robots[address] = rules = Protego.parse(text)
            if self._site.hosts(url):
                self._delay_s = max(self._delay_s, rules.crawl_delay(AGENT) or 0)
        return self._robots[address]

    @contextmanager
    def open(
        self, url: URL, *, obey_robots: bool = True, is_part: bool = False
    ) -> Iterator[Response]:
        """A successful response with its body unread, and any redirects in its `history`."""
        try:
            response = self._follow(url, obey_robots, is_part)
            try:
                _refuse_errors(response)
                if obey_robots and not is_part and self._site.hosts(response.url):
                    self._last_page = response.url
                yield response
            finally:
                response.close()
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            if self._site.hosts(url) and not is_part:
                self._silences += isinstance(error, httpx.TimeoutException | httpx.ConnectError)
            raise Failed(f"the connection failed ({str(error) or 'no answer'})") from error

    def read(self, response: Response, largest_bytes: int) -> bytes:
        too_large = Failed(f"it is over {largest_bytes // 1_000_000} MB")
        length = response.headers.get("content-length", "")
        if length.isdecimal() and int(length) > largest_bytes:
            raise too_large
        body, started = bytearray(), self._clock()
        for chunk in response.iter_bytes():
            body += chunk
            self._bytes_left -= len(chunk)
            self.stop_at_limits()
            if len(body) > largest_bytes:
                raise too_large
            if self._clock() - started > _LONGEST_DOWNLOAD_S:
                raise Failed(f"it took over {_LONGEST_DOWNLOAD_S // 60} minutes to arrive")
        return bytes(body)

    def _part(self, url: URL) -> tuple[str, bytes]:
        """The type and body of a style sheet, a script or its data, on whichever host."""
        with self.open(url, is_part=True) as response:
            return response.headers.get("content-type", ""), self.read(response, LARGEST_PAGE_BYTES)

    def _follow(self, url: URL, obey_robots: bool, is_part: bool) -> Response:
        history: list[Response] = []
        may_leave = is_part or (obey_robots and is_document(url)) or not self._site.hosts(url)
        while len(history) <= _MOST_REDIRECTS:
            if obey_robots and not self.robots(url).can_fetch(str(url), AGENT):
                raise Missed("the site's robots.txt forbids it")
            is_paced = self._site.hosts(url) and not is_part
            response = self._get_patiently(url) if is_paced else self._send(url)
            if not response.has_redirect_location:
                response.history = history
                return response
            response.close()
            history.append(response)
            target = resolved(url, response.headers["location"])
            may_leave = may_leave or bool(obey_robots and target and is_document(target))
            if target is None or not (may_leave or self._site.hosts(target)):
                reason = f"it leads to another site, {response.headers['location']}"
                raise Gone(reason) if is_permanent(history) else Missed(reason)
            url = target
        raise Failed("it redirects without end")

    def _get_patiently(self, url: URL) -> Response:
        """Waits for a site that is busy, or that has begun to refuse what it gave before."""
        pause_s, times_forbidden, was_busy = 0.0, 0, False
        for usual_s in (*_PAUSES_S, 0):
            response = self._get(url, pause_s)
            status, asked_s = response.status_code, retry_after_s(response.headers)
            may_be_block = status == HTTPStatus.FORBIDDEN and bool(asked_s or self._last_page)
            if status not in _BUSY and not may_be_block:
                if was_busy:
                    self._pace_s = min(2 * self._pace_s or _FIRST_PACE_S, _SLOWEST_PACE_S)
                self._rebuffs = 0
                return response
            response.close()
            if may_be_block and not asked_s and self._still_answers():
                # Twice, since a block may have lifted between the two requests.
                if (times_forbidden := times_forbidden + 1) == 2:
                    return response
            else:
                was_busy = True
            if self._clock() + asked_s > self._deadline:
                raise LimitReached(
                    f"the site asks for a wait of {asked_s:.0f} s; raise --max-minutes, "
                    "or try again later"
                )
            pause_s = max(asked_s, usual_s)
        self._rebuffs += 1
        raise Failed(f"{_answer(response)}, even after waiting")

    def _still_answers(self) -> bool:
        if self._last_page is None:
            return False
        response = self._get(self._last_page)
        response.close()
        return response.status_code not in (*_BUSY, HTTPStatus.FORBIDDEN)

    def _get(self, url: URL, pause_s: float = 0) -> Response:
        pause_s = max(pause_s, self._delay_s, self._pace_s)
        wait_s = max(0, self._last_request_at + pause_s - self._clock())
        self.stop_at_limits(wait_s)
        self._sleep(wait_s)
        try:
            response = self._send(url)
        finally:
            self._last_request_at = self._clock()
        self._silences = 0
        return response

    def _send(self, url: URL) -> Response:
        self.stop_at_limits()
        request = self._client.build_request(
            "GET", url, headers={"user-agent": AGENT}, timeout=min(_SILENCE_S, self.time_left_s)
        )
        return self._client.send(request, stream=True)

    def stop_at_limits(self, wait_s: float = 0) -> None:
        if self._bytes_left < 0:
            raise LimitReached(
                f"the limit of {self._limits.megabytes} MB was reached; raise --max-mb"
            )
        if self._clock() + wait_s > self._deadline:
            pace = f" (robots.txt asks for {self._delay_s:g} s between pages)" * bool(self._delay_s)
            raise LimitReached(
                f"the limit of {self._limits.minutes} minutes was reached{pace}; "
                "raise --max-minutes"
            )
        if self._silences >= _MOST_SILENCES_IN_A_ROW:
            raise LimitReached("the site stopped answering; try again later")
        if self._rebuffs >= _MOST_REBUFFS_IN_A_ROW:
            raise LimitReached("the site keeps turning requests away; try again later")


def is_permanent(redirects: list[Response]) -> bool:
    return all(response.status_code in _PERMANENT_REDIRECTS for response in redirects)


def _answer(response: Response) -> str:
    status = response.status_code
    return f"the site answers {status} {httpx.codes.get_reason_phrase(status)}".strip()


def _refuse_errors(response: Response) -> None:
    status, reason = response.status_code, _answer(response)
    if status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
        raise Gone(reason)
    if response.is_client_error and status != HTTPStatus.REQUEST_TIMEOUT:
        raise Forbidden(reason)
    if status != HTTPStatus.OK:
        raise Failed(reason)
