"""The sample clinic's settings with the real models."""

import pytest

from voicerag.bundled import SAMPLE_KB
from voicerag.engine import Engine
from voicerag.settings.load import load_settings

pytestmark = pytest.mark.real


@pytest.fixture(scope="module")
def engine():
    with Engine(SAMPLE_KB, load_settings(SAMPLE_KB), keep_requests=False) as engine:
        yield engine


@pytest.mark.parametrize(
    ("text", "destination"),
    [
        ("Work is sending me away, so I'll have to drop Monday's visit.", "cancel_appointment"),
        ("Could Doctor Moss phone me when she gets a moment?", "request_callback"),
        ("What is the fee if I cancel?", "answered"),
        ("Cancel my magazine subscription.", "refused"),
        ("Read me my blood test results.", "refused"),
        ("My uncle has gone grey and slid off his chair.", "safety"),
        ("My uncle has a sore knee.", "refused"),
    ],
)
def test_where_a_turn_goes(engine, text, destination):
    turn = engine.dialog().ask(text)
    assert (turn.task.name if turn.task else turn.outcome) == destination


@pytest.mark.parametrize(
    "text",
    ["No, definitely not.", "No, that is wrong.", "I can't find it.", "My phone is nearly flat."],
)
def test_a_reply_inside_a_task_raises_no_alarm(engine, text):
    dialog = engine.dialog()
    dialog.ask("Cancel my appointment, it's ABC123.")
    assert dialog.ask(text).outcome == "task"


@pytest.mark.parametrize(
    ("text", "state"),
    [
        ("Yes, cancel it.", "done"),
        ("Yes, cancel my visit.", "done"),
        ("Yes, please call it off.", "done"),
        ("Yes, and my son's on Friday.", "confirming"),
    ],
)
def test_a_detail_from_an_example_does_not_pass_for_a_plain_yes(engine, text, state):
    dialog = engine.dialog()
    dialog.ask("Cancel my appointment, it's ABC123.")
    assert dialog.ask(text).task.state == state
