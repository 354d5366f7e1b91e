"""The web page's WebSocket: PCM in binary messages, all else in JSON (docs/api.md)."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter

from voicerag.audio import SPEAKING_RATE, Samples
from voicerag.transports.connection import Connection, Ending, decode_pcm, encode_pcm
from voicerag.transports.websocket import Socket, parse

RATES = (8_000, 16_000, 22_050, 24_000, 32_000, 44_100, 48_000, 88_200, 96_000)
_CLOSING_MESSAGES = {
    Ending.BUSY: "All lines are busy. Please try again in a moment.",
    Ending.SILENCE: "The conversation ended because nothing was said for a while.",
    Ending.TOO_LONG: "The conversation reached its time limit.",
    Ending.SHUTDOWN: "The assistant is shutting down. Please try again in a moment.",
    Ending.FLOOD: "Too much was sent too quickly.",
    Ending.BAD_MESSAGE: "A message was not understood.",
}


class Text(BaseModel):
    type: Literal["text"]
    text: str


class Sound(BaseModel):
    type: Literal["sound"]
    on: bool


class Signal(BaseModel):
    type: Literal["greet", "hold", "release", "interrupt", "reset"]


Command = Text | Sound | Signal
_COMMAND: TypeAdapter[Command] = TypeAdapter(Annotated[Command, Field(discriminator="type")])


class BrowserConnection(Connection[Command]):
    def __init__(self, socket: Socket, input_rate: int, output_rate: int = SPEAKING_RATE) -> None:
        self._socket, self.input_rate, self.output_rate = socket, input_rate, output_rate

    async def receive(self) -> Samples | Command:
        message = await self._socket.receive()
        return decode_pcm(message) if isinstance(message, bytes) else parse(_COMMAND, message)

    async def send(self, kind: str, **fields: Any) -> None:
        await self._socket.send({"type": kind, **fields})

    async def send_audio(self, frame: Samples) -> None:
        await self._socket.send(encode_pcm(frame))

    async def clear(self) -> None:
        await self.send("clear")

    async def close(self, ending: Ending) -> None:
        message = _CLOSING_MESSAGES.get(ending, "The conversation ended unexpectedly.")
        await self.send("closed", reason=ending, message=message)
        await self._socket.close()
