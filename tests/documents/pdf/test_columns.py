import random
import textwrap
from io import BytesIO

import pytest
from reportlab import platypus
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.pdfmetrics import stringWidth

from tests.documents.pdf.drawing import by_rows, column, drawn, texts_of, write
from voicerag.documents.readers import read_contents

TICKETS = ["#Tickets", "An adult ticket costs $12 and", "less when booked online."]
PARKING = ["#Parking", "Parking costs $3 for the day", "in the lower field."]
DOGS = ["#Dogs", "Dogs are welcome if they", "are kept on a lead."]
SENTENCES = [
    "The pool is heated all year to suit the youngest swimmers.",
    "Sessions last fifteen minutes and cost $4 on Mondays.",
    "An induction with Dr. Ames is needed before your first visit.",
    "Bring a towel.",
    "Children under eight must come with an adult, who swims for free.",
    "We close at 9 p.m. on weekdays and at noon on Sundays in August.",
    "Call 555-0142 if you cannot come, so that someone else may have your place.",
]
in_either_order = pytest.mark.parametrize("ordered", [list, by_rows])


def side_by_side(*columns, width=170, top=700):
    return [
        text for at, lines in enumerate(columns) for text in column(60 + width * at, lines, top)
    ]


def sections(*columns):
    return [text for title, *lines in columns for text in (title.lstrip("#"), " ".join(lines))]


@in_either_order
@pytest.mark.parametrize(
    "columns",
    [
        (TICKETS, PARKING),
        (TICKETS, PARKING, DOGS),
        (["#Tickets", "A ticket costs $12."], ["#Parking", "Parking costs $3."]),
        (["Tickets", *TICKETS[1:]], ["Parking", *PARKING[1:]]),
        (TICKETS, ["#Parking", "Parking is free."]),
    ],
)
def test_short_columns(columns, ordered):
    assert texts_of(drawn(ordered(side_by_side(*columns)))) == sections(*columns)


@in_either_order
@pytest.mark.parametrize(
    "columns",
    [
        (["• A towel", "• A padlock", "• Indoor shoes"], ["• A hat", "• Some water"]),
        (["#Hours", "Monday: 9 to 5", "Friday: 9 to 8"], ["#Prices", "Adult: $12", "Child: $6"]),
        (
            ["#Pool", "Caps are needed.", "We lend floats."],
            ["#Gym", "Shoes are needed.", "We lend mats."],
        ),
    ],
)
def test_lists_side_by_side(columns, ordered):
    lines = [line.lstrip("#• ") for lines in columns for line in lines]
    assert " ".join(texts_of(drawn(ordered(side_by_side(*columns))))) == " ".join(lines)


@in_either_order
@pytest.mark.parametrize(
    "rows",
    [
        [("Item", "Price"), ("Swim cap", "$3"), ("Goggles", "$8")],
        [("Monday", "9 a.m. to 5 p.m."), ("Sunday", "Closed")],
        [("#Doctor", "#Field"), ("Ann Ames", "Skin"), ("Bo Birch", "Hearts and lungs")],
        [("#Item", "#Note"), ("Swim cap", "It must be worn."), ("Fins", "They are lent free.")],
        [("9:00", "Yoga for all"), ("10:30", "Spin"), ("11:15", "Tai chi")],
        [
            ("#Class", "#Time", "#Teacher", "#Price"),
            ("Yoga", "9:00", "Ann Ames", "$8"),
            ("Spin", "10:30", "Bo Birch", "$10"),
        ],
        [
            ("#Room", "#Use", "#Access"),
            ("Hall", "It is for dances.", "It has a ramp."),
            ("Loft", "It is for talks.", "It has only stairs."),
        ],
    ],
)
def test_a_table_without_rules(rows, ordered):
    page = ordered(side_by_side(*zip(*rows, strict=True), width=130))
    assert texts_of(drawn(page)) == [" | ".join(row).replace("#", "") for row in rows]


@pytest.mark.parametrize("align", ["TOP", "MIDDLE", "BOTTOM"])
@pytest.mark.parametrize(
    "rows",
    [
        [("Class", "About", "Price"), ("Yoga", SENTENCES[0], "$8"), ("Spin", SENTENCES[6], "$10")],
        [
            ("Class", "About"),
            ("Yoga for the stiff and the sore of any age", SENTENCES[4]),
            ("Spin", SENTENCES[2]),
        ],
    ],
)
def test_a_table_of_wrapped_cells_without_rules(rows, align):
    bold, usual = ParagraphStyle("", fontName="Helvetica-Bold"), ParagraphStyle("")
    cells = [
        [platypus.Paragraph(c, bold if row is rows[0] else usual) for c in row] for row in rows
    ]
    table = platypus.Table(cells, 140, style=[("VALIGN", (0, 0), (-1, -1), align)])
    platypus.SimpleDocTemplate(saved := BytesIO()).build([table])
    assert texts_of(read_contents(saved.getvalue(), ".pdf")) == [" | ".join(row) for row in rows]


