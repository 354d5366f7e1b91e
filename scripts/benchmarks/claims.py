"""What each answer check earns, and what correction fixes.

python -m scripts.benchmarks.claims DATA_FOLDER [--judge NAME] [--corrections N]
"""

import argparse
import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from scripts.training.entailment import RATED_SETS, rated_claims
from scripts.training.features import cached_encoder
from voicerag.answer.checks.lexical import PUBLISHED_THRESHOLD, lexical_support
from voicerag.answer.checks.suite import SUPPORT_RULES, judge_check, support_of
from voicerag.evaluation.claims import ClaimRecord, balanced_accuracy, read_claims, verify
from voicerag.inference.interfaces import Judge
from voicerag.inference.judge import TrainedJudge
from voicerag.settings.models import ModelSettings
from voicerag.text.words import content_stems

OWN_CLAIMS = Path(__file__).parents[2] / "fixtures" / "claims.jsonl"


def sample(records: list[ClaimRecord], limit: int) -> list[ClaimRecord]:
    """A seeded sample; a larger one holds every smaller one."""
    return random.Random(0).sample(records, len(records))[:limit]


def report_checks(name: str, records: Sequence[ClaimRecord], judge: Judge) -> None:
    claims = [record.claim for record in records]
    labels = [bool(record.supported) for record in records]
    passes = {
        rule(claims[0]).name: [rule(claim).passed for claim in claims] for rule in SUPPORT_RULES
    }
    passes["entailment"] = [judge_check(claim, judge).passed for claim in claims]

    def accuracy(*columns: list[bool]) -> str:
        found = map(all, zip(*columns, strict=True))
        return f"{balanced_accuracy(list(zip(labels, found, strict=True))):.1%}"

    print(f"\n{name}: {len(records)} claims, balanced accuracy {accuracy(*passes.values())}")
    for check, column in passes.items():
        failed = [label for label, passed in zip(labels, column, strict=True) if not passed]
        others = accuracy(*(other for key, other in passes.items() if key != check))
        print(
            f"  {check:<11} stops {failed.count(False)} of {labels.count(False)} wrong and "
            f"{failed.count(True)} of {labels.count(True)} right; without it {others}"
        )
    print(f"  the head alone {accuracy(passes['entailment'])}")
    alone = [lexical_support(claim) >= PUBLISHED_THRESHOLD for claim in claims]
    print(f"  TF-IDF alone at {PUBLISHED_THRESHOLD} {accuracy(alone)}")


def report_lexical(name: str, records: list[ClaimRecord]) -> None:
    wrong = sum(not record.supported for record in records)
    flagged = [r for r in records if lexical_support(r.claim) < PUBLISHED_THRESHOLD]
    caught = sum(not record.supported for record in flagged)
    baseline = 2 * wrong / (len(records) + wrong)
    print(
        f"\n{name}: {len(records)} claims, TF-IDF F1 {2 * caught / (len(flagged) + wrong):.2f}, "
        f"recall {caught / wrong:.2f}; flagging everything F1 {baseline:.2f}"
    )


def report_correction(records: list[ClaimRecord], judge: Judge) -> None:
    """Corrected: the correction passes the checks and is not the wrong answer over again."""
    wrong = [record for record in records if not record.supported]
    right = [record for record in records if record.supported]
    stopped = corrected = 0
    for record in wrong:
        finding = verify(record, judge)
        stopped += not finding.supported
        if text := finding.corrected:
            repeats = set(content_stems(record.answer)) <= set(content_stems(text))
            corrected += (
                not repeats and support_of(replace(record.claim, answer=text), judge).supported
            )
    changed = sum(not support_of(record.claim, judge).supported for record in right)
    print(
        f"  of {len(wrong)} wrong answers {stopped} stopped and {corrected} corrected; "
        f"of {len(right)} right answers {changed} changed"
    )


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--judge", default=ModelSettings().judge)
    parser.add_argument("--threads", type=int, default=ModelSettings().threads)
    parser.add_argument("--corrections", type=int, default=30, help="claims a set to correct")
    options = parser.parse_args(argv)
    judge = TrainedJudge(
        cached_encoder(ModelSettings(judge=options.judge, threads=options.threads)), options.judge
    )
    report_checks("fixtures", read_claims(OWN_CLAIMS), judge)
    for name in RATED_SETS:
        report_checks(name, rated_claims(options.data, name, for_training=False), judge)
    for name in ("medhallu", "truthfulqa"):
        records = read_claims(options.data / name / "claims.jsonl")
        report_lexical(name, records)
        report_correction(sample(records, options.corrections), judge)


if __name__ == "__main__":
    main()
