"""`voicerag calibrate`: thresholds for a wanted wrong rate."""

import sys
from dataclasses import asdict
from typing import Annotated

import typer

from voicerag.cli import options, scoring
from voicerag.cli.printing import print_json


def run(
    paths: scoring.Paths,
    kb: options.Kb = None,
    config: options.Config = None,
    max_wrong: Annotated[
        float, typer.Option(min=0, max=1, help="The share of wrong answers to stay within.")
    ] = 0.05,
    spoken: scoring.Spoken = False,
    phone: scoring.Phone = False,
    as_json: options.Json = False,
) -> None:
    """Pick the refusal thresholds from your own labelled conversations."""
    from voicerag.evaluation.calibration import calibrate
    from voicerag.evaluation.running import single_turns

    files, read = scoring.case_files(paths, with_calls=False), options.ReplyMode.READ
    results, settings = scoring.score(files, kb, config, read, spoken=spoken, phone=phone)
    results = single_turns(results)
    found = calibrate(results, max_wrong, settings.retrieval.min_similarity)
    for warning in found.warnings:
        print(f"Warning: {warning}", file=sys.stderr)
    if as_json:
        print_json(asdict(found))
    else:
        print(f"# On {len(results)} turns: right {found.right:.1%}, wrong {found.wrong:.1%}.")
        print("# Copy this into voicerag.toml.\n[retrieval]")
        print(f"min_similarity = {found.min_similarity}\nmin_confidence = {found.min_confidence}")
        print(f'calibrated_for = "{settings.models.confidence_scale}"')
    if not found.reached:
        raise typer.Exit(1)
