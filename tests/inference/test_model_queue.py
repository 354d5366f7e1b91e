import threading
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from itertools import combinations

import pytest

from voicerag.budget import Budget, Cancelled, Job, Priority
from voicerag.inference.model_queue import ModelBusy, ModelQueue, running

LIMIT_S = 30


@pytest.fixture
def pool():
    with ThreadPoolExecutor(8) as pool:
        yield pool


def queued(pool, queue, job=lambda: None, cancelled=lambda: False):
    """Starts a call, and returns once it waits: only a waiting call is asked whether to stop."""
    waiting = threading.Event()

    def call():
        with queue.slot(Budget(cancelled=cancelled), waiting.set):
            return job()

    future = pool.submit(call)
    assert waiting.wait(LIMIT_S)
    return future


def test_calls_run_in_order_of_arrival(pool):
    queue, order = ModelQueue("judge"), []
    with queue.slot():
        calls = [queued(pool, queue, lambda number=n: order.append(number)) for n in range(5)]
        assert not order
    for call in calls:
        call.result(LIMIT_S)
    assert order == [0, 1, 2, 3, 4]


def test_a_full_queue_says_so_and_loses_no_waiting_call(pool):
    queue = ModelQueue("judge", max_waiting=1)
    with queue.slot():
        waiting = queued(pool, queue, lambda: "ran")
        with pytest.raises(ModelBusy, match=r"The judge is busy.*Try again"), queue.slot():
            pass
    assert waiting.result(LIMIT_S) == "ran"


def test_a_cancelled_turn_leaves_the_queue_and_frees_its_place(pool):
    queue, cancelled = ModelQueue("judge", max_waiting=1), threading.Event()
    with queue.slot():
        waiting = queued(pool, queue, pytest.fail, cancelled.is_set)
        cancelled.set()
        assert isinstance(waiting.exception(LIMIT_S), Cancelled)
        following = queued(pool, queue, lambda: "ran")
    assert following.result(LIMIT_S) == "ran"


def test_a_call_past_its_deadline_stops_waiting():
    queue = ModelQueue("LLM")
    with queue.slot(), pytest.raises(Cancelled), queue.slot(should_stop=lambda: True):
        pass


def test_as_many_run_at_once_as_there_are_slots():
    queue = ModelQueue("voice", slots=2, max_waiting=0)
    with queue.slot(), queue.slot(), pytest.raises(ModelBusy), queue.slot():
        pass


def test_a_decorated_call_that_fails_frees_its_slot():
    divide = ModelQueue("voice", max_waiting=0).slot()(lambda by: 6 / by)
    with pytest.raises(ZeroDivisionError):
        divide(0)
    assert [divide(2), divide(3)] == [3, 2]


def queued_as(job, pool, queue, work):
    waiting = threading.Event()

    def call():
        with running(job), queue.slot(Budget(job=job), waiting.set):
            return work()

    future = pool.submit(call)
    assert waiting.wait(LIMIT_S)
    return future


def test_finished_turns_go_first_even_if_they_finish_while_waiting(pool):
    queue, order = ModelQueue("judge"), []
    jobs = {
        "caption": Job(Priority.BACKGROUND),
        "speculative": Job(Priority.SPECULATIVE),
        "promoted": Job(Priority.SPECULATIVE),
        "finished": Job(),
    }
    with queue.slot():
        calls = [queued_as(jobs[name], pool, queue, partial(order.append, name)) for name in jobs]
        jobs["promoted"].priority = Priority.FINISHED
    wait(calls, LIMIT_S)
    assert order == ["promoted", "finished", "speculative", "caption"]


@pytest.mark.parametrize(("pressing", "lesser"), [*combinations(Priority, 2)])
def test_a_free_model_is_not_taken_while_more_pressing_work_goes_on(pool, pressing, lesser):
    with running(Job(pressing)):
        call = queued_as(Job(lesser), pool, ModelQueue("judge"), lambda: "ran")
        assert not call.done()
    assert call.result(LIMIT_S) == "ran"


def test_a_call_without_a_budget_waits_for_no_other_model():
    with running(Job(Priority.PLAYING)), ModelQueue("embedder").slot(should_stop=pytest.fail):
        pass
