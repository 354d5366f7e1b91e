import json
import sys
import threading
from dataclasses import replace

import pytest

from voicerag.settings.requests import RequestSettings
from voicerag.storage import delivery
from voicerag.storage.delivery import RequestDeliverer, deliver_due
from voicerag.storage.requests import Request, RequestStore

REQUEST = Request(id="r1", at="", task="t", values={"name": "$(touch x); 'a"}, conversation="c")
RECEIVE = "import sys; open('received', 'a').write(sys.stdin.read())"


def running(program, **settings):
    return RequestSettings(command=(sys.executable, "-S", "-c", program), **settings)


@pytest.fixture
def store(tmp_path):
    store = RequestStore(tmp_path / "requests.db", tmp_path)
    store.add(REQUEST, deliver=True)
    return store


def test_the_store_is_private(store):
    assert store.path.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("settings", "error"),
    [
        (running("raise SystemExit(3)"), "status 3"),
        (running("import time; time.sleep(60)", timeout_s=0.05), "longer than"),
        (RequestSettings(command=("./missing",)), "could not be started"),
    ],
)
def test_a_failed_request_is_delivered_after_a_restart_and_only_once(
    store, tmp_path, settings, error
):
    assert deliver_due(store, settings, tmp_path) == 1
    assert error in store.records()[0]["error"]
    for _ in range(2):
        RequestDeliverer(RequestStore(store.path, tmp_path), running(RECEIVE), tmp_path).close()
    received = json.loads((tmp_path / "received").read_text())
    assert (received["version"], received["id"], received["values"]) == (1, "r1", REQUEST.values)
    assert (store.records()[0]["delivery"], store.records()[0]["attempts"]) == ("delivered", 2)


def test_a_claim_lapses_if_its_process_dies(store):
    assert store.claim(now_s=10, until_s=40) == REQUEST
    assert store.claim(now_s=20, until_s=50) is None
    assert store.claim(now_s=41, until_s=70) == REQUEST


def test_trial_requests_and_other_folders_requests_are_never_delivered(store, tmp_path):
    other = RequestStore(store.path, tmp_path / "other")
    other.add(Request(id="r2", at="", task="t", values={}, conversation="c"), deliver=False)
    assert other.claim(now_s=10, until_s=40) is None


def test_an_amendment_is_delivered_with_its_link_and_never_before_what_it_amends(store, tmp_path):
    store.add(replace(REQUEST, id="r2", amends="r1", confirmed=False), deliver=True)
    assert store.claim(now_s=10, until_s=40) == REQUEST
    assert store.claim(now_s=20, until_s=50) is None
    assert deliver_due(store, running(RECEIVE), tmp_path) == 0
    received = map(json.loads, (tmp_path / "received").read_text().splitlines())
    assert [(one["id"], one["confirmed"], one["amends"]) for one in received] == [
        ("r1", True, None),
        ("r2", False, "r1"),
    ]
    assert [record["amended_by"] for record in store.records()] == [["r2"], []]


def test_the_wait_doubles_up_to_an_hour_and_a_lasting_failure_shows(store):
    now_s, failing = 0, []
    for wait_s in (60, 120, 240, 480, 960, 1920, 3600, 3600):
        assert store.claim(now_s, now_s + 35, backs_off=True) == REQUEST
        store.settle(REQUEST, "the server answered 500", now_s, retry_s=60)
        failing.append(store.records()[0]["failing"])
        now_s += wait_s
        assert store.claim(now_s - 1, now_s, backs_off=True) is None
    assert failing == [False] * 4 + [True] * 4


def test_stopping_waits_for_neither_the_backlog_nor_a_try_that_hangs(store, tmp_path, monkeypatch):
    begun, released = threading.Event(), threading.Event()

    def hanging(*_):
        begun.set()
        released.wait()

    monkeypatch.setattr(delivery, "_send", hanging)
    monkeypatch.setattr(delivery, "_STOP_BEGINNING_S", 0)
    monkeypatch.setattr(delivery, "_STOP_ENDING_S", 0)
    store.add(replace(REQUEST, id="r2"), deliver=True)
    deliverer = RequestDeliverer(store, running(""), tmp_path)
    begun.wait()
    deliverer.stop()
    deliverer.close()
    released.set()
    deliverer._thread.join()
    assert [record["delivery"] for record in store.records()] == ["delivered", "pending"]
