"""How long the operator's page takes with a large journal, and whether a caller hears it.

    python -m scripts.benchmarks.desk [--turns 100000] [--no-call]

It fills a journal and a request store with made-up calls of the last week, starts `serve` on the
sample clinic, and times each view. Then it loads the views over and over during a phone call.
It exits with 1 if a view takes over a second, or a reply in the call is missing or has a gap.
"""

import argparse
import asyncio
import json
import random
import sqlite3
import sys
import tempfile
import threading
import time
from contextlib import closing
from dataclasses import asdict, replace
from datetime import date, datetime, timedelta
from itertools import cycle
from pathlib import Path

import httpx
import psutil

from scripts.benchmarks.callers import QUESTIONS, plan_callers
from scripts.server_process import ServerProcess, server_process
from voicerag.bundled import SAMPLE_KB
from voicerag.settings.load import load_settings
from voicerag.storage.journal import open_journal
from voicerag.storage.ownership import OWNER_COLUMNS
from voicerag.storage.requests import Request, RequestStore
from voicerag.turn import Candidate, Citation, Turn

MOST_S = 1
_TURNS_A_CALL, _TURNS_A_REQUEST, _WEEK_S = 4, 20, 6 * 86_400
_PASSAGE = "The clinic is open from eight in the morning until six in the evening. " * 5
VIEWS = {
    "status": "status",
    "inbox": "requests",
    "inbox, done, searched": "requests?done=true&text=question",
    "calls, last 7 days": f"calls?first_day={date.today() - timedelta(6)}",
    "calls, unanswered, page 100": "calls?kind=unanswered&page=99",
    "calls, searched": "calls?text=parking",
    "transcript": f"calls/{1:032x}",
    "answers": "answers",
    "answers, not answered": "answers/unanswered",
    "rehearsal": "rehearsal",
}


def fill_journal(path: Path, count: int) -> None:
    """In one transaction, with records as long as real ones. A third are refused."""
    cases = map(json.loads, QUESTIONS.read_text("utf-8").splitlines())
    texts, chance = [case["turns"][0]["text"] for case in cases], random.Random(0)
    journal = open_journal(path, SAMPLE_KB, load_settings(SAMPLE_KB), by_default=True)
    assert journal
    journal.close()
    turn = Turn(heard="", query="", outcome="answered", reply=_PASSAGE[:140], source="kb-hours")
    record = replace(
        turn,
        citations=(Citation("kb-hours", turn.reply),),
        candidates=(Candidate("kb-hours", _PASSAGE, 0.6, 0.9),) * 5,
        timings_ms={"voice_to_voice": 900},
    ).as_dict()
    with closing(sqlite3.connect(path)) as database, database:
        for row in range(count):
            call, number = divmod(row, _TURNS_A_CALL)
            at = datetime.now().astimezone() - timedelta(seconds=_WEEK_S * (1 - row / count))
            text, name = f"{chance.choice(texts)} {row}", f"{call:032x}"
            record |= {"heard": text, "query": text, "conversation": name, "number": number}
            record |= {"outcome": "answered" if row % 3 else "refused", "at": at.isoformat()}
            values = (name, number, at.timestamp(), at.date().isoformat(), json.dumps(record))
            database.execute("REPLACE INTO conversations VALUES (?, 1)", (name,))
            database.execute("INSERT INTO turns VALUES (?, ?, ?, ?, ?)", values)


def fill_requests(path: Path, count: int) -> None:
    """All but the last hundred are done."""
    store, at = RequestStore(path, SAMPLE_KB, load_settings(SAMPLE_KB)), datetime.now().isoformat()
    with store.transaction(create=True) as database:
        for row in range(count):
            values = {"message": f"Question {row}", "name": "Ann", "phone": f"212555{row % 900:04}"}
            request = Request(
                id=f"{row:032x}", at=at, task="message", values=values, conversation=""
            )
            done_s = row if row < count - 100 else None
            database.execute(
                f"INSERT INTO requests (id, thread, record, done_s, deliver, {OWNER_COLUMNS})"
                " VALUES (?1, ?1, ?, ?, 2, ?, ?, ?, ?)",
                (request.id, json.dumps(asdict(request)), done_s, *store.owner.row),
            )


def load_s(client: httpx.Client, view: str) -> float:
    began_s = time.perf_counter()
    client.get(VIEWS[view]).raise_for_status()
    return time.perf_counter() - began_s


def is_call_undisturbed(client: httpx.Client, server: ServerProcess) -> bool:
    (caller,) = plan_callers(1, rounds=2)
    call = threading.Thread(target=asyncio.run, args=[caller.call(server.audiosocket)])
    call.start()
    loads, views = 0, cycle(VIEWS)
    while call.is_alive():
        load_s(client, next(views))
        loads += 1
        time.sleep(0.2)  # Within the limit on requests from one address.
    replies, asked = len(caller.delays_ms()), len(caller.ends_s)
    print(f"During {loads} loads: {replies} of {asked} replies in time, {caller.gaps()} gaps")
    return replies == asked and not caller.gaps()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=100_000)
    parser.add_argument("--no-call", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        fill_journal(journal := Path(folder, "journal.sqlite"), arguments.turns)
        fill_requests(Path(folder, "voicerag", "requests.db"), arguments.turns // _TURNS_A_REQUEST)
        with (
            server_process(
                1, f"--journal={journal}", variables={"XDG_DATA_HOME": folder}
            ) as server,
            httpx.Client(base_url=f"{server.url}/api/operator/", trust_env=False) as client,
        ):
            client.headers["Authorization"], client.timeout = f"Bearer {server.token}", 60
            assert client.get("calls").json()["figures"]["turns"] == arguments.turns
            memory, slowest_s = psutil.Process(server.pid).memory_info, 0.0
            before_mb = memory().rss / 1e6
            for view in VIEWS:
                first_s, *later_s = (load_s(client, view) for _ in range(3))
                slowest_s = max(slowest_s, first_s, *later_s)
                print(f"{view}: {first_s:.2f} s at first, then {max(later_s):.2f} s")
            print(f"Memory added: {memory().rss / 1e6 - before_mb:.0f} MB")
            is_calm = arguments.no_call or is_call_undisturbed(client, server)
    sys.exit(0 if is_calm and slowest_s <= MOST_S else 1)


if __name__ == "__main__":
    main()
