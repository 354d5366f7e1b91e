import pytest

from voicerag.documents.document import Heading, Paragraph, Table
from voicerag.documents.readers import read_contents


def blocks(body):
    return read_contents(f"<html><body>{body}</body></html>".encode(), ".html").blocks


@pytest.mark.parametrize("part", ["nav", "header", "aside"])
def test_a_div_left_open_ends_with_the_part_that_holds_it(part):
    menu = f'<{part}><div role="menu"><div><a href="/a">Home</a></div></{part}>'
    assert Paragraph("We mend kites.") in blocks(f"{menu}<main><p>We mend kites.</p></main>")


@pytest.mark.parametrize(
    "first",
    [
        "<thead><th>Hourly</th><th>$7</th></thead>",
        '<tr><th>Hourly</th><th>$7</th><th rowspan="2">Cash only</th></tr>',
    ],
)
def test_a_first_row_that_holds_a_price_is_a_row(first):
    found = blocks(f"<table>{first}<tr><td>Daily</td><td>$30</td></tr></table>")
    (table,) = (block for block in found if isinstance(block, Table))
    assert [row[:2] for row in table.rows] == [("Hourly", "$7"), ("Daily", "$30")]
    assert not any(table.header)


@pytest.mark.parametrize(
    ("line", "is_heading"),
    [
        ("In an emergency call 999", False),
        ("WARDEN: HUT 4", False),
        ("Please keep the gate shut", False),
        ("Warning: the path is steep", False),
        ("On the site", True),
        ("Part 2: On the site", True),
    ],
)
def test_a_bold_notice_is_no_heading_over_what_follows(line, is_heading):
    rules = "<p><b>DOGS:</b> Keep them on a lead.</p><p><b>BINS:</b> They are by the gate.</p>"
    found = blocks(f"<h1>Rules</h1><p><b>{line}</b></p>{rules}")
    assert found[1] == (Heading(2, line) if is_heading else Paragraph(line))
