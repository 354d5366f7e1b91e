import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from tests.dialog.scripted import GARAGE
from tests.fakes import FakeJudge, fake_models
from voicerag.budget import Budget, Cancelled
from voicerag.engine import Engine
from voicerag.inference.model_queue import ModelBusy, ModelQueue
from voicerag.settings import Settings
from voicerag.settings.models import ModelSettings
from voicerag.storage.requests import RequestStore, requests_path

SETTINGS = Settings.model_validate(
    {
        "tasks": GARAGE["tasks"],
        "safety": {"phrases": ["gas leak"], "reply": "Dial 112 now."},
        "reply": {"mode": "read"},
        "retrieval": {"min_confidence": 0, "min_similarity": 0.1},
        "requests": {"command": [sys.executable, "-S", "-c", ""]},
    }
)
CALLS = (
    ("When does the garage open?", "say that again"),
    ("How much is a wash?", "thanks", "When does the garage open?"),
    ("cancel my service", "ABC123", "How much is a wash?", "no", "XYZ789"),
    ("call me back", "Ann Lee", "there is a gas leak"),
)
LIMIT_S = 60


@pytest.fixture
def kb(tmp_path):
    (tmp_path / "kb").mkdir()
    (tmp_path / "kb" / "hours.md").write_text("# Hours\n\nThe garage opens at 9 a.m.\n")
    (tmp_path / "kb" / "wash.md").write_text("# Prices\n\nA wash costs $9.\n")
    return tmp_path / "kb"


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def faked(kb, cache):
    """Opens an engine on fake models."""
    settings = SETTINGS.model_copy(update={"models": ModelSettings(cache=cache)})

    def engine(judge=None, **options):
        models = fake_models(settings, judge=judge or FakeJudge())
        return Engine(kb, settings, models=models, **options)

    return engine


class QueuedJudge(FakeJudge):
    """Has a queue, as the real one does."""

    def __init__(self, **limits):
        super().__init__()
        self.queue, self.arrivals = ModelQueue("judge", **limits), threading.Semaphore(0)

    def verdict(self, head, parts, budget=None):
        self.arrivals.release()
        with self.queue.slot(budget):
            return super().verdict(head, parts)


def replies(engine, call):
    dialog = engine.dialog()
    return [(turn.outcome, turn.reply) for turn in map(dialog.ask, call)]


@pytest.mark.parametrize(
    ("options", "expected"),
    [({}, ["stored"]), ({"deliver": True}, ["delivered"]), ({"keep_requests": False}, [])],
)
def test_where_a_confirmed_request_goes(kb, faked, options, expected):
    with faked(**options) as engine:
        dialog = engine.dialog()
        turns = [dialog.ask(text) for text in ("cancel my service", "ABC123", "yes")]
    records = RequestStore(requests_path(SETTINGS.requests, kb), kb).records()
    assert turns[-1].task.state == "done"
    assert [record["delivery"] for record in records] == expected


def test_the_safety_reply_is_the_first_to_be_made_ready(faked):
    with faked() as engine:
        engine.warm_up()
        usual, own = engine.stock_replies()[:2]
        assert usual.startswith("If this is an emergency") and own == "Dial 112 now."


def test_conversations_that_wait_for_one_judge_reply_as_they_do_alone(faked):
    alone = [replies(faked(), call) for call in CALLS]
    judge = QueuedJudge()
    with faked(judge) as engine, ThreadPoolExecutor(len(CALLS)) as pool:
        with judge.queue.slot():
            together = pool.map(partial(replies, engine), CALLS, timeout=LIMIT_S)
            assert all(judge.arrivals.acquire(timeout=LIMIT_S) for _ in CALLS[:3])
        assert list(together) == alone
    assert {outcome for call in alone for outcome, _ in call} >= {"answered", "task", "safety"}


def test_a_turn_that_is_cancelled_stops_waiting_for_the_judge(faked):
    judge, cancelled = QueuedJudge(), threading.Event()
    with faked(judge) as engine, ThreadPoolExecutor(1) as pool, judge.queue.slot():
        turn = pool.submit(engine.dialog().prepare, CALLS[0][0], Budget(cancelled=cancelled.is_set))
        assert judge.arrivals.acquire(timeout=LIMIT_S)
        cancelled.set()
        assert isinstance(turn.exception(LIMIT_S), Cancelled)
    assert not judge.prompts


def test_a_full_queue_fails_the_turn_and_the_conversation_goes_on(faked):
    judge = QueuedJudge(max_waiting=0)
    with faked(judge) as engine:
        dialog = engine.dialog()
        with judge.queue.slot(), pytest.raises(ModelBusy):
            dialog.ask(CALLS[0][0])
        turn = dialog.ask(CALLS[0][0])
    assert (turn.outcome, turn.number) == ("answered", 1)


@pytest.mark.real
def test_conversations_on_the_real_models_reply_as_they_do_alone(kb):
    settings = Settings(tasks=GARAGE["tasks"], safety=SETTINGS.safety, reply={"mode": "generate"})
    with Engine(kb, settings) as engine, ThreadPoolExecutor(len(CALLS)) as pool:
        # Together first, so that the weights also load while several turns want them.
        together = list(pool.map(partial(replies, engine), CALLS))
        assert together == [replies(engine, call) for call in CALLS]
    assert together[0][0][0] == "answered"
