import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.page.visitor import Visitor, record
from tests.server.harness import HOURS, OPENS, eventually


@pytest.fixture
def site(tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{site.server_port}"
        site.shutdown()


def test_another_site_embeds_it_in_a_short_window_and_through_an_outage(
    page, serve, site, tmp_path, recording
):
    record(recording, HOURS)
    page.set_viewport_size({"width": 740, "height": 360})
    server = serve(allowed_origins=(site,))
    policy = f"default-src 'self'; script-src {server.url}; frame-src {server.url}"
    (tmp_path / "index.html").write_text(
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        f'<script src="{server.url}/embed.js" data-label="Ask us" defer></script>'
    )
    page.goto(site)
    expect(page.locator("iframe")).to_have_count(0)
    page.route(f"{server.url}/", lambda route: route.abort("connectionrefused"), times=1)
    page.get_by_role("button", name="Ask us").click()
    expect(page.get_by_role("status")).to_contain_text("cannot be reached")
    expect(page.locator("iframe")).to_be_hidden()
    page.get_by_role("button", name="Try again").click()
    visitor = Visitor(page.frame_locator("iframe"))
    expect(visitor.page.get_by_role("heading")).to_have_text("the garage")
    visitor.button("Microphone").click()
    expect(visitor.replies.first).to_have_text(OPENS)
    for part in (
        visitor.replies.last,
        visitor.box,
        visitor.page.get_by_text("Not for emergencies"),
    ):
        expect(part).to_be_in_viewport(ratio=0.99)
    page.get_by_role("button", name="Close").click()
    eventually(lambda: server.service.lines.in_use == 0)
