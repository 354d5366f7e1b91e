"""The real models on untidy sites. The floors lie a few turns under what is measured."""

from functools import partial

import pytest

from scripts.training.features import cached_encoder
from scripts.training.questions import ORDINARY_DAY
from tests.evaluation.untidy import SITES
from voicerag.evaluation.cases import CALLS_FILE, read_case_files
from voicerag.evaluation.running import run_cases
from voicerag.evaluation.speaking import said_and_heard
from voicerag.evaluation.summary import summarise
from voicerag.inference.judge import TrainedJudge
from voicerag.settings.load import load_settings
from voicerag.shared_models import Models

TYPED_MIN_RIGHT = 0.77
TYPED_MAX_WRONG = 0.06
MAX_MEDIAN_WORDS = 30
MAX_P95_WORDS = 70

CALLS_MIN_SUCCEED = 0.35
CALLS_MAX_MISLEADING = 0.12

PHONE_MIN_RIGHT = 0.76
PHONE_MAX_WRONG = 0.06
PHONE_MAX_WORD_ERRORS = 0.09

SMALL_JUDGE_MIN_RIGHT = 0.65
SMALL_JUDGE_MAX_WRONG = 0.06

# A test here puts some hundreds of turns.
pytestmark = [pytest.mark.real, pytest.mark.timeout(900)]


def score(paths, hearing=None, **sections):
    """`sections` change each site's own settings. The encoder's states are kept on disk."""
    results = []
    for file in read_case_files(paths):
        own = load_settings(file.kb)
        changes = {name: getattr(own, name).model_copy(update=to) for name, to in sections.items()}
        settings = own.model_copy(update=changes)
        judge = TrainedJudge(cached_encoder(settings.models), settings.models.judge)
        models = Models(settings, judge=judge)
        results += run_cases(file, file.kb, settings, hearing, models, lambda: ORDINARY_DAY)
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
    summary = score(SITES, models={"judge": "flan-t5-base"}, reply={"mode": "read"})
    assert summary["right"] >= SMALL_JUDGE_MIN_RIGHT
    assert summary["wrong"] <= SMALL_JUDGE_MAX_WRONG
