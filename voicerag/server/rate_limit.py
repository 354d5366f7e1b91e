"""A token bucket."""

from collections.abc import Callable

from voicerag.server.options import Rate


class TokenBucket:
    def __init__(self, rate: Rate, clock: Callable[[], float]) -> None:
        self._rate, self._clock = rate, clock
        self._tokens, self._filled_at_s = rate.burst, clock()

    def take(self, amount: float = 1) -> bool:
        now_s = self._clock()
        earned = (now_s - self._filled_at_s) * self._rate.per_s
        self._tokens, self._filled_at_s = min(self._rate.burst, self._tokens + earned), now_s
        if amount > self._tokens:
            return False
        self._tokens -= amount
        return True
