import subprocess
import sys
from contextlib import closing
from pathlib import Path

from tests.processes import Notifications
from voicerag.kiosk.systemd import Systemd

UNIT = Path(__file__).parents[2] / "packaging" / "voicerag.service"


def test_ready_is_said_once_and_the_watchdog_fed_each_second(monkeypatch):
    with closing(Notifications()) as notifications:
        monkeypatch.setenv("NOTIFY_SOCKET", notifications.address)
        now_s = 0.0
        systemd = Systemd(lambda: now_s)
        for now_s in (0, 0.5, 1):  # noqa: B007
            systemd.status("A device called\nSTOPPING=1")
            systemd.alive()
        systemd.stopping()
        assert notifications.received() == [
            "STATUS=A device called STOPPING=1",
            *("READY=1", "WATCHDOG=1", "WATCHDOG=1", "STOPPING=1"),
        ]


def test_a_missing_socket_is_logged_once(monkeypatch, tmp_path, caplog):
    monkeypatch.setenv("NOTIFY_SOCKET", str(tmp_path / "gone"))
    Systemd().alive()
    assert caplog.text.count("Cannot notify") == 1


def test_the_unit_runs_a_command_that_exists():
    [line] = [line for line in UNIT.read_text().splitlines() if line.startswith("ExecStart=")]
    command = [sys.executable, "-m", "voicerag", *line.split()[1:], "--help"]
    assert subprocess.run(command, capture_output=True).returncode == 0
