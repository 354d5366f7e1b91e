"""What `/metrics` reports. No label holds a caller's words or address."""

from typing import Any, Literal

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from voicerag.turn import Turn

Channel = Literal["browser", "audiosocket", "twilio", "http", "wyoming"]
_DELAY_BUCKETS_S = (0.01, 0.025, 0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1, 1.5, 2, 2.5, 4, 8)


class Metrics:
    def __init__(self, max_callers: int) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        ours: dict[str, Any] = {"namespace": "voicerag", "registry": registry}
        Gauge("max_callers", "Lines.", **ours).set(max_callers)
        self.callers = Gauge("callers", "Lines in use.", ["channel"], **ours)
        self.calls = Counter("calls", "Calls that have ended.", ["channel", "ending"], **ours)
        self.refusals = Counter("refusals", "Refusals of service.", ["reason"], **ours)
        self.failures = Counter("failures", "Faults that a caller got an apology for.", **ours)
        self.gaps = Counter(
            "reply_gap_seconds", "Silence inside replies while the voice caught up.", **ours
        )
        self.store_failing = Gauge(
            "store_failing", "1 while it cannot be written.", ["store"], **ours
        )
        self._turns = Counter("turns", "Callers' turns.", ["channel", "outcome"], **ours)
        self._delays = Histogram(
            "stage_seconds", "A turn's delay by stage.", ["stage"], buckets=_DELAY_BUCKETS_S, **ours
        )

    def count_turn(self, channel: Channel, turn: Turn) -> None:
        self._turns.labels(channel, turn.outcome).inc()
        for stage, delay_ms in turn.timings_ms.items():
            if delay_ms is not None:
                self._delays.labels(stage).observe(delay_ms / 1000)
