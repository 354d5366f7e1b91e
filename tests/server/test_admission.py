import asyncio
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from voicerag.server.admission import Lines, Refused
from voicerag.server.conversations import Conversations, QuestionQueue
from voicerag.server.metrics import Metrics
from voicerag.server.options import Limits, Rate
from voicerag.server.rate_limit import TokenBucket


class Clock:
    now_s = 0.0

    def __call__(self):
        return self.now_s


def test_a_bucket_refills_up_to_its_burst():
    bucket = TokenBucket(Rate(1, 2), clock := Clock())
    assert [bucket.take() for _ in range(3)] == [True, True, False]
    clock.now_s = 100
    assert [bucket.take() for _ in range(3)] == [True, True, False]


def test_one_visitors_address_holds_at_most_half_the_lines():
    lines = Lines(4, Metrics(4))
    with ExitStack() as calls:
        for _ in range(2):
            calls.enter_context(lines.hold("browser", "192.0.2.1"))
        with pytest.raises(Refused, match="busy"):
            calls.enter_context(lines.hold("browser", "192.0.2.1"))
        calls.enter_context(lines.hold("browser", "192.0.2.2"))
        assert lines.in_use == 3
    assert lines.in_use == 0


def test_conversations_expire_and_a_flood_pushes_out_only_its_own():
    kept = Conversations(Limits(conversations=3, conversation_idle_s=10), clock := Clock())
    quiet, *flood = (SimpleNamespace(number=number, close=lambda: None) for number in range(10))
    kept.keep("quiet", quiet, "192.0.2.1")
    for number, dialog in enumerate(flood):
        kept.keep(str(number), dialog, "192.0.2.2")
    assert [kept.find(key) for key in ("quiet", "6", "8")] == [quiet, None, flood[8]]
    clock.now_s = 11
    assert kept.find("quiet") is None


def test_addresses_take_turns_and_the_queue_is_bounded():
    answered = []
    limits = Limits(waiting_questions=6)
    queue = QuestionQueue(
        Conversations(limits, float), Lines(1, Metrics(1)), limits, lambda *_: None
    )
    dialog = SimpleNamespace(prepare=lambda text, budget: text, commit=answered.append)

    async def flood():
        asked = (queue.ask(dialog, address, "http", address) for address in "aaaabbbc")
        return await asyncio.gather(*asked, return_exceptions=True)

    refusals = [result.status for result in asyncio.run(flood()) if result]
    assert "".join(answered) == "ababab" and refusals == [429, 503] and queue.is_empty