@in_either_order
def test_a_table_that_goes_on_beside_itself(ordered):
    days = (
        ["Monday", "Tuesday"],
        ["9am-5pm", "9am-6pm"],
        ["Friday", "Sunday"],
        ["9am-8pm", "Closed"],
    )
    assert texts_of(drawn(ordered(side_by_side(*days, width=110)))) == [
        "Monday | 9am-5pm",
        "Tuesday | 9am-6pm",
        "Friday | 9am-8pm",
        "Sunday | Closed",
    ]


@in_either_order
def test_columns_then_a_table_along_one_gutter(ordered):
    table = side_by_side(["#Item", "Map", "Guide"], ["#Price", "$1", "$4"], top=640)
    page = ordered(side_by_side(TICKETS, PARKING)) + by_rows(table)
    rows = ["Item | Price", "Map | $1", "Guide | $4"]
    assert texts_of(drawn(page)) == [*sections(TICKETS, PARKING), *rows]


@in_either_order
def test_a_table_beside_prose(ordered):
    prose = [
        "#Finding us",
        "We are on the high street,",
        "next to the bank and across",
        "from the inn.",
    ]
    page = side_by_side(
        ["#Day", "Monday", "Friday", "Sunday"], ["#Hours", "9-5", "9-8", "Closed"], prose
    )
    rows = ["Day | Hours", "Monday | 9-5", "Friday | 9-8", "Sunday | Closed"]
    assert texts_of(drawn(ordered(page))) == [*rows, *sections(prose)]


def test_columns_in_a_frame():
    def page(canvas):
        canvas.grid([50, 220, 400], [715, 650])
        write(canvas, side_by_side(TICKETS, PARKING))

    assert texts_of(drawn(page)) == sections(TICKETS, PARKING)


@in_either_order
@pytest.mark.parametrize("seed", [*range(20), 84, 89])
def test_text_poured_into_columns_reads_back_in_order(seed, ordered):
    chance = random.Random(seed)
    count = chance.choice([2, 3])
    lines = []
    for title in chance.sample(["Pool", "Sauna", "Gym", "Cafe", "Courts"], chance.randint(3, 5)):
        paragraph = " ".join(chance.sample(SENTENCES, chance.randint(2, 5)))
        lines += [f"#{title}", *textwrap.wrap(paragraph, 90 // count, break_on_hyphens=False), ""]
    depth = -(-len(lines) // count)
    columns = [lines[at : at + depth] for at in range(0, len(lines), depth)]
    across = "Everything in this leaflet holds from the first of May until the end of the season."
    page = [
        (60, 730, across),
        *ordered(side_by_side(*columns, width=510 // count)),
        (60, 680 - 14 * depth, across),
    ]
    expected = " ".join([across, *lines, across]).replace("#", "").split()
    assert " ".join(texts_of(drawn(page))).split() == expected


@pytest.mark.parametrize("count", [2, 3])
def test_justified_columns(count):
    paragraphs = [" ".join(SENTENCES[at:] + SENTENCES[:at]) for at in range(count)]
    style = ParagraphStyle("", alignment=4, spaceAfter=8, fontSize=11, leading=13)
    frames = [platypus.Frame(60 + 500 / count * at, 500, 500 / count, 240) for at in range(count)]
    document = platypus.BaseDocTemplate(saved := BytesIO())
    document.addPageTemplates([platypus.PageTemplate(frames=frames)])
    document.build([platypus.Paragraph(text, style) for text in paragraphs])
    assert texts_of(read_contents(saved.getvalue(), ".pdf")) == paragraphs


def test_a_paragraph_that_flows_around_a_box():
    beside = [
        "Results are given after noon",
        "and only to the patient or to",
        "a parent who is named on the",
    ]
    under = "form, and we never leave them on an answering machine at home."
    page = [*column(60, [*beside, under]), *column(230, PARKING)]
    assert texts_of(drawn(page)) == [" ".join([*beside, under]), *sections(PARKING)]


def test_headings_beside_their_paragraphs():
    page = by_rows(side_by_side(["#Parking", "", "#Dogs"], [*PARKING[1:], "They stay outside."]))
    assert texts_of(drawn(page)) == [*sections(PARKING), "Dogs", "They stay outside."]


def test_a_gutter_as_narrow_as_a_wide_space():
    left = ["The pool opens at nine on", "weekdays and at ten on the", "first Sunday of the month."]
    right = ["Parking costs $3 for a day", "in the field behind the gym", "and is free after six."]
    edge = 72 + max(stringWidth(line, "Helvetica", 11) for line in left)
    contents = drawn(column(72, left) + column(edge + 6, right))
    assert texts_of(contents) == [" ".join(left), " ".join(right)]


@pytest.mark.parametrize("right", [["September to March, with no", "need to book."], ["noon."]])
def test_a_sentence_goes_on_in_the_next_column(right):
    left = ["Flu shots are given in the main", "hall to all who ask for one from"]
    assert texts_of(drawn(column(72, left) + column(320, right))) == [" ".join(left + right)]
