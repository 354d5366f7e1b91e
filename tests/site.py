"""A website on this machine, for `voicerag import` to fetch."""

import mimetypes
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest.mock import patch


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


@dataclass
class Website:
    """`pages` maps a path with its query to a body or a `Reply`, and may change between runs."""

    pages: dict[str, str | bytes | Reply]
    url: str = ""
    requested: list[str] = field(default_factory=list)
    otherwise: Callable[[str], str | Reply] = lambda path: Reply(status=404)


def page(title, text="", *links):
    menu = "".join(f'<a href="{link}">More</a>' for link in links)
    body = f"<nav>{menu}</nav><main><h1>{title}</h1><p>{text}</p></main>"
    return f"<html><head><title>{title}</title></head><body>{body}</body></html>"


def redirect(location, status=301):
    return Reply(status=status, headers={"Location": location})


@contextmanager
def serving(pages, host="127.0.0.1") -> Iterator[Website]:
    site = Website(dict(pages))

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            site.requested.append(self.path)
            found = site.pages[self.path] if self.path in site.pages else site.otherwise(self.path)
            reply = found if isinstance(found, Reply) else Reply(found)
            body = reply.body.encode() if isinstance(reply.body, str) else reply.body
            kind = mimetypes.guess_type(self.path)[0] or "text/html; charset=utf-8"
            headers = {"Content-Type": kind, "Content-Length": str(len(body))} | reply.headers
            with suppress(ConnectionError):  # A client may hang up on what it does not want.
                self.send_response(reply.status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

        def log_message(self, *_):
            pass

    with (
        ThreadingHTTPServer((host, 0), Handler) as server,
        patch.dict(os.environ, no_proxy="127.0.0.1,127.0.0.2"),
    ):
        site.url = f"http://{host}:{server.server_port}"
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield site
        finally:
            server.shutdown()
            thread.join()
