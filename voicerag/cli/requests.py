"""`voicerag requests`: list, deliver or erase the requests that callers confirmed."""

from typing import Annotated, Any

import typer

from voicerag.bundled import SAMPLE_KB
from voicerag.cli.options import Config, Json, Kb, settings_for
from voicerag.cli.printing import print_json
from voicerag.errors import VoiceragError

Retry = Annotated[
    bool, typer.Option("--deliver", help="First send pending requests to the operator's command.")
]
Erase = Annotated[
    str | None, typer.Option("--erase", metavar="ID", help="Erase this request for good.")
]


def run(
    kb: Kb = None,
    config: Config = None,
    as_json: Json = False,
    deliver: Retry = False,
    erase: Erase = None,
) -> None:
    """List the requests that callers confirmed, oldest first."""
    from voicerag.storage.delivery import deliver_due
    from voicerag.storage.requests import RequestStore, requests_path

    folder = kb or SAMPLE_KB
    if not folder.is_dir():
        raise VoiceragError(f"There is no folder {folder}. Check the path after --kb.")
    settings = settings_for(folder, config).requests
    store = RequestStore(requests_path(settings, folder), folder)
    if erase is not None:
        if not store.erase(erase):
            raise VoiceragError(f"There is no request {erase}. `voicerag requests` lists the ids.")
        typer.echo(f"Erased request {erase}.", err=True)
        return
    if deliver and not settings.command:
        raise VoiceragError("There is nowhere to deliver to. Set command under [requests].")
    failures = deliver_due(store, settings, folder) if deliver else 0
    records = store.records(of_every_folder=kb is None or settings.file is not None)
    for record in records:
        if as_json:
            print_json(record)
        else:
            typer.echo(_describe(record))
    if not records:
        typer.echo(f"No requests in {store.path}.", err=True)
    if failures:
        raise typer.Exit(1)


def _describe(record: dict[str, Any]) -> str:
    when = record["at"][:16].replace("T", " ")
    delivery = ": ".join(filter(None, [record["delivery"], record["error"]]))
    values = [f"    {name}: {value}" for name, value in record["values"].items()]
    return "\n".join([f"{when}  {record['task']}  {record['id']}  ({delivery})", *values])
