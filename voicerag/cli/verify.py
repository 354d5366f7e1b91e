"""`voicerag verify`: the answer checks alone."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from voicerag.cli.options import Config, Json, Kb, existing, settings_for
from voicerag.cli.printing import print_json, printable

if TYPE_CHECKING:
    from voicerag.evaluation.claims import Finding

Claims = Annotated[
    Path,
    typer.Argument(metavar="CLAIMS.jsonl", help="A line a claim: id, question, evidence, answer."),
]


def run(claims: Claims, kb: Kb = None, config: Config = None, as_json: Json = False) -> None:
    """Check whether answers follow from their evidence, and correct those that do not."""
    from voicerag.evaluation.claims import balanced_accuracy, read_claims, verify
    from voicerag.inference.judge import load_judge

    records = read_claims(claims)
    judge = load_judge(settings_for(existing(kb), config).models)
    supported, labelled = 0, []
    for record in records:
        finding = verify(record, judge)
        supported += finding.supported
        if record.supported is not None:
            labelled.append((record.supported, finding.supported))
        if as_json:
            print_json(asdict(finding))
        else:
            _print_finding(finding)
    if not as_json:
        print(f"\n{supported} of {len(records)} supported.")
        if (accuracy := balanced_accuracy(labelled)) is not None:
            print(f"Balanced accuracy against the file's labels: {accuracy:.1%}.")


def _print_finding(finding: "Finding") -> None:
    verdict = "supported" if finding.supported else "NOT SUPPORTED"
    lines = [f"{finding.id}: {verdict} ({finding.score:.2f})"]
    lines += [f"  {check.name}: {check.detail}" for check in finding.checks if not check.passed]
    if finding.corrected:
        lines.append(f"  corrected: {finding.corrected}")
    print("\n".join(map(printable, lines)), flush=True)
