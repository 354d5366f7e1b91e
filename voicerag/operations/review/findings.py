"""Everything that a review shows, whatever it is shown in."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass

from voicerag.evaluation.figures import percentiles, share
from voicerag.operations.review.grouping import Embed, Unanswered, unanswered
from voicerag.operations.review.records import (
    Record,
    day_of,
    every_draft_failed,
    faults_of,
    is_refusal,
    is_unanswered,
    questions_in,
)


@dataclass(frozen=True)
class Rates:
    """Each rate is a share of the count above it, and None where that is 0."""

    day: str | None
    turns: int
    questions: int
    refusal_rate: float | None
    drafted: int
    retry_rate: float | None
    fallback_rate: float | None
    analysed: int
    disagreement_rate: float | None
    delay_p50_ms: float | None
    delay_p95_ms: float | None


@dataclass(frozen=True)
class FailedCheck:
    """A turn none of whose drafts passed; `reply` is what was said instead."""

    day: str
    conversation: str
    question: str
    source: str
    evidence: str
    first_draft: str
    first_fault: str
    second_draft: str | None
    second_fault: str | None
    reply: str


@dataclass(frozen=True)
class Findings:
    total: Rates
    days: list[Rates]
    unanswered: list[Unanswered]
    failed_checks: list[FailedCheck]

    def rows(self) -> Iterator[Record]:
        """The lines of `--json` and of `--csv`."""
        yield from ({"type": "unanswered", **asdict(group)} for group in self.unanswered)
        yield from ({"type": "failed_check", **asdict(turn)} for turn in self.failed_checks)
        yield from ({"type": "day", **asdict(day)} for day in self.days)
        yield {"type": "total", **asdict(self.total)}


def review(records: Sequence[Record], embed: Embed) -> Findings:
    by_day = defaultdict(list)
    for record in records:
        by_day[day_of(record)].append(record)
    # A draft with no text was late or never made: it counts as a fallback, but has nothing to show.
    failed = [r for r in reversed(records) if every_draft_failed(r) and r["drafts"][0]["text"]]
    return Findings(
        total=_rates(None, records),
        days=[_rates(day, by_day[day]) for day in sorted(by_day)],
        unanswered=unanswered(questions_in(records), embed, is_unanswered),
        failed_checks=list(map(_failed_check, failed)),
    )


def _rates(day: str | None, records: Sequence[Record]) -> Rates:
    questions = questions_in(records)
    drafted = [record for record in records if record["drafts"]]
    fallbacks = sum(every_draft_failed(r) and r["method"] == "extracted" for r in drafted)
    analyses = [record["analysis"] for record in records if record["analysis"]]
    delays_ms = [record["timings_ms"].get("voice_to_voice") for record in records]
    delay_ms = percentiles([delay for delay in delays_ms if delay is not None]) or {}
    return Rates(
        day=day,
        turns=len(records),
        questions=len(questions),
        refusal_rate=share(sum(map(is_refusal, questions)), len(questions)),
        drafted=len(drafted),
        retry_rate=share(sum(len(record["drafts"]) > 1 for record in drafted), len(drafted)),
        fallback_rate=share(fallbacks, len(drafted)),
        analysed=len(analyses),
        disagreement_rate=share(sum(each["disagreed"] for each in analyses), len(analyses)),
        delay_p50_ms=delay_ms.get("p50"),
        delay_p95_ms=delay_ms.get("p95"),
    )


def _failed_check(record: Record) -> FailedCheck:
    first, *retries = record["drafts"]
    return FailedCheck(
        day=day_of(record),
        conversation=record["conversation"],
        question=record["query"],
        source=record["source"],
        evidence=record["evidence"],
        first_draft=first["text"],
        first_fault="; ".join(faults_of(first)),
        second_draft=retries[-1]["text"] if retries else None,
        second_fault="; ".join(faults_of(retries[-1])) if retries else None,
        reply=record["reply"],
    )
