import pytest

from tests.indexes import index_of, question_of
from voicerag.answer.select.rows import narrowed

FEES = "|Class|Room|Child price|Adult price|\n|-|-|-|-|\n|Judo|Hall|$4|$9|"
WEEK = "|Site|Weekdays|Sunday|\n|-|-|-|\n|Pool|8 a.m. to 8 p.m.|closed|"
DAY = "|Day|Opens|Closes|\n|-|-|-|\n|Monday|8 a.m.|5 p.m.|"


def row_for(query, text):
    index = index_of(a=text)
    return narrowed(index.facts[0], question_of(query, index)).text


@pytest.mark.parametrize(
    ("query", "table", "row"),
    [
        ("How much is judo for a child?", FEES, "Judo: child price $4."),
        ("Is the pool open on Tuesday?", WEEK, "Pool: weekdays 8 a.m. to 8 p.m."),
    ],
)
def test_a_row_is_cut_down_to_the_column_asked_about(query, table, row):
    assert row_for(query, table) == row


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("Tell me about judo", FEES),
        ("How much is the judo room?", FEES),
        ("How late are you open on Monday?", DAY),
        ("Which room is judo in?", "Judo is in the hall."),
    ],
)
def test_nothing_is_cut_that_might_be_the_answer(query, text):
    assert row_for(query, text) == index_of(a=text).facts[0].text
