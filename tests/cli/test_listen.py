import io
import json
import subprocess
import sys
from contextlib import closing

import pytest
from rich.console import Console

from tests.pulse import Pulse
from voicerag.cli.listen_display import Display
from voicerag.live.events import InputLevel, PartialTranscript, ReplyEnded
from voicerag.turn import Turn

WITHOUT_PORTAUDIO = """
import ctypes.util
ctypes.util.find_library = lambda name: None
from voicerag.cli import main
main()
"""


@pytest.mark.parametrize("command", [["listen"], ["kiosk", "--sample"]])
def test_a_missing_portaudio_gets_the_fix(command):
    result = subprocess.run(
        [sys.executable, "-c", WITHOUT_PORTAUDIO, *command], capture_output=True, text=True
    )
    assert result.returncode == 2
    assert "apt install libportaudio2" in result.stderr
    assert "Traceback" not in result.stderr


def test_the_other_commands_do_not_load_portaudio():
    script = "import sys, voicerag.cli, voicerag.transports.file, voicerag.assistant\n"
    script += "voicerag.cli.build_app()\nsys.exit('sounddevice' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.real
def test_listen_does_not_wait_for_a_missing_microphone():
    with Pulse() as stopped:
        command = [sys.executable, "-m", "voicerag", "listen", "--json"]
        result = subprocess.run(command, env=stopped.environment, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (2, "")
    assert "No microphone was found" in result.stderr


def test_the_meter_shows_level_and_words_as_text_and_keeps_off_standard_output(capsys):
    screen = io.StringIO()
    console = Console(file=screen, force_terminal=True, color_system=None, _environ={})
    turn = Turn(heard="Where?", query="", outcome="refused", reply="No idea.")
    with closing(Display(console, as_json=True)) as display:
        display.take([InputLevel(10 ** (-30 / 20)), PartialTranscript("[bold]where\x1b]0;x do")])
        display.draw("Listening.", audio_flows=True)
        display.take([ReplyEnded(turn, turn.reply, 1.0)])
    assert "[######------] [bold]where" in screen.getvalue()
    assert "\x1b]" not in screen.getvalue()
    assert json.loads(capsys.readouterr().out)["heard"] == "Where?"
