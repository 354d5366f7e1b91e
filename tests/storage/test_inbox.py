import pytest

from voicerag.settings import Settings
from voicerag.storage.inbox import PAGE_ROWS, inbox_page
from voicerag.storage.requests import Request, open_requests


@pytest.fixture
def store(tmp_path):
    return open_requests(tmp_path, Settings())


def leave(store, id, amends=None, at="2031-03-05T09:14", task="message", **values):
    request = Request(id=id, at=at, task=task, values=values, conversation="c", amends=amends)
    store.add(request, deliver=True)


def shown(store, is_done=False, text="", page=0):
    threads = inbox_page(store, is_done=is_done, text=text, page=page)["threads"]
    return [[request["id"] for request in thread["requests"]] for thread in threads]


def test_looking_makes_no_file(store):
    assert (shown(store), store.counts()["to_do"], store.path.exists()) == ([], 0, False)


def test_corrections_stay_with_their_request_and_a_late_one_opens_it_again(store):
    for name, amends in (("a", None), ("b", None), ("a2", "a"), ("c", None)):
        leave(store, name, amends)
    assert (shown(store), store.counts()["to_do"]) == ([["a", "a2"], ["b"], ["c"]], 3)
    store.mark_done(["a", "a2"], is_done=True)
    store.mark_done(["c"], is_done=True)
    assert (shown(store), shown(store, is_done=True)) == ([["b"]], [["c"], ["a", "a2"]])
    leave(store, "a3", "a2")
    assert shown(store) == [["a", "a2", "a3"], ["b"]]


def test_every_request_is_on_a_page_and_can_be_searched_for(store):
    for number in range(PAGE_ROWS):
        leave(store, f"r{number}", message="Hello")
    leave(store, "x1", task="call_back", name="Élise Ann O'Lee", phone="2125550142")
    leave(store, "x2", "x1", message="100% sure")
    assert shown(store, page=1) == [["x1", "x2"]]
    for text in ("Élise", "ann o'l", "(212) 555-0142", "Call back", "%", "x2"):
        assert shown(store, text=text) == [["x1", "x2"]]
    assert shown(store, text="phone") == []


def test_duplicates_are_pointed_out_within_a_fortnight_and_a_folder(store, tmp_path):
    leave(open_requests(tmp_path / "other", Settings()), "theirs", message="Hi", phone="1")
    leave(store, "old", at="2031-01-05T09:00", message="Hi", phone="1")
    leave(store, "a", message="Hi", phone="1", earlier="Hello")
    leave(store, "b", message="hi", phone="1")
    leave(store, "c", message="Else", phone="1")
    leave(store, "bare", task="nurse")
    leave(store, "bare too", task="nurse")
    store.mark_done(["b"], is_done=True)
    threads = inbox_page(store, is_done=False, text="", page=0)["threads"]
    related = [[(r["is_same"], r["done"]) for r in thread["related"]] for thread in threads]
    assert related == [[], [(1, 1), (0, 0)], [(0, 1), (0, 0)], [], []]
