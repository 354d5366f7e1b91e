"""`voicerag eval`: scoring labelled conversations."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from voicerag.cli import options, scoring
from voicerag.cli.printing import print_json
from voicerag.errors import VoiceragError


def run(
    paths: scoring.Paths,
    kb: options.Kb = None,
    config: options.Config = None,
    reply: options.Reply = None,
    spoken: scoring.Spoken = False,
    phone: scoring.Phone = False,
    caller: Annotated[
        str | None,
        typer.Option(metavar="VOICE", help="As --spoken, in a Piper voice or awb, rms or slt."),
    ] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a report page.")] = None,
    min_right: Annotated[
        float | None, typer.Option(min=0, max=1, help="Exit 1 below this share of right answers.")
    ] = None,
    max_wrong: Annotated[
        float | None, typer.Option(min=0, max=1, help="Exit 1 above this share of wrong answers.")
    ] = None,
    min_succeed: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="Exit 1 below this share of calls that succeed."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Score labelled conversations: calls that succeed, and right and wrong answers."""
    from voicerag.cli.eval_display import print_summary
    from voicerag.evaluation.pages import percent
    from voicerag.evaluation.private_files import check_writable
    from voicerag.evaluation.report import write_report
    from voicerag.evaluation.summary import summarise

    if html:
        check_writable(html, inputs=paths)
    files = scoring.case_files(paths, with_calls=True)
    if min_succeed is not None and not any(file.holds_calls for file in files):
        raise VoiceragError("--min-succeed needs whole calls; name a calls.jsonl or its folder.")
    spoken = spoken or phone or caller is not None
    results, settings = scoring.score(
        files, kb, config, reply, spoken=spoken, phone=phone, caller=caller
    )
    summary = summarise(results, spoken=spoken)
    (print_json if as_json else print_summary)(summary)
    if html:
        write_report(html, results, summary, settings.retrieval)
    misses = []
    if min_right is not None and (summary["right"] or 0) < min_right:
        misses.append(f"right is {percent(summary['right'])}, below {percent(min_right)}")
    if max_wrong is not None and (summary["wrong"] or 0) > max_wrong:
        misses.append(f"wrong is {percent(summary['wrong'])}, above {percent(max_wrong)}")
    if min_succeed is not None and (succeed := summary["calls"]["succeed"]) < min_succeed:
        misses.append(f"{percent(succeed)} of calls succeed, below {percent(min_succeed)}")
    if misses:
        print(f"voicerag: {'; '.join(misses)}.", file=sys.stderr)
        raise typer.Exit(1)
