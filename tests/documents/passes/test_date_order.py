from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicerag.documents.document import Heading, ItemList, Paragraph, Table
from voicerag.documents.passes.date_order import settle_dates
from voicerag.text.dates import find_dates


def settled(text, country):
    return settle_dates([Paragraph(text)], country).blocks[0].text


def test_one_row_shows_the_order_of_the_whole_document():
    blocks = (
        Heading(1, "From 01/02/2027"),
        ItemList(("Closed 5/4/27",)),
        Table(("Class", "Start date"), (("Yoga", "04/03"), ("Boxing", "15/04/2027"))),
    )
    assert settle_dates(blocks, "US").blocks == (
        Heading(1, "From February 1, 2027"),
        ItemList(("Closed April 5, 2027",)),
        Table(("Class", "Start date"), (("Yoga", "March 4"), ("Boxing", "April 15, 2027"))),
    )


@pytest.mark.parametrize(
    ("country", "text", "result"),
    [
        ("US", "On 04/03/2027.", "On 04/03/2027."),
        ("GB", "On 04/03/2027.", "On 4 March 2027."),
        ("GB", "On 04/03/2027 and 04/15/2027.", "On 3 April 2027 and 15 April 2027."),
        ("AU", "Closed 24/12 to 2/1.", "Closed 24 December to 2 January."),
    ],
)
def test_the_document_decides_before_the_country(country, text, result):
    assert settled(text, country) == result


def test_other_figures_are_left_alone():
    text = "Open 24/7, from 1/2 price, by 3/4 inch, 120/80, version 1.2.10, 2027-03-04, 20-01-15."
    assert settled(text, "GB") == text


def test_both_orders_are_warned_of_only_if_a_date_is_in_doubt():
    both = Paragraph("15/04/2027 and 04/16/2027")
    assert settle_dates([both], "US").warning is None
    result = settle_dates([both, Paragraph("01/02/2027")], "GB")
    assert all(part in result.warning for part in ("15/04/2027", "04/16/2027", "01/02/2027"))
    assert result.blocks[1].text == "1 February 2027"


@given(
    st.dates(date(2000, 1, 1), date(2060, 1, 1)),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%y", "%m/%d/%y"]),
    st.sampled_from(["US", "GB"]),
)
def test_a_date_means_its_day_in_any_order_and_country(day, form, country):
    text = settled(f"On {day:{form}}, and on {date(2027, 4, 15):{form}}.", country)
    assert find_dates(text, day, country)[0].days[0] == day


@pytest.mark.parametrize(
    ("order", "country", "date"),
    [("DD/MM/YYYY", "US", "April 3, 2030"), ("m/d/yy", "GB", "4 March 2030")],
)
def test_a_stated_order_comes_before_the_countrys(order, country, date):
    assert settled(f"Date ({order}): 03/04/2030", country) == f"Date ({order}): {date}"
