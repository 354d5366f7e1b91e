"""What `/metrics` reports. No label holds a caller's words or address."""

from typing import Literal

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from voicerag.turn import Turn

Channel = Literal["browser", "audiosocket", "twilio", "http", "wyoming"]
_DELAY_BUCKETS_S = (0.01, 0.025, 0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1, 1.5, 2, 2.5, 4, 8)


class Metrics:
    def __init__(self, max_callers: int) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        Gauge("voicerag_max_callers", "Lines.", registry=registry).set(max_callers)
        self.callers = Gauge("voicerag_callers", "Lines in use.", ["channel"], registry=registry)
        self.calls = Counter(
            "voicerag_calls", "Calls that have ended.", ["channel", "ending"], registry=registry
        )
        self.refusals = Counter(
            "voicerag_refusals", "Refusals of service.", ["reason"], registry=registry
        )
        self.failures = Counter(
            "voicerag_failures", "Faults that a caller got an apology for.", registry=registry
        )
        self.gaps = Counter(
            "voicerag_reply_gap_seconds",
            "Silence inside replies while the voice caught up.",
            registry=registry,
        )
        self.store_failing = Gauge(
            "voicerag_store_failing", "1 while it cannot be written.", ["store"], registry=registry
        )
        self._turns = Counter(
            "voicerag_turns", "Callers' turns.", ["channel", "outcome"], registry=registry
        )
        self._delays = Histogram(
            "voicerag_stage_seconds",
            "A turn's delay by stage.",
            ["stage"],
            buckets=_DELAY_BUCKETS_S,
            registry=registry,
        )

    def count_turn(self, channel: Channel, turn: Turn) -> None:
        self._turns.labels(channel, turn.outcome).inc()
        for stage, delay_ms in turn.timings_ms.items():
            if delay_ms is not None:
                self._delays.labels(stage).observe(delay_ms / 1000)
