"""The real models on untidy sites. The floors lie a few turns under what is measured."""

from datetime import date
from functools import partial

import pytest

from tests.evaluation.untidy import SITES
from voicerag.evaluation.cases import CALLS_FILE, read_case_files
from voicerag.evaluation.running import run_cases
from voicerag.evaluation.speaking import said_and_heard
from voicerag.evaluation.summary import summarise
from voicerag.inference.encoders import T5Encoder
from voicerag.settings.load import load_settings

TYPED_MIN_RIGHT = 0.72
TYPED_MAX_WRONG = 0.16
MAX_MEDIAN_WORDS = 30
MAX_P95_WORDS = 70

CALLS_MIN_SUCCEED = 0.2
CALLS_MAX_MISLEADING = 0.16

PHONE_MIN_RIGHT = 0.33
PHONE_MAX_WRONG = 0.16
PHONE_MAX_WORD_ERRORS = 0.5

SMALL_JUDGE_MIN_RIGHT = 0.6
SMALL_JUDGE_MAX_WRONG = 0.24

ORDINARY_DAY = date(2026, 3, 4)
MOST_REMEMBERED_PROMPTS = 1000  # A prompt's states take up to 2 MB.

# A test here puts some hundreds of turns.
pytestmark = [pytest.mark.real, pytest.mark.timeout(900)]


@pytest.fixture(scope="module", autouse=True)
def remembered_states():
    """A question that is heard rightly gives the judge the prompts that it had when typed."""
    known, encode = {}, T5Encoder.states

    def states(encoder, parts):
        key = (encoder, *parts)
        found = known.get(key) or encode(encoder, parts)
        if len(known) < MOST_REMEMBERED_PROMPTS:
            known[key] = found
        return found

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(T5Encoder, "states", states)
        yield
    known.clear()


def score(paths, hearing=None, **sections):
    """`sections` change each site's own settings. A process loads each model only once."""
    results = []
    for file in read_case_files(paths):
        own = load_settings(file.kb)
        changes = {name: getattr(own, name).model_copy(update=to) for name, to in sections.items()}
        settings = own.model_copy(update=changes)
        results += run_cases(file, file.kb, settings, hearing, today=lambda: ORDINARY_DAY)
    summary = summarise(results, spoken=hearing is not None)
    print(summary)
    return summary


def test_typed_questions_are_answered_rightly_and_briefly():
    summary = score(SITES)
    assert summary["right"] >= TYPED_MIN_RIGHT
    assert summary["wrong"] <= TYPED_MAX_WRONG
    assert summary["answer_words"]["p50"] <= MAX_MEDIAN_WORDS
    assert summary["answer_words"]["p95"] <= MAX_P95_WORDS


def test_the_same_questions_are_answered_over_a_phone_line():
    summary = score(SITES, partial(said_and_heard, phone=True), reply={"mode": "read"})
    assert summary["right"] >= PHONE_MIN_RIGHT
    assert summary["wrong"] <= PHONE_MAX_WRONG
    assert summary["word_errors"] < PHONE_MAX_WORD_ERRORS


def test_whole_calls_succeed():
    calls = score(path for site in SITES for path in site.glob(CALLS_FILE))["calls"]
    assert calls["succeed"] >= CALLS_MIN_SUCCEED
    assert calls["misleading"] <= CALLS_MAX_MISLEADING


def test_the_small_judge_answers_too():
    summary = score(SITES[:1], models={"judge": "flan-t5-base"}, reply={"mode": "read"})
    assert summary["right"] >= SMALL_JUDGE_MIN_RIGHT
    assert summary["wrong"] <= SMALL_JUDGE_MAX_WRONG
