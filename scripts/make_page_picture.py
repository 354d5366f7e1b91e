"""Makes docs/page.png: the sample clinic answering on a laptop and, in the dark, on a phone.

    python -m scripts.make_page_picture

The answers are real. Install the font Inter first, or the page uses the system's own.
"""

import io
import os
import re
import shutil
import tempfile
from pathlib import Path
from typing import Literal

from PIL import Image, ImageDraw, ImageOps
from playwright.sync_api import Browser, sync_playwright

from tests.processes import Running

PICTURE = Path(__file__).parent.parent / "docs" / "page.png"
LAPTOP_QUESTIONS = ("Are you open on Saturday?", "Where can I park?")
PHONE_QUESTIONS = ("Do you sell bicycles?", "How much is a flu shot?")
_COLOURS = 255
_HEIGHT, _GAP, _RADIUS, _SCALE = 700, 20, 14, 1.5


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        Running(Path(folder), dict(os.environ), "serve", "--port=0", "--no-journal") as server,
        sync_playwright() as playwright,
    ):
        server.wait_for(lambda: "Ready for" in server.log(), "the server")
        url = re.findall(r"callers at (\S+)", server.log())[0]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        laptop = _photograph(browser, url, 800, "light", LAPTOP_QUESTIONS)
        phone = _photograph(browser, url, 390, "dark", PHONE_QUESTIONS)
    save_small(side_by_side(laptop, phone), PICTURE)


def _photograph(
    browser: Browser,
    url: str,
    width: int,
    scheme: Literal["light", "dark"],
    questions: tuple[str, ...],
) -> Image.Image:
    page = browser.new_page(
        viewport={"width": width, "height": _HEIGHT},
        device_scale_factor=_SCALE,
        color_scheme=scheme,
    )
    page.goto(url)
    for number, question in enumerate(questions):
        page.get_by_role("textbox").fill(question)
        page.keyboard.press("Enter")
        page.locator(".assistant").nth(number).wait_for()
    page.get_by_text("Ready", exact=True).wait_for()
    if scheme == "light":
        page.locator("summary").last.click()
    page.get_by_role("heading").click()
    return Image.open(io.BytesIO(page.screenshot()))


def side_by_side(*screens: Image.Image) -> Image.Image:
    gap, left = round(_GAP * _SCALE), 0
    sheet = Image.new("RGBA", (sum(s.width + gap for s in screens) - gap, screens[0].height))
    for screen in screens:
        frame, mask = (0, 0, screen.width - 1, screen.height - 1), Image.new("1", screen.size)
        ImageDraw.Draw(mask).rounded_rectangle(frame, _RADIUS * _SCALE, fill=1)
        ImageDraw.Draw(screen).rounded_rectangle(frame, _RADIUS * _SCALE, outline="#9aa", width=2)
        sheet.paste(screen, (left, 0), mask)
        left += screen.width + gap
    return sheet


def save_small(picture: Image.Image, path: Path) -> None:
    # Quantising with the alpha channel would merge the page's near whites.
    small = picture.convert("RGB").quantize(_COLOURS)
    small.putpalette([*(small.getpalette() or ()), 255, 255, 255])
    small.paste(_COLOURS, mask=ImageOps.invert(picture.getchannel("A")))
    small.save(path, optimize=True, transparency=_COLOURS)


if __name__ == "__main__":
    main()
