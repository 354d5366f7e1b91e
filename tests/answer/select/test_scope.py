from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.fakes import PLAIN_HEADS, FakeEmbedder, FakeJudge
from tests.indexes import fact_with, index_of
from voicerag.answer.select.question import Question
from voicerag.answer.select.scope import disagreement, with_day_named
from voicerag.answer.select.selection import Selector
from voicerag.budget import Budget
from voicerag.dialog.rewriter import Rewriter
from voicerag.index.facts import Scope, facts_of
from voicerag.index.places import Places
from voicerag.query.followups import Context
from voicerag.settings import Settings
from voicerag.text.days import DAY_NAMES

PLACES = Places(("Northgate", "Mill Road"))
WEEKDAYS = "We open Monday through Friday at 9 a.m."


def scope(text):
    return Scope.of_text(text, PLACES)


def fault(query, text):
    fact = facts_of(index_of(a=text).passages, PLACES)[-1]
    return disagreement(Question.of(query, PLACES), fact)


@pytest.mark.parametrize(
    ("query", "text", "reason"),
    [
        ("Are you open on Sunday?", WEEKDAYS, "another day"),
        ("Are you open on Sunday?", "# Hours\n## Saturday\nWe open at 9 a.m.", "another day"),
        ("Are you open on Monday?", "We are closed on Christmas Day.", "a holiday"),
        ("Are you open on Thanksgiving?", WEEKDAYS, "not that holiday"),
        ("Are you open on Christmas Eve?", "We are closed on Christmas Day.", "not that holiday"),
        ("Can I park at Northgate?", "Parking at Mill Road is free.", "another place"),
        ("Can I park at Northgate?", "# Sites\n## Mill Road\nParking is free.", "another place"),
    ],
)
def test_a_fact_about_another_case_is_ruled_out(query, text, reason):
    assert fault(query, text) == reason


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("When do you open?", WEEKDAYS),
        ("Is parking free on Sunday?", "Parking is free."),
        ("Are you open on Sunday?", "We open daily except Sunday."),
        ("Is there yoga on Sunday?", "Yoga is on Mondays only."),
        ("Are you open on Xmas?", "We are closed on Christmas Day."),
        ("Are you open on Labor Day?", "We are closed on public holidays."),
        ("Can I print at Northgate?", "You can print only at Mill Road."),
    ],
)
def test_a_fact_that_covers_the_case_is_admitted(query, text):
    assert fault(query, text) is None


def test_a_sentence_takes_the_day_of_the_one_it_leans_on():
    fact = fact_with("$5", index_of(a="Yoga is on Monday. It costs $5."))
    assert fact.scope.days == {0}


@given(st.integers(0, 6))
def test_a_range_holds_exactly_its_days(day):
    query, within = f"Are you open on {DAY_NAMES[day]}?", day < 5
    assert (fault(query, WEEKDAYS) is None) == within
    named = f"We open {DAY_NAMES[day]} at 9 a.m." if within else WEEKDAYS
    assert with_day_named(WEEKDAYS, scope(query)) == named


@pytest.mark.parametrize(("year", "is_answered"), [(2021, True), (2023, False)])
def test_a_month_is_one_of_the_year_of_the_call(year, is_answered):
    index = index_of(a="We open at 7 a.m. from June 1, 2021 to August 31, 2021.")
    settings = Settings(retrieval={"min_confidence": 0, "min_similarity": 0.05})
    rewriter = Rewriter(settings, index, FakeEmbedder())
    (question,) = rewriter.rewrite(
        "When do you open in July?", Context(), date(year, 3, 1)
    ).questions
    selector = Selector(index, settings, FakeEmbedder(), FakeJudge(), PLAIN_HEADS)
    assert bool(selector.select(question, Budget()).evidence) == is_answered
