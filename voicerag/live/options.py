"""How a pipeline is set up: the transport gives the mode, and the application the hooks."""

from collections.abc import Callable
from dataclasses import dataclass

from voicerag.dialog.caller import NOT_ON_PHONE, Caller
from voicerag.live.events import Event
from voicerag.turn import Turn


@dataclass(frozen=True, kw_only=True)
class Mode:
    realtime: bool = True
    """Otherwise models run inside `push_audio`, with the audio as the clock, so results repeat."""
    simulated: bool = False
    """It decides as in real time, but with no threads and with the audio as the clock."""
    room: bool = True
    """The input is a microphone: it may hear the speaker, and one caller follows another."""
    cancels_echo: bool = True
    """In a room, unless the device at the other end does so itself."""
    warms_models: bool = True
    """In real time it loads the turn model and fills the voice's cache, unless its owner does."""
    voiced: bool = True
    """Replies are synthesised."""
    captions: bool = False
    """Input levels and partial transcripts are reported."""
    caller: Caller = NOT_ON_PHONE

    @property
    def threaded(self) -> bool:
        return self.realtime and not self.simulated


@dataclass(frozen=True, kw_only=True)
class Hooks:
    """They are called from the pipeline's threads, so they must return quickly."""

    rephrase: Callable[[str], str] = lambda heard: heard
    """May change a transcript before it is answered."""
    admit: Callable[[Turn], bool] = lambda turn: True
    """Sees a turn just before it commits. One that it rejects is neither stored nor spoken."""
    on_event: Callable[[Event], None] = lambda event: None
