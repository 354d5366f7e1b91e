"""`voicerag replay`."""

from contextlib import suppress
from datetime import date, datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from voicerag.bundled import SAMPLE_CALL
from voicerag.cli import options
from voicerag.cli.printing import say
from voicerag.cli.signals import StopSignals
from voicerag.errors import VoiceragError
from voicerag.transports.call_time import DateOrder

if TYPE_CHECKING:
    from voicerag.archive.run import Run
    from voicerag.operations.review.calls import Tally
    from voicerag.settings import Settings

_STOPPED_STATUS = 130
_YEARS = range(1900, 3000)

Recordings = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="FILE_OR_DIR...", help="Audio files or folders, or URLs such as s3://bucket/calls."
    ),
]
Sample = Annotated[bool, typer.Option("--sample", help="Play the sample call.")]
Channel = Annotated[
    int | None,
    typer.Option(metavar="N", min=0, help="The caller's channel, from 0. Otherwise all are mixed."),
]
Raw = Annotated[
    str | None,
    typer.Option(metavar="ENCODING:RATE", help="The format of .raw files, such as s16le:8000."),
]
Day = Annotated[
    str | None,
    typer.Option(
        metavar="YYYY-MM-DD",
        help="The day of the calls. Otherwise each file's name or metadata gives it.",
    ),
]
Order = Annotated[DateOrder | None, typer.Option(help="How to read 03-04-2025 in a file's name.")]
Out = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR", help="Write each call with its replies as audio, and resume from here."
    ),
]
NoAudio = Annotated[
    bool, typer.Option("--no-audio", help="With --out, keep only what a resume needs.")
]
Html = Annotated[Path | None, typer.Option(metavar="FILE", help="Write the summary as a page.")]
Workers = Annotated[
    int | None, typer.Option(metavar="N", min=1, help="Replay in N processes on this machine.")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Replay on this Dask scheduler's workers.")
]
Realtime = Annotated[
    bool, typer.Option("--realtime", help="Play at the pace of speech, and measure the delay.")
]
KeepRequests = Annotated[
    bool, typer.Option("--keep-requests", help="Store the requests that callers confirmed.")
]


def run(
    paths: Recordings = None,
    sample: Sample = False,
    kb: options.Kb = None,
    config: options.Config = None,
    channel: Channel = None,
    raw_format: Raw = None,
    day: Day = None,
    date_order: Order = None,
    out: Out = None,
    no_audio: NoAudio = False,
    html: Html = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    realtime: Realtime = False,
    reply: options.Reply = None,
    journal: options.JournalFile = None,
    keep_requests: KeepRequests = False,
    deliver: options.Deliver = False,
    as_json: options.Json = False,
) -> None:
    """Play recorded calls through the assistant, a conversation each."""
    given = [*([str(SAMPLE_CALL)] if sample else []), *(paths or [])]
    if not given:
        raise VoiceragError("There is nothing to replay. Name recordings, or pass --sample.")
    _check_cluster(workers, scheduler, realtime=realtime)
    tally = None
    with StopSignals() as signals:
        from voicerag.archive.job import Job
        from voicerag.archive.listing import list_recordings
        from voicerag.archive.run import Destinations, Run
        from voicerag.audio.formats import RawFormat
        from voicerag.cli.replay_display import ReplayDisplay, print_start
        from voicerag.engine import read_documents

        raw = None if raw_format is None else RawFormat.parse(raw_format)
        when = _parse_day(day)
        listing = list_recordings(given, out)
        _prepare_outputs(out, html, [source.path for source in listing.sources], journal)
        folder = options.folder_or_sample(kb)
        settings = options.settings_for(folder, config, reply)
        job = Job(
            documents=read_documents(folder, settings).documents,
            settings=settings,
            channel=channel,
            raw=raw,
            day=when,
            date_order=date_order,
            realtime=realtime,
            voiced=out is not None and not no_audio,
            keeps_requests=keep_requests or deliver,
            keeps_utterances=journal is not None and settings.journal.audio,
        )
        to = Destinations(out=out, journal=journal, deliver=deliver)
        with Run(folder, job, listing.sources, to, workers=workers, scheduler=scheduler) as replay:
            print_start(listing, replay)
            replay.load()
            with ReplayDisplay(replay.progress, signals.counted(), as_json=as_json) as display:
                replay.replay(display)
        tally = display.tally
    if tally is None:
        advice = "Run it again to go on." if out else "With --out DIR, a run can be resumed."
        say(f"Stopped. {advice}")
        raise typer.Exit(_STOPPED_STATUS)
    if tally.problems and listing.is_one_file:
        raise VoiceragError(tally.problems[0])
    tally.problems += listing.unlisted
    _summarise(tally, replay, settings, html)
    if tally.problems:
        raise typer.Exit(1)


def _check_cluster(workers: int | None, scheduler: str | None, *, realtime: bool) -> None:
    from voicerag.archive.cluster import require_dask

    if scheduler is not None and not scheduler.strip():
        raise VoiceragError("--scheduler is empty. Give an address such as tcp://HOST:8786.")
    if workers and scheduler:
        raise VoiceragError("--workers starts a cluster, and --scheduler joins one. Pass only one.")
    if workers or scheduler:
        if realtime:
            raise VoiceragError("--realtime times one process. Leave out --workers or --scheduler.")
        require_dask()


def _parse_day(text: str | None) -> date | None:
    if text is None:
        return None
    for parse in (date.fromisoformat, datetime.fromisoformat):
        with suppress(ValueError):
            if (when := parse(text)).year in _YEARS:
                return when
    raise VoiceragError(f"--day {text} is not a day. Write it as 2025-03-31 or 2025-03-31T14:30.")


def _prepare_outputs(
    out: Path | None, html: Path | None, recordings: list[str], journal: Path | None
) -> None:
    from voicerag.evaluation.private_files import check_writable

    try:
        if out:
            out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise VoiceragError(
            f"{out} cannot be written ({error.strerror}). Give --out a folder that is writable."
        ) from error
    if html:
        check_writable(html, inputs=[*map(Path, recordings), *filter(None, [journal])])


def _summarise(tally: "Tally", replay: "Run", settings: "Settings", html: Path | None) -> None:
    from voicerag.cli.replay_display import print_summary
    from voicerag.cli.review import embed_questions
    from voicerag.operations.review.calls import write_calls_page

    groups = tally.unanswered(partial(embed_questions, settings.models))
    print_summary(tally, groups, replay.plan.undated_now.date())
    if html:
        write_calls_page(html, tally, groups)
        say(f"Wrote {html}")
