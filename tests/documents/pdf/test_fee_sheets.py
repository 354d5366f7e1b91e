import random
from io import BytesIO

import pytest
from reportlab import platypus

from tests.documents.pdf.drawing import column, drawn, texts_of, write
from voicerag.documents.readers import read_contents

FEES = [
    ["", "Residents", "Guests", "Clubs"],
    ["Tennis court", "$8", "$11", "$15"],
    ["Pavilion", "$30", "", "$45"],
    ["Bowling green", "Free", "$4", "$6"],
]
ALL = ((0, 0), (-1, -1))
SHADED = [("BACKGROUND", (at, 1), (at, -1), "pink") for at in (1, 2, 3)]


def sheet(rows, style=()):
    table = platypus.Table(rows, [120] + [70] * (len(rows[0]) - 1), style=list(style))
    platypus.SimpleDocTemplate(saved := BytesIO()).build([table])
    return read_contents(saved.getvalue(), ".pdf")


def joined(rows):
    return [" | ".join(row).replace("\n", " ") for row in rows]


@pytest.mark.parametrize(
    "style",
    [
        [],
        [("ALIGN", (1, 1), (-1, -1), "RIGHT")],
        SHADED,
        [("BACKGROUND", (at, row), (at, row), "pink") for at in range(4) for row in (1, 3)],
        [("BOX", *ALL, 1, "black"), ("LINEAFTER", *ALL, 1, "black")],
        [("GRID", (1, 1), (-1, -1), 1, "black")],
        [("GRID", (0, 1), (-1, -1), 1, "black")],
    ],
)
def test_shading_and_partial_rules_leave_each_price_its_row_and_column(style):
    contents = sheet(FEES, style)
    assert (texts_of(contents), contents.omissions) == (joined(FEES), ())


@pytest.mark.parametrize("seed", range(25))
def test_no_alignment_or_blank_moves_a_price(seed):
    chance = random.Random(seed)
    form, prices = chance.choice(["${}", "{}.00", "{}"]), iter(chance.sample(range(5, 400), 12))
    rows = [[chance.choice(["", "Place"]), *FEES[0][1:]]]
    for name in ("Court", "Pavilion", "Lawn by the hour", "Pitch"):
        rows.append([name, *(form.format(next(prices)) for _ in range(3))])
    for row in chance.sample(rows[1:], 2):
        row[chance.randint(1, 3)] = ""
    sides = [
        ("ALIGN", (1, top), (-1, -1), chance.choice(["LEFT", "CENTER", "RIGHT"])) for top in (0, 1)
    ]
    assert texts_of(sheet(rows, sides + chance.choice([[], SHADED]))) == joined(rows)


def test_a_currency_sign_at_the_far_side_of_its_cell():
    page = [*column(60, ["Court", "Pitch"]), *column(200, "$$"), *column(250, ["8.00", "9.50"])]
    assert texts_of(drawn(page)) == ["Court | $8.00", "Pitch | $9.50"]


@pytest.mark.parametrize("corner", ["", "Place"])
def test_a_first_row_without_prices_is_no_part_of_the_header(corner):
    rows = [[corner, *FEES[0][1:]], ["Marquee", "Varies", "Ask us", "Varies"], *FEES[1:]]
    assert texts_of(sheet(rows)) == joined(rows)


def test_prices_side_by_side_without_a_header_are_left_out():
    contents = sheet([["Hire", "", "", ""], FEES[1], ["Pitch", "$20", "$25", "$35"]])
    assert (texts_of(contents), len(contents.omissions)) == (["Hire"], 1)


def test_wrapped_names_of_rows_and_columns():
    rows = [["", "Local\nresidents", "Guests", "Sports\nclubs"], *FEES[1:]]
    rows.append(["Pitch with\nFloodlights", "$20", "$25", "$35"])
    assert texts_of(sheet(rows, [*SHADED, ("VALIGN", (0, 1), (-1, -1), "MIDDLE")])) == joined(rows)


@pytest.mark.parametrize("align", ["LEFT", "CENTER"])
def test_a_header_in_two_tiers(align):
    rows = [["", "Peak", "", "Off peak", ""], ["", "Adult", "Child", "Adult", "Child"]]
    rows += [["Swim", "6.00", "4.00", "5.00", "3.00"], ["Gym", "8.00", "5.50", "7.00", "4.50"]]
    style = [("ALIGN", (1, 0), (-1, -1), align), ("SPAN", (1, 0), (2, 0)), ("SPAN", (3, 0), (4, 0))]
    header = " | Peak Adult | Peak Child | Off peak Adult | Off peak Child"
    assert texts_of(sheet(rows, style)) == [header, *joined(rows[2:])]


def test_the_header_holds_past_a_subheading():
    rows = [*FEES[:2], ["Evenings", "", "", ""], ["Pitch", "$20", "$25", "$35"]]
    texts = texts_of(sheet(rows, [("FONT", (0, 2), (0, 2), "Helvetica-Bold")]))
    assert texts[-3:] == ["Evenings", *joined([rows[0], rows[3]])]


def test_prices_that_share_a_cell_are_parted_or_left_out():
    rows = [["Item", "Price"], ["Cap", "$4"], ["Adult\nChild", "$5\n$3"], ["Sauna", "$7\n$9"]]
    contents = sheet([*rows, ["Towel", "$2"], ["Fins", "$1"]], [("GRID", *ALL, 1, "black")])
    assert texts_of(contents)[2:5] == ["Adult | $5", "Child | $3", "Towel | $2"]
    assert contents.omissions[0].startswith('page 1: the text "Sauna $7 $9" was left out')


def test_a_box_with_prices_of_its_own_gives_none_to_the_rows_beside_it():
    def page(canvas):
        for at, cells in enumerate(zip(*FEES, strict=True)):
            write(canvas, column(60 + 90 * at, cells, leading=30))
        canvas.grid([145, 235, 325, 415, 540], [715, 590])
        box = ["Parties", "Up to three hours", "Saturday $70", "with use of", "the kitchen"]
        write(canvas, column(420, box, leading=15))

    contents = drawn(page)
    assert texts_of(contents) == joined(FEES)
    assert "Saturday $70" in contents.omissions[0]


@pytest.mark.parametrize(
    ("whole", "size", "rise", "gap"),
    [("{}.", 7, 4, 0), ("{}.", 7, 4, 3), ("{}", 7, 4, 0), ("{}", 8, 0, 0), ("${}", 8, 0, 0)],
)
def test_small_cents_on_a_menu(whole, size, rise, gap):
    dishes = [("Omelette", 8, "15"), ("Risotto", 14, "60")]

    def page(canvas):
        for at, (dish, units, cents) in enumerate(dishes):
            y = 700 - 44 * at
            write(canvas, [(72, y, dish), (72, y - 14, "With salad")], 12)
            write(canvas, [(300, y, whole.format(units))], 12)
            write(
                canvas,
                [(300 + gap + canvas.stringWidth(whole.format(units)), y + rise, cents)],
                size,
            )

    sign = "$" * whole.startswith("$")
    assert texts_of(drawn(page)) == [f"{d} With salad | {sign}{u}.{c}" for d, u, c in dishes]
