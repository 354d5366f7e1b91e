"""In the system's own Firefox, which Playwright cannot drive. The speech is synthetic."""

import json
import shutil
import subprocess

import pytest
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from tests.live.stage import PATIENCE_S
from tests.page.visitor import PLAYED, PROBES, record
from tests.pulse import Pulse, wait_until
from tests.server.harness import COSTS, HOURS, OPENS, WASH

PREFERENCES = {
    "marionette.port": 0,
    "media.navigator.permission.disabled": True,
    "dom.ipc.processPrelaunch.enabled": False,
    "ui.prefersReducedMotion": 1,
}


@pytest.fixture
def pulse():
    with Pulse() as pulse:
        pulse.start()
        yield pulse


@pytest.fixture
def firefox(pulse, tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    assert program, "Install firefox-esr to run the browser tests."
    (profile := tmp_path / "profile").mkdir()
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, env=pulse.environment) as process:
        try:
            port = profile / "MarionetteActivePort"
            wait_until(lambda: port.exists() and port.read_text(), "Firefox to start")
            driver = Marionette("127.0.0.1", int(port.read_text()))
            driver.start_session()
            yield driver
            driver.delete_session()
        finally:
            process.terminate()


def test_a_typed_turn_and_a_spoken_one(server, firefox, pulse, recording):
    def wait_for(condition):
        script = f"return Boolean({condition})"
        Wait(firefox, PATIENCE_S).until(lambda _: firefox.execute_script(script, sandbox=None))

    def wait_to_read(text):
        wait_for(f"document.getElementById('transcript').innerText.includes({json.dumps(text)})")

    record(recording, HOURS)
    firefox.navigate(server.url)
    firefox.execute_script(PROBES, sandbox=None)
    firefox.find_element(By.ID, "question").send_keys(WASH, Keys.ENTER)
    wait_to_read(COSTS)
    wait_to_read("Source: Prices")

    firefox.find_element(By.ID, "talk").click()
    wait_for("window.probe.sentS > 0.2")
    pulse.play(recording)
    wait_to_read(HOURS)
    wait_to_read(OPENS)
    wait_for(f"{PLAYED}.some((piece) => piece.buffer.getChannelData(0).some(Boolean))")
