"""What `listen` shows: the turns, and in a terminal the input level and the partial transcript."""

import math
from collections.abc import Iterable

from rich.console import Console
from rich.live import Live
from rich.text import Text

from voicerag.cli.printing import print_turn, printable
from voicerag.live.events import Event, InputLevel, PartialTranscript, ReplyEnded

_BARS = 12
_FLOOR_DB = -60


class Display:
    """Turns go to standard output. If `console` is a terminal, it keeps one live line."""

    def __init__(self, console: Console | None = None, *, as_json: bool) -> None:
        self.console = console = console or Console(stderr=True)
        self._audio_flowed = False
        self._as_json = as_json
        self._live = Live(
            console=console, auto_refresh=False, transient=True, redirect_stdout=False
        )
        self._shown = Text()
        self._peak = 0.0
        self._partial = ""

    def take(self, events: Iterable[Event]) -> None:
        for event in events:
            match event:
                case InputLevel(rms):
                    self._peak = max(self._peak, rms)
                case PartialTranscript(text):
                    self._partial = text
                case ReplyEnded(turn):
                    self.close()
                    print_turn(turn, as_json=self._as_json)

    def draw(self, status: str, *, audio_flows: bool) -> None:
        if audio_flows and not self._audio_flowed:
            self.console.print(Text(f"{status} Ask a question; Ctrl-C ends."), soft_wrap=True)
        self._audio_flowed = audio_flows
        if not self.console.is_terminal:
            return
        line = self._line(printable(self._partial) if audio_flows else "waiting for audio")
        self._peak /= 2
        if line != self._shown or not self._live.is_started:
            self._shown = line
            self._live.start()
            self._live.update(line, refresh=True)

    def _line(self, words: str) -> Text:
        decibels = 20 * math.log10(max(self._peak, 1e-9))
        lit = min(max(round(_BARS * (1 - decibels / _FLOOR_DB)), 0), _BARS)
        bars = ("#" * lit, "green"), ("-" * (_BARS - lit), "dim")
        room = max(self.console.width - _BARS - 8, 1)
        return Text.assemble("mic [", *bars, "] ", (words[-room:], "italic"))

    def close(self) -> None:
        """Remove the live line, until the next `draw`."""
        self._live.stop()
