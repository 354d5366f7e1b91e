from dataclasses import replace

import pytest

from tests.fakes import PLAIN_HEADS, FakeEmbedder, FakeJudge
from tests.indexes import index_of, question_of
from voicerag.answer.select.alternatives import out_of_band
from voicerag.answer.select.question import Question
from voicerag.answer.select.rows import narrowed
from voicerag.answer.select.selection import Selector
from voicerag.budget import Budget
from voicerag.index.places import Places
from voicerag.settings import Settings

FARES = """# Ferry

| Age | Fare |
| --- | --- |
| Under 5 | $1 |
| 5 to 15 | $4 |
| 16 and over | $9 |
"""
BRANCHES = """The Northgate branch is open on Sunday from 9 a.m.

The Mill Road branch is open on Sunday from 10 a.m."""


def asking(index, turns):
    return replace(question_of(turns[-1], index), earlier=turns[:-1])


def left(page, *turns):
    index = index_of(a=page)
    question = asking(index, turns)
    return " ".join(fact.sentence for fact in index.facts if not out_of_band(question, fact))


def select(page, *turns):
    index = index_of(a=page)
    settings = Settings(retrieval={"min_confidence": 0, "min_similarity": 0.05})
    selector = Selector(index, settings, FakeEmbedder(), FakeJudge(), PLAIN_HEADS)
    return selector.select(asking(index, turns), Budget())


@pytest.mark.parametrize(
    ("turns", "fares"),
    [
        (("What is the fare for a 9-year-old?",), "4"),
        (("My daughter is 9.", "What is the fare?"), "4"),
        (("She's 9.", "Sorry, she's 4.", "What is the fare?"), "1"),
        (("My kids are 3 and 9.",), "14"),
        (("She's 9.", "And for adults?"), "149"),
        (("She's 9.", "And for adults?", "Is that each way?"), "149"),
        (("What is it for 2 adults and a 9-year-old?",), "49"),
        (("I'm 70 and I'm bringing my grandson.",), "149"),
        (("What is the fare with a 9-pound bag?",), "149"),
    ],
)
def test_the_latest_age_chooses_the_row_until_somebody_else_is_meant(turns, fares):
    said = left(FARES, *turns)
    assert "".join(fare for fare in "149" if f"${fare}" in said) == fares


def test_the_reply_has_only_the_callers_row():
    said = select(FARES, "My son is 16.", "What is the ferry fare?").evidence.text
    assert "$9" in said and "$4" not in said and "$1" not in said


@pytest.mark.parametrize(
    "page",
    [
        "A pitch is $30 from April to September. A pitch is $18 from October to March.",
        "# Pitches\n\n## April to September\n\nIt is $30.\n\n## October to March\n\nIt is $18.",
        "April to September:\n\n- Pitch: $30\n\nOctober to March:\n\n- Pitch: $18",
    ],
)
def test_a_month_chooses_the_season(page):
    said = left(page, "We'd come in February.", "How much is a pitch?")
    assert "$18" in said and "$30" not in said
    assert "$30" in left(page, "We'd come in February.", "And in the summer?")


@pytest.mark.parametrize(
    ("page", "turn"),
    [
        ("The hall holds up to 40 guests.", "There'd be 45 of us."),
        ("Hirers must be aged over 18. Hirers aged under 18 get no alcohol.", "I'm 17."),
        (
            "The pool is open May to August. The rink is open November to March.",
            "Is the pool open in January?",
        ),
        ("- Gym: ages 16 and over\n- Soft play: ages 2 to 10", "Can my 9-year-old use the gym?"),
    ],
)
def test_a_limit_is_still_said(page, turn):
    assert left(page, turn) == left(page, "Hello")


def test_a_value_chooses_the_column():
    index = index_of(a="| Care | Up to 25 lb | Over 25 lb |\n|-|-|-|\n| Bath | $20 | $35 |")
    row = narrowed(index.facts[0], asking(index, ("He's 40 pounds.", "A bath?")))
    assert row.text == "Bath: over 25 lb $35."


def test_a_site_named_earlier_is_not_asked_about():
    found = select(BRANCHES, "Can I park at Mill Road?", "Are you open on Sunday?")
    assert not found.options and "10 a.m." in found.evidence.text


def test_two_sites_named_earlier_are_asked_about():
    assert select(BRANCHES, "Is Mill Road near Northgate?", "Are you open on Sunday?").options


SEASONS = "In winter a pitch is $18. In summer a pitch is $30."
HALL = "| Guests | Price |\n|-|-|\n| 1-30 | $18 |\n| 31-80 | $30 |"
NOTICE = "With over a month's notice we keep $30. With under a week's notice we keep $18."


@pytest.mark.parametrize(
    ("page", "turn", "prices"),
    [
        (SEASONS, "We'd come in February.", "18"),
        (SEASONS, "We'd come in April.", "18 30"),
        ("May to October: $30.\n\nNovember to April: $18.", "We'd come this winter.", "18"),
        (
            "It is $30 from Easter to mid-September. It is $18 from October to February.",
            "In June?",
            "30",
        ),
        ("It is $30 from May to August. The rest of the year it is $18.", "In March?", "18 30"),
        (HALL, "There'd be 12 of us.", "18"),
        (NOTICE, "What if I cancel the day before?", "18"),
        (NOTICE, "What if I cancel 3 months ahead?", "30"),
        ("- Adults: $30\n- Children (5-15): $18", "She's 7.", "18"),
        ("- Adults: $30\n- Children (5-15): $18", "She's 3.", "18 30"),
    ],
)
def test_the_callers_value_chooses_the_price(page, turn, prices):
    assert [each for each in ("18", "30") if f"${each}" in left(page, turn)] == prices.split()


def test_january_is_summer_in_australia():
    question = Question.of("Is there a pitch in January?", Places((), "AU"))
    kept = [fact for fact in index_of(a=SEASONS).facts if not out_of_band(question, fact)]
    assert [fact.sentence for fact in kept] == ["In summer a pitch is $30."]


def test_a_party_hears_the_price_for_each_of_them():
    said = select(FARES, "What is the ferry fare for 2 adults and a 9-year-old?").evidence.text
    assert "$9" in said and "$4" in said and "$1" not in said
