from calendar import Calendar

import pytest

from voicerag.documents.document import Table, text_of
from voicerag.documents.passes.order import interpret
from voicerag.documents.tree import Grid, Line

DAYS = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"]
EVENTS = {1: "4-5 pm Choir", 12: "10 am Pottery", 30: "Plant sale"}
WEEKS = Calendar(6).monthdayscalendar(2031, 10)
SQUARES = [[f"{day}\n{EVENTS.get(day, '')}" if day else "" for day in week] for week in WEEKS]
DATED = [
    "Wednesday, October 1, 2031: 4-5 pm Choir.",
    "Sunday, October 12, 2031: 10 am Pottery.",
    "Thursday, October 30, 2031: Plant sale.",
]


def read(title, rows):
    blocks, omissions = interpret([Line.of(title, bold=True), Grid.of(rows)])
    return [text_of(block) for block in blocks], omissions


def numbers_above_events():
    for week in WEEKS:
        yield [str(day or "") for day in week]
        yield [EVENTS.get(day, "") for day in week]


def two_columns_a_day():
    yield [name for day in DAYS for name in (day, day)]
    for week in WEEKS:
        yield [text for day in week for text in (str(day or ""), EVENTS.get(day, ""))]


@pytest.mark.parametrize(
    ("title", "rows"),
    [
        ("October 2031", [DAYS, *SQUARES]),
        ("« Sep | Oct 2031 | Nov »", [list("SMTWTFS"), *SQUARES]),
        ("Events", [["OCTOBER"] * 5 + ["2031"] * 2, DAYS, *SQUARES]),
        ("October 2031", [[row[at] for at in (0, 1, 3, 4)] for row in (DAYS, *SQUARES)]),
        ("October 2031", list(two_columns_a_day())),
        ("October 2031", [DAYS, *numbers_above_events()]),
        ("October 2031", [DAYS, ["28", "29", "30", *SQUARES[0][3:]], *SQUARES[1:]]),
    ],
)
def test_each_event_gets_its_date(title, rows):
    texts, omissions = read(title, rows)
    assert (texts[-3:], omissions) == (DATED, [])


def test_the_last_square_may_be_in_the_next_month():
    texts, _ = read("October 2031", [DAYS, *SQUARES[:-1], [*SQUARES[-1][:-1], "1 Fair"]])
    assert texts[-1] == "Saturday, November 1, 2031: Fair."


def test_no_year_is_made_up():
    assert read("October", [DAYS, *SQUARES])[0][-1] == "Thursday, October 30: Plant sale."


@pytest.mark.parametrize("title", ["Events", "October 2030", "October and November"])
def test_a_calendar_whose_dates_are_not_sure_is_left_out(title):
    texts, omissions = read(title, [DAYS, *SQUARES])
    assert (texts, "calendar was left out" in omissions[0]) == ([title], True)


@pytest.mark.parametrize("row", [["9 - 5"] * 5, ["8", "12", "6", "10", "4"], ["9 am Yoga"] * 5])
def test_a_weekly_timetable_is_no_calendar(row):
    blocks, omissions = interpret([Line.of("October"), Grid.of([DAYS[1:6], row, row, row])])
    assert (isinstance(blocks[-1], Table), omissions) == (True, [])
