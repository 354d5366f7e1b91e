from contextlib import closing
from dataclasses import replace
from datetime import date

import pytest

from tests.dialog.test_messages import UNKNOWN, Call
from tests.promises.conftest import restore
from tests.storage.test_journal import TONE
from voicerag.dialog.router import REPEATED_REFUSALS
from voicerag.settings import Settings
from voicerag.storage.calls import PAGE_ROWS, CallFilter, find_calls, kept_audio, transcript
from voicerag.storage.journal import erase_conversation, open_journal
from voicerag.storage.journal_folders import adopt_turns
from voicerag.turn import TaskRecord, Turn

SETTINGS = Settings(journal={"audio": True, "retention_days": 36_500})


@pytest.fixture
def journal(tmp_path):
    with closing(open_journal(tmp_path / "j", tmp_path, SETTINGS, by_default=True)) as journal:
        yield journal


def call(journal, name, *turns, day="2040-03-05"):
    for number, given in enumerate(turns, 1):
        fields = {"heard": "Why?", "query": "Why?", "reply": "", "at": f"{day}T09:00"} | given
        journal.store(turn := Turn(conversation=name, number=number, **fields))
    return turn


def found(journal, **wanted):
    return {each["id"] for each in find_calls(journal, CallFilter(**wanted))["calls"]}


def test_calls_are_counted_and_filtered_by_what_came_of_them(journal):
    offer, answer = {"outcome": "clarify", "offer": "passage"}, {"outcome": "answered"}
    last = call(journal, "took", offer, answer | {"heard": "Yes"})
    call(journal, "passed", offer, answer | {"query": "Where?"})
    call(journal, "gave up", {"outcome": "handoff", "reason": REPEATED_REFUSALS})
    left = {"outcome": "task", "task": TaskRecord("message", "done", {}, "r1")}
    call(journal, "left", {"outcome": "refused"}, left)
    call(journal, "urgent", {"outcome": "safety"})
    journal.store(replace(last, timings_ms={"voice_to_voice": 800}))
    assert found(journal, kind="answered") == {"took"}
    assert found(journal, kind="unanswered") == {"passed", "gave up", "left"}
    assert find_calls(journal, CallFilter(kind="safety"))["figures"] == {
        **{"calls": 5, "answered": 1, "unanswered": 3, "request": 1, "handoff": 1, "safety": 1},
        **{"turns": 8, "turns_answered": 2, "turns_unanswered": 3, "delay_ms": 800},
    }


def test_a_message_that_is_stored_at_hang_up_counts_as_a_request(journal):
    begun = Call(UNKNOWN, "yes", "Ann Lee", "555 01", journal=journal)
    assert not Call(UNKNOWN, journal=journal).left
    assert not found(journal, kind="request")
    assert begun.left
    journal.store(begun.last)  # Its timings may come after the hang-up.
    assert found(journal, kind="request") == {begun.last.conversation}


def test_calls_are_found_whole_by_day_and_by_text_and_none_is_cut_off(journal):
    chat = {"outcome": "smalltalk"}
    call(journal, "first", chat, chat | {"heard": "My 100% é\ud800 Van"}, day="2040-03-04")
    for number in range(PAGE_ROWS):
        call(journal, str(number), chat | {"reply": "Good day"})
    assert found(journal, page=1) == found(journal, last_day=date(2040, 3, 4)) == {"first"}
    assert len(found(journal, text="GOOD")) == PAGE_ROWS
    (first,) = find_calls(journal, CallFilter(text="van"))["calls"]
    assert (first["turns"], first["heard"][-3:]) == (2, "Van")
    erase_conversation(journal.path, "first")
    assert found(journal, text="%") == set()


def test_another_folders_calls_and_audio_are_not_shown(journal, tmp_path):
    (other := tmp_path / "other").mkdir()
    with closing(open_journal(journal.path, other, SETTINGS, by_default=True)) as theirs:
        theirs.store_audio(call(theirs, "c", {"outcome": "refused"}), TONE)
        assert transcript(theirs, "c")[0]["has_audio"] and kept_audio(theirs, "c", 1)
    assert not (found(journal) or transcript(journal, "c") or kept_audio(journal, "c", 1))


def test_the_calls_of_a_first_journal_are_found_once_adopted(tmp_path):
    path = restore("journal-1.sql", tmp_path / "j", tmp_path)
    with closing(open_journal(path, tmp_path, SETTINGS, by_default=True)) as journal:
        adopt_turns(path, journal.owner, 36_500, None)
        assert find_calls(journal, CallFilter())["figures"]["turns"] == 3
        assert found(journal, text="kayak") == {"a" * 32}
