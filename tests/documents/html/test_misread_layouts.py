"""Layouts that real sites use, and that look like something else."""

import pytest

from voicerag.documents.document import Heading, Table, text_of
from voicerag.documents.readers import read_contents

RULES = "<p>Boats are back by dusk.<p>Oars hang in the shed.<p>Children wear a life jacket."


def read(page):
    return read_contents(page.encode(), ".html")


def table(first, second):
    head, row = (f"<tr><{t}>" + f"<{t}>".join(r) for t, r in (("th", first), ("td", second)))
    (block,) = read(f"<table>{head}{row}</table>").blocks
    return block


@pytest.mark.parametrize(
    "rows",
    [
        (("Rowing boat", "$14"), ("Members", "Included")),
        (("Longest boat", "22 ft"), ("Berths", "40")),
        (("Deposit", "20%"), ("Balance", "80%")),
        (("Harbour office", "555-010-2233"), ("Email", "desk@example.org")),
    ],
)
def test_a_first_row_that_holds_a_value_is_data(rows):
    assert table(*rows) == Table(("", ""), rows)


@pytest.mark.parametrize(
    "rows",
    [
        (("Hire", "2 hours"), ("Canoe", "$18")),
        (("Spend", "Under $40", "Over $40"), ("Postage", "$4", "Free")),
        (("Ages", "5-7", "8-10"), ("Places", "8", "12")),
    ],
)
def test_a_first_row_of_bands_or_periods_names_the_columns(rows):
    assert table(*rows) == Table(rows[0], rows[1:])


@pytest.mark.parametrize(
    ("line", "below", "is_heading"),
    [
        ("NO DIVING", RULES, False),
        ("The slipway is closed on Mondays", RULES, False),
        ("Emergency: 112", RULES, False),
        ("Members only", RULES, True),
        ("What you must bring", RULES, True),
        ("No booking needed", "<ul><li>Canoes<li>Kayaks<li>Pedalos</ul>", True),
    ],
)
def test_a_bold_notice_is_not_the_heading_of_what_follows(line, below, is_heading):
    blocks = read(f"<h1>Boats</h1><p><b>{line}</b></p>{below}").blocks
    assert text_of(blocks[1]) == line
    assert isinstance(blocks[1], Heading) == is_heading


@pytest.mark.parametrize(
    "label",
    ["<span>Learn more</span>", "<div>Read more »</div>", '<p><a href="fleet">Our fleet →</a>'],
)
def test_a_label_that_is_only_there_to_be_clicked_is_not_read(label):
    assert list(map(text_of, read(f"<p>We hire boats.</p>{label}").blocks)) == ["We hire boats."]


@pytest.mark.parametrize("holder", ["footer", "div"])
@pytest.mark.parametrize(
    "line",
    [
        "© 2026 Boat Club | 555-010-2233 | Website by Pixel Works 555-010-9999",
        "© Boat Club | 555-010-2233 | Designed and built by Pixel Works | 555-010-9999",
        "Copyright 2026. Call 555-010-2233. Web design by Pixel Works. Call 555-010-9999.",
    ],
)
def test_the_makers_credit_and_number_are_not_the_sites(holder, line):
    contents = read(f"<p>We hire boats.</p><{holder}><p>{line}</p></{holder}>")
    said = " ".join(map(text_of, (*contents.blocks, *contents.site)))
    assert "555-010-2233" in said
    assert "Pixel" not in said and "9999" not in said
