import threading

from tests.server.harness import WASH, eventually, garage
from voicerag.operations.rehearsal.background import Rehearsal
from voicerag.storage.journal import latest_records


def test_it_waits_for_callers_can_be_stopped_and_leaves_no_record(tmp_path, monkeypatch):
    calling, looked = threading.Event(), threading.Event()
    with garage(tmp_path, monkeypatch) as engine:
        rehearsal = Rehearsal(engine, lambda: looked.set() or calling.is_set())
        calling.set()
        rehearsal.ask(["Do you sell tyres?"])
        eventually(looked.is_set)
        rehearsal.stop()
        rehearsal.ask([WASH, "Call me back"])
        assert not rehearsal.rows
        calling.clear()
        eventually(lambda: not rehearsal.queue)
        assert list(rehearsal.rows) == [WASH, "Call me back"]
        assert not latest_records(engine.journal, 9) and not engine.requests.records()


def test_a_wrong_mark_outlasts_a_restart_until_it_is_taken_back(tmp_path, monkeypatch):
    with garage(tmp_path, monkeypatch) as engine:
        turn = engine.trial().ask(WASH)
        Rehearsal(engine, bool).marks.mark(turn, is_right=False)
        (restarted := Rehearsal(engine, bool)).follow_changes()
        eventually(lambda: not restarted.queue)
        assert restarted.marks.wrong()[WASH].reply == restarted.rows[WASH].reply
        restarted.mark(WASH, turn.reply, None)
        assert not list(engine.kb.glob("*.jsonl"))
