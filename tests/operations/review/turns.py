"""Journal turns, made to order."""

from tests.fakes import FakeEmbedder
from voicerag.operations.review.findings import review
from voicerag.turn import Check, Draft, Turn


def turn(text="Is there a lift?", outcome="refused", *, day="2031-03-04", **fields):
    usual = {"heard": text, "query": text, "reply": "Sorry.", "conversation": "a" * 32}
    return Turn(outcome=outcome, **{**usual, "at": f"{day}T23:30:00-08:00", **fields})


def answer(*drafts, text="What is the fee?", method="extracted", **fields):
    said = {"reply": "It is $5.", "evidence": "It is $5.", "source": "fees", **fields}
    return turn(text, "answered", method=method, drafts=drafts, **said)


def draft(text, fault=None):
    return Draft(text, (Check("words", True, "fine"), Check("numbers", not fault, fault or "")))


def records(*turns):
    return [each.as_dict() for each in turns]


def findings(*turns):
    return review(records(*turns), FakeEmbedder().embed)
