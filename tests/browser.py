"""Pages as a real browser builds them."""

import os
import shutil
import subprocess
from contextlib import closing, contextmanager

from bs4 import BeautifulSoup

HOSTILE = "\"'></td></table><script>document.title='run'</script><img src=x><i>{{ 7 * 7 }}</i>"
INSECURE_HOST = "garage.test"
_BROWSERS = ("chromium", "chromium-browser", "google-chrome")
_FLAGS = (
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
    "--disable-background-networking", "--disable-component-update",
)  # fmt: skip
# Each window would otherwise start processes for an address bar that nobody sees, and a spare.
# This replaces Playwright's own list, from which the last two rows come.
_UNUSED_FEATURES = (
    "InitialWebUI", "WebUIReloadButton", "WebUIOmniboxPopup", "WebUIOmniboxAimPopup",
    "SpareRendererForSitePerProcess",
    "HttpsUpgrades", "LensOverlay", "MediaRouter", "OptimizationHints", "PaintHolding",
    "AimEnabled", "NetworkTimeServiceQuerying", "HttpsFirstBalancedModeAutoEnable",
)  # fmt: skip


def parsed(page):
    return BeautifulSoup(page.read_text("utf-8"), "lxml")


def rendered(page):
    profile = f"--user-data-dir={page.parent / 'profile'}"
    command = [_find(), *_FLAGS, "--dump-dom", profile, page.as_uri()]
    if os.geteuid() == 0:
        command.append("--no-sandbox")
    done = subprocess.run(command, capture_output=True, check=True, text=True, timeout=120)
    return BeautifulSoup(done.stdout, "lxml")


@contextmanager
def chromium(recording=None):
    """A browser to drive. Each time its microphone is opened, it plays the WAV file `recording`."""
    from playwright.sync_api import sync_playwright

    flags = [*_FLAGS, "--mute-audio", "--use-fake-device-for-media-stream"]
    flags.append(f"--disable-features={','.join(_UNUSED_FEATURES)}")
    if recording:
        flags.append(f"--use-file-for-fake-audio-capture={recording}%noloop")
    # A name for this machine that, unlike localhost, is no secure context.
    flags += [f"--host-resolver-rules=MAP {INSECURE_HOST} 127.0.0.1", "--no-proxy-server"]
    with (
        sync_playwright() as playwright,
        closing(playwright.chromium.launch(executable_path=_find(), args=flags)) as browser,
    ):
        yield browser


def _find():
    browser = next(filter(None, map(shutil.which, _BROWSERS)), None)
    assert browser, "Install chromium to run the browser tests."
    return browser
