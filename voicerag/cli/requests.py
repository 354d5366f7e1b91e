"""`voicerag requests`: list, mark, deliver, adopt or erase the requests that callers left."""

from pathlib import Path
from typing import Annotated, Any

import typer

from voicerag.cli.options import Config, Json, Kb, existing, settings_for
from voicerag.cli.printing import print_json, printable, say
from voicerag.errors import VoiceragError


def _by_id(meaning: str) -> object:
    return typer.Option(metavar="ID", help=meaning)


Retry = Annotated[bool, typer.Option("--deliver", help="First send the pending requests.")]
Adopt = Annotated[
    Path | None,
    typer.Option(metavar="OLD_DIR", help="Give --kb the requests taken when it was at OLD_DIR."),
]


def run(
    kb: Kb = None,
    config: Config = None,
    as_json: Json = False,
    deliver: Retry = False,
    erase: Annotated[str | None, _by_id("Erase this request for good.")] = None,
    adopt: Adopt = None,
    send: Annotated[str | None, _by_id("Deliver this stored request too.")] = None,
    done: Annotated[str | None, _by_id("Mark this request as dealt with.")] = None,
    undo: Annotated[str | None, _by_id("Mark this request as still to do.")] = None,
) -> None:
    """List the requests that callers left, oldest first."""
    from voicerag.storage.delivery import deliver_due, warn_of_stranded
    from voicerag.storage.journal import SHORT_ID_CHARACTERS
    from voicerag.storage.requests import open_requests

    folder = existing(kb)
    if adopt and kb is None:
        raise VoiceragError("--adopt needs --kb DIR, the folder that takes the requests over.")
    all_settings = settings_for(folder, config)
    settings, store = all_settings.requests, open_requests(folder, all_settings)
    of_every_folder = kb is None or settings.file is not None
    for named, is_done in ((done, True), (undo, False)):
        if named is not None:
            known = store.records(of_every_folder=of_every_folder)
            # The page and the notifications give only the start of an id.
            ids = [r["id"] for r in known if named in (r["id"], r["id"][:SHORT_ID_CHARACTERS])]
            if len(ids) != 1:
                raise _no_request(named)
            store.mark_done(ids, is_done=is_done, of_every_folder=of_every_folder)
            say(f"Request {named} is {'done' if is_done else 'to do'}.")
    if erase is not None:
        if not store.erase(erase, of_every_folder=of_every_folder):
            raise _no_request(erase)
        say(f"Erased request {erase}.")
        say("Its call may be in the journal: `voicerag review --erase` erases that.")
        return
    deliver = deliver or send is not None
    if deliver and not settings.has_destination:
        raise VoiceragError("Nowhere to deliver to: set notify, url or command under [requests].")
    if adopt:
        if not (adopted := store.adopt(adopt)):
            raise VoiceragError(
                f"No requests wait for {adopt} in {store.path}. "
                "`voicerag requests --json` gives each one's folder."
            )
        say(f"Requests adopted from {adopt}: {adopted}.")
    if send is not None and not store.queue(send):
        raise _no_request(send)
    failures = deliver_due(store, settings, folder) if deliver else 0
    records = store.records(of_every_folder=of_every_folder)
    for record in records:
        if as_json:
            print_json(record)
        else:
            typer.echo(_describe(record))
    if not records:
        say(f"No requests in {store.path}.")
    if kb:
        warn_of_stranded(store, folder)
    if failures:
        raise typer.Exit(1)


def _no_request(named: str) -> VoiceragError:
    return VoiceragError(
        f"There is no request {named} of this folder. `voicerag requests --kb DIR` lists the ids."
    )


def _describe(record: dict[str, Any]) -> str:
    when = record["at"][:16].replace("T", " ")
    delivery = ": ".join(filter(None, [record["delivery"], record["error"]]))
    values = [f"    {name}: {value}" for name, value in record["values"].items()]
    heading = f"{when}  {record['task']}  {record['id']}  ({delivery})"
    notes = [
        *(["DONE."] if record["done"] else []),
        *([f"NOT DELIVERED after {record['attempts']} tries."] if record["failing"] else []),
        *([] if record["confirmed"] else ["UNCONFIRMED: the caller left before confirming this."]),
        *([f"AMENDS request {record['amends']}."] if record["amends"] else []),
        *(f"AMENDED by request {later}: read that first." for later in record["amended_by"]),
    ]
    return "\n".join(map(printable, [heading, *(f"  {note}" for note in notes), *values]))
