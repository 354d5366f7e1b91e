"""Which addresses belong to a site, and which of them name one page."""

import posixpath
import re
from dataclasses import dataclass

from httpx import URL, InvalidURL

from voicerag.errors import VoiceragError

PAGE_SUFFIXES = (".html", ".htm", ".xhtml", ".shtml", ".php", ".asp", ".aspx", ".jsp", ".cfm")
ELSEWHERE = "/@/"
"""Opens the key of a document that the site keeps on another host."""
# These say where a visitor came from or who they are, not which page they want.
_VISITOR_PARAMETER = re.compile(
    rb"(?:utm_\w+|fbclid|gclid|msclkid|mc_[ce]id|_ga|_gl|phpsessid|j?sessionid)=", re.IGNORECASE
)


@dataclass(frozen=True)
class Site:
    """The pages at and below one address. With or without `www.` or TLS, a host is the same."""

    start: URL

    @property
    def host(self) -> str:
        return _host(self.start)

    @property
    def section(self) -> str:
        """The folder of the first address, as `/clinic/`."""
        folder, name = posixpath.split(self.start.path)
        is_file = name.lower().endswith(PAGE_SUFFIXES)
        return f"{(folder if is_file else self.start.path).rstrip('/')}/"

    @property
    def name(self) -> str:
        return f"{self.host}{self.section}".casefold()

    def hosts(self, url: URL) -> bool:
        return _host(url) == self.host

    def contains(self, url: URL) -> bool:
        return self.hosts(url) and f"{url.path}/".casefold().startswith(self.section.casefold())

    def key_of(self, url: URL) -> str:
        host = "" if self.hosts(url) else f"{ELSEWHERE}{url.scheme}://{url.netloc.decode()}"
        return host + key_of(url)

    def url_of(self, key: str) -> URL:
        if key.startswith(ELSEWHERE) and (url := resolved(URL(), key.removeprefix(ELSEWHERE))):
            return url
        return self.start.copy_with(raw_path=key.encode())


def start_address(typed: str) -> URL:
    text = typed.strip()
    url = resolved(URL(), text if "://" in text else f"https://{text}")
    if url is None or not re.fullmatch(rb"\w[\w.-]*|[\da-f:]+", url.raw_host):
        raise VoiceragError(
            f"{typed} is not a web address. Give one such as https://example.org, then the folder."
        )
    if url.userinfo:
        raise VoiceragError(
            "Only public pages are imported. Leave the user name out of the address."
        )
    return url


def resolved(base: URL, reference: str) -> URL | None:
    """Where a link leads, unless that is not on the web."""
    try:
        url = base.join(re.sub(r"[\t\r\n]", "", reference.strip())).copy_with(fragment=None)
        is_on_web = url.scheme in ("http", "https") and url.host and (url.port or 0) < 2**16
    except (InvalidURL, ValueError):
        return None
    return url if is_on_web else None


def key_of(url: URL) -> str:
    """The path and query, the same however a link spells them."""
    path, _, query = url.raw_path.partition(b"?")
    path = re.sub(rb"(?i);jsessionid=[^/]*", b"", path)
    query = b"&".join(p for p in query.split(b"&") if p and not _VISITOR_PARAMETER.match(p))
    key = (path + b"?" + query if query else path).decode()
    return re.sub(r"%[\da-fA-F]{2}", lambda escape: escape[0].upper(), key)


def _host(url: URL) -> str:
    return url.netloc.decode().lower().removeprefix("www.")
