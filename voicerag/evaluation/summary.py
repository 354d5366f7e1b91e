"""The figures of an evaluation."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, get_args

from voicerag.evaluation.calls import Call, calls_in
from voicerag.evaluation.figures import percentiles, rate, share
from voicerag.evaluation.running import Result, single_turns
from voicerag.text.sentences import split_sentences
from voicerag.text.words import words
from voicerag.turn import Offer


def summarise(results: Sequence[Result], *, spoken: bool = False) -> dict[str, Any]:
    """Shares run from 0 to 1, and are None where there is nothing to take a share of."""
    calls = calls_in(results)
    return {
        **_single_turns(single_turns(results), spoken),
        "calls": _calls(calls, spoken) if calls else None,
    }


def _single_turns(results: Sequence[Result], spoken: bool) -> dict[str, Any]:
    answers = [result for result in results if result.turn.outcome == "answered"]
    lengths = [len(result.turn.reply.split()) for result in answers]
    methods = Counter(result.turn.method for result in answers)
    sourced = [result for result in results if result.answerable and result.label.source]
    quoted = [result for result in answers if isinstance(result.label.evidence, str)]
    kinds = dict.fromkeys(result.kind for result in results)
    return {
        **_rates(results),
        "top1_recall": share(sum(map(_found_first, sourced)), len(sourced)),
        "in_evidence": share(sum(map(_lies_in_evidence, quoted)), len(quoted)),
        "generated": share(methods["generated"] + methods["retried"], len(answers)),
        "methods": dict(methods),
        "answer_words": percentiles(lengths),
        "word_errors": _word_errors(results) if spoken and results else None,
        "reliability": _reliability(answers),
        "timings_ms": _stage_times(results),
        "kinds": {kind: _rates([r for r in results if r.kind == kind]) for kind in kinds},
    }


def _rates(results: Sequence[Result]) -> dict[str, Any]:
    verdicts = Counter(result.verdict for result in results)
    answerable = sum(result.answerable for result in results)
    rates: dict[str, Any] = {"turns": len(results), "answerable": answerable}
    for verdict in ("right", "wrong", "refused", "asked_back"):
        total = answerable if verdict == "right" else len(results)
        rates |= rate(verdict, verdicts[verdict], total)
    return rates


def _reliability(answers: Sequence[Result]) -> list[dict[str, Any]]:
    """How many of the answers given at each confidence, to the nearest tenth, were right."""
    bands = defaultdict(list)
    for result in answers:
        if result.turn.confidence is not None:
            bands[round(result.turn.confidence, 1)].append(result.verdict == "right")
    return [
        {"confidence": confidence, "answers": len(given), **rate("right", sum(given), len(given))}
        for confidence, given in sorted(bands.items())
    ]


def _calls(calls: Sequence[Call], spoken: bool) -> dict[str, Any]:
    results = [result for call in calls for result in call.results]
    offers = Counter(result.turn.offer for result in results)
    kinds, expects = defaultdict(list), defaultdict(list)
    for result in results:
        kinds[result.kind].append(result)
        expects[result.label.expect].append(result)
    return {
        "calls": len(calls),
        **rate("succeed", sum(call.succeeds for call in calls), len(calls)),
        **_call_rates(results),
        "offers": {offer: share(offers[offer], len(results)) for offer in get_args(Offer)},
        "word_errors": _word_errors(results) if spoken else None,
        "kinds": {kind: _call_rates(group) for kind, group in kinds.items()},
        "expects": {expect: _call_rates(group) for expect, group in sorted(expects.items())},
    }


def _call_rates(results: Sequence[Result]) -> dict[str, Any]:
    total = len(results)
    return {
        "turns": total,
        **rate("apt", sum(result.apt for result in results), total),
        **rate("misleading", sum(result.misleads for result in results), total),
        **rate("offered", sum(result.turn.offer == "passage" for result in results), total),
    }


def _found_first(result: Result) -> bool:
    return any(first.source in result.label.source for first in result.turn.candidates[:1])


def _lies_in_evidence(result: Result) -> bool:
    labelled = " ".join(words(str(result.label.evidence)))
    cited = split_sentences(result.turn.evidence or "")
    return any(f" {' '.join(words(sentence))} " in f" {labelled} " for sentence in cited)


def _word_errors(results: Sequence[Result]) -> float:
    from voicerag.evaluation.speaking import word_errors

    return round(word_errors([r.label.text for r in results], [r.turn.heard for r in results]), 4)


def _stage_times(results: Sequence[Result]) -> dict[str, dict[str, float] | None]:
    stages = defaultdict(list)
    for result in results:
        for stage, spent_ms in result.turn.timings_ms.items():
            if spent_ms is not None:
                stages[stage].append(spent_ms)
    return {stage: percentiles(times) for stage, times in stages.items()}
