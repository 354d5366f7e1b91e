import sys

import pytest

from tests.dialog.scripted import GARAGE
from voicerag.engine import Engine
from voicerag.settings import Settings
from voicerag.storage.requests import RequestStore, requests_path

pytestmark = pytest.mark.real
SETTINGS = Settings.model_validate(
    {**GARAGE, "requests": {"command": [sys.executable, "-S", "-c", ""]}}
)


@pytest.fixture
def kb(tmp_path):
    (tmp_path / "hours.md").write_text("# Hours\n\nThe garage opens at 9 a.m.\n")
    return tmp_path


@pytest.mark.parametrize(
    ("options", "expected"),
    [({}, ["stored"]), ({"deliver": True}, ["delivered"]), ({"keep_requests": False}, [])],
)
def test_where_a_confirmed_request_goes(kb, options, expected):
    with Engine(kb, SETTINGS, **options) as engine:
        dialog = engine.dialog()
        turns = [dialog.ask(text) for text in ("cancel my service", "ABC123", "yes")]
    records = RequestStore(requests_path(SETTINGS.requests, kb), kb).records()
    assert turns[-1].task.state == "done"
    assert [record["delivery"] for record in records] == expected


def test_the_safety_reply_is_the_first_to_be_made_ready(kb):
    with Engine(kb, SETTINGS) as engine:
        engine.warm_up()
        assert engine.stock_replies()[0] == "Dial 112 now."
