"""Hands finished turns to the main thread, so that a slow terminal never holds up listening."""

from collections import deque
from collections.abc import Iterator

from voicerag.live.observer import Observer
from voicerag.turn import Turn


class FinishedTurns(Observer):
    def __init__(self) -> None:
        self._finished: deque[Turn] = deque()

    def turn(self, turn: Turn) -> None:
        self._finished.append(turn)

    def take_turns(self) -> Iterator[Turn]:
        while self._finished:
            yield self._finished.popleft()
