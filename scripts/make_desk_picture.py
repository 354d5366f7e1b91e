"""Makes docs/desk.png: the inbox on a laptop and a call's transcript on a phone.

    python -m scripts.make_desk_picture [--all DIR]

The garage and its callers are made up, and the models are the tests' scripted ones. With --all,
every view is also saved in DIR, at both sizes and in both colour schemes, to be looked over.
"""

import argparse
import io
import itertools
import os
import tempfile
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from PIL import Image
from playwright.sync_api import Browser

from scripts.make_page_picture import save_small, side_by_side
from tests.browser import chromium
from tests.server.harness import HOURS, TOKEN, WASH, Server, garage
from voicerag.engine import Engine
from voicerag.operations.operator_routes import operator_routes
from voicerag.storage.requests import Request

PICTURE = Path(__file__).parent.parent / "docs" / "desk.png"
LAPTOP, PHONE = 900, 390
SETTINGS = {"name": "Elm Garage", "messages": {}, "requests": {"command": ["true"]}}
CALLS = (
    (HOURS,),
    ("I smell a gas leak",),
    ("Do you stock roof racks?", "Yes please.", "Ann Lee", "212 555 0142", "Yes."),
    (WASH, HOURS, "Who sells winter tyres?"),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", type=Path, metavar="DIR")
    every_view = parser.parse_args().all
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_DATA_HOME"] = folder
        with (
            garage(Path(folder), None, SETTINGS, deliver=True) as engine,
            Server(engine, operator_routes(engine)) as server,
            chromium() as browser,
        ):
            _take_calls(engine)
            laptop = dict(_views(browser, server.url, LAPTOP, "light"))
            phone = dict(_views(browser, server.url, PHONE, "dark"))
            sizes = itertools.product((1280, PHONE), ("light", "dark")) if every_view else ()
            for width, scheme in sizes:
                for name, view in _views(browser, server.url, width, scheme):
                    view.save(every_view / f"{name}-{width}-{scheme}.png")
    save_small(side_by_side(laptop["inbox"], phone["transcript"]), PICTURE)


def _take_calls(engine: Engine) -> None:
    def leave(name: str, minutes_ago: int, amends: str | None = None, **values: str) -> None:
        at = (datetime.now().astimezone() - timedelta(minutes=minutes_ago)).isoformat()
        task = "cancel_service"
        request = Request(id=name, at=at, task=task, values=values, conversation="", amends=amends)
        engine.requests.add(request, deliver=True)

    leave("9c41d0e2", 95, job="QKR417")
    leave("51be07aa", 94, "9c41d0e2", job="QKR471")
    for call in CALLS:
        dialog = engine.dialog()
        for text in call:
            dialog.ask(text)


def _views(
    browser: Browser, url: str, width: int, scheme: Any
) -> Iterator[tuple[str, Image.Image]]:
    page = browser.new_page(
        viewport={"width": width, "height": 700}, device_scale_factor=1.5, color_scheme=scheme
    )
    page.goto(f"{url}/operator.html#token={TOKEN}")
    for name, control, shown in (
        ("inbox", None, ".request"),
        ("calls", "#tabs a[href='#calls']", ".call"),
        ("transcript", ".call", "dialog"),
    ):
        if control:
            page.locator(control).first.click()
        page.locator(shown).first.wait_for()
        page.mouse.move(0, 0)
        page.wait_for_timeout(300)  # For the icons.
        yield name, Image.open(io.BytesIO(page.screenshot()))
    page.close()


if __name__ == "__main__":
    main()
