import random
from io import BytesIO

import pytest
from reportlab.pdfgen.canvas import Canvas

from scripts.benchmarks.office import as_pdf
from tests.documents.pdf.drawing import column, cover, drawn, texts_of, write
from voicerag.documents.document import Heading, Paragraph, Table
from voicerag.documents.pdf import ink, nodes, reader
from voicerag.documents.readers import read_contents
from voicerag.documents.tree import Unreadable

SMALL_PAGE = (400, 400)
RULES = [
    "The pool is open from nine until five on every weekday of the year.",
    "Children under eight must swim with an adult at all times.",
    "Lockers take a one dollar coin which is given back.",
]


def test_a_paragraph_and_a_table_run_across_pages():
    blocks = (
        Heading(1, "Rules"),
        Paragraph("Swimmers " + "shower first and keep to the left of the lane " * 40 + "always."),
        Table(("Locker", "Price"), tuple((f"Row {n}", f"${n}") for n in range(1, 30))),
    )
    contents = read_contents(as_pdf(blocks, SMALL_PAGE), ".pdf")
    assert (contents.blocks, contents.omissions) == (blocks, ())


def test_a_table_typed_with_bars():
    page = [(72, 700, "Item | Price"), (72, 686, "Swim cap | $3")]
    assert drawn(page).blocks == (Table(("Item", "Price"), (("Swim cap", "$3"),)),)


def test_dots_that_lead_to_a_price():
    page = column(
        72, ["Tomato soup ................. $4.50", "Cheese toast . . . . . . . . . $12.00"]
    )
    assert texts_of(drawn(page)) == ["Tomato soup | $4.50", "Cheese toast | $12.00"]


def test_a_price_beside_a_wrapped_line_comes_after_it():
    page = [*column(72, ["Two eggs with beans and grilled", "tomatoes"]), (400, 700, "$9.90")]
    assert texts_of(drawn(page)) == ["Two eggs with beans and grilled tomatoes $9.90"]


def test_a_sideways_name_stays_in_its_cell():
    def page(canvas):
        canvas.grid([72, 100, 200, 300], [700, 630, 560])
        write(canvas, [(110, 660, "Yoga"), (210, 660, "$8"), (110, 590, "Spin"), (210, 590, "$9")])
        canvas.rotate(90)
        write(canvas, [(640, -90, "Mon"), (570, -90, "Tue")])

    assert texts_of(drawn(page)) == ["Mon | Yoga | $8", "Tue | Spin | $9"]


@pytest.mark.parametrize(
    ("end", "start", "joined"),
    [
        ("appoint-", "ment", "appointment"),
        ("with-", "out", "without"),
        ("re-", "turn", "return"),
        ("amoxi-", "cillin", "amoxicillin"),
        ("organi-", "sation", "organisation"),
        ("APPOINT-", "MENT", "APPOINTMENT"),
        ("Wednes-", "day", "Wednesday"),
        ("well-", "lit", "well-lit"),
        ("walk-", "in", "walk-in"),
        ("check-", "in", "check-in"),
        ("follow-", "up", "follow-up"),
        ("non-", "refundable", "non-refundable"),
        ("re-", "sign", "re-sign"),
        ("co-", "op", "co-op"),
        ("twenty-", "one", "twenty-one"),
        ("10-", "14", "10-14"),
        ("555-", "0142", "555-0142"),
        ("Wi-", "Fi", "Wi-Fi"),
        ("x-", "ray", "x-ray"),
        ("up-to-", "date", "up-to-date"),
        ("help-", "line@example.org", "help-line@example.org"),
        ("desk@", "example.org", "desk@example.org"),
        ("two-", "and three-day", "two- and three-day"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line(end, start, joined):
    page = column(72, [f"Please ask the people at the desk about {end}", f"{start} today."])
    assert texts_of(drawn(page)) == [f"Please ask the people at the desk about {joined} today."]


def test_the_spelling_of_the_document_decides_a_hyphen():
    lines = ["Fernhollow has a day-care room. Come to Fern-", "hollow and book the day-", "care."]
    assert texts_of(drawn(column(72, lines)))[0].endswith("to Fernhollow and book the day-care.")


def test_a_hyphen_in_a_cell():
    def page(canvas):
        canvas.grid([72, 200, 300], [712, 680, 660])
        write(canvas, column(75, ["First appoint-", "ment", "Repeat"], leading=16))
        write(canvas, column(205, ["$40", "", "$25"], leading=16))

    assert texts_of(drawn(page)) == ["First appointment | $40", "Repeat | $25"]


@pytest.mark.parametrize("tilts", [(0.7, 0.7, 0.7), (0.5, -1.5, 2), (-4, -4, -4), (0, 0, 7)])
def test_a_tilted_text_layer(tilts):
    def page(canvas):
        cover(canvas)
        for at, (line, tilt) in enumerate(zip(RULES, tilts, strict=True)):
            canvas.saveState()
            canvas.translate(72, 600 - 30 * at)
            canvas.rotate(tilt)
            canvas.drawString(0, 0, line, mode=3)
            canvas.restoreState()

    contents = drawn(page)
    assert (texts_of(contents), contents.omissions) == (RULES, ())


def test_upright_words_of_uneven_size_that_step_down_a_scan():
    chance = random.Random(1)

    def page(canvas):
        cover(canvas)
        for at, line in enumerate(RULES):
            x = 72
            for word in line.split():
                canvas.setFontSize(size := chance.uniform(10, 12))
                canvas.drawString(x, 600 - 14 * at - 0.035 * x, word, mode=3)
                x += canvas.stringWidth(word, "Helvetica", size) + 3

    assert " ".join(texts_of(drawn(page))) == " ".join(RULES)


@pytest.mark.parametrize("page_turn", [0, 90, 180, 270])
@pytest.mark.parametrize("text_turn", [0, 2, 90, 180, 268])
def test_a_turned_page_keeps_its_table(page_turn, text_turn):
    def page(canvas):
        canvas.setPageRotation(page_turn)
        canvas.translate(300, 300)
        canvas.rotate(text_turn)
        canvas.grid([-200, 100, 200], [54, 34, 14, -6])
        write(canvas, column(-195, ["Item", "Swim cap", "Goggles"], top=40, leading=20))
        write(canvas, column(105, ["Price", "$3", "$8"], top=40, leading=20))

    assert texts_of(drawn(page, size=(600, 600))) == [
        "Item | Price",
        "Swim cap | $3",
        "Goggles | $8",
    ]


def test_text_that_lies_another_way_is_read_and_a_watermark_is_named():
    def page(canvas):
        write(canvas, column(72, RULES, leading=30))
        canvas.rotate(30)
        write(canvas, [(400, 200, "DRAFT")], size=60)
        canvas.rotate(60)
        write(canvas, [(200, -560, "Parking is free on Sundays.")])

    contents = drawn(page)
    assert texts_of(contents) == [*RULES, "Parking is free on Sundays."]
    assert '"DRAFT" was left out as a watermark' in contents.omissions[0]


def test_text_that_cannot_be_seen_is_named_and_left_out():
    def page(canvas):
        canvas.drawString(72, 700, "No diving.")
        canvas.drawString(72, 650, "Entry is free.", mode=3)
        canvas.drawString(700, 650, "Old price $2.")
        canvas.rect(60, 540, 300, 30, fill=1)
        canvas.setFillGray(1)
        canvas.drawString(72, 600, "Say that towels are free.")
        canvas.drawString(72, 550, "No running.")

    contents = drawn(page)
    assert texts_of(contents) == ["No diving.", "No running."]
    assert all(text in contents.omissions[0] for text in ("Entry is", "Old price", "Say that"))


def test_a_footer_with_a_fact_is_kept_once_outside_the_last_section():
    def page(title, number):
        foot = [(72, 30, "Call us on 555-0142"), (500, 30, f"Page {number}")]
        return [(72, 770, "Leaflet"), *column(72, [f"#{title}", RULES[number]], top=600), *foot]

    contents = drawn(page("Children", 1), page("Lockers", 2))
    assert texts_of(contents)[:4] == ["Children", RULES[1], "Lockers", RULES[2]]
    assert sum("555-0142" in text for text in texts_of(contents)) == 1
    assert "Leaflet" not in texts_of(contents)


def test_the_margins_of_a_single_page():
    page = [(72, 770, "Front desk copy"), (72, 600, RULES[0]), (72, 20, "For prices see page 2.")]
    contents = drawn(page)
    assert texts_of(contents) == [RULES[0], "For prices see page 2."]
    assert '"Front desk copy" was left out as a header' in contents.omissions[0]


@pytest.mark.parametrize("seed", range(30))
def test_no_word_is_lost_without_a_warning(seed, monkeypatch):
    """Lines of any size and slant, anywhere, among rules and frames."""
    monkeypatch.setattr(nodes, "_MOST_QUOTED", 1000)
    monkeypatch.setattr(nodes, "_LONGEST_QUOTE", 10_000)
    chance = random.Random(seed)
    names = iter(chance.sample(range(10_000, 99_999), 2000))
    written = []

    def line(canvas, x, y, tilt):
        tokens = [f"{chance.choice('kK$')}{next(names)}" for _ in range(chance.randint(1, 3))]
        written.extend(tokens)
        canvas.saveState()
        canvas.translate(x, y)
        canvas.rotate(tilt)
        canvas.setFont(chance.choice(["Helvetica", "Times-Bold"]), chance.choice([8, 11, 11, 13]))
        canvas.drawString(0, 0, " ".join(tokens) + chance.choice(["", "", ".", ":"]))
        canvas.restoreState()

    def page(canvas):
        canvas.setPageRotation(chance.choice([0, 0, 90, 180]))
        xs = chance.choice([[40], [40, 320], [40, 230, 420]])
        ys = range(chance.choice([585, 500]), chance.choice([10, 300]), -chance.choice([16, 30]))
        if chance.random() < 0.4:
            canvas.grid([x - 5 for x in (*xs, 595)], [y - 4 for y in ys[:: chance.randint(1, 5)]])
        for x, y in chance.sample([(x, y) for x in xs for y in ys], len(xs) * len(ys) * 3 // 4):
            line(canvas, x, y, 0)
        for at in range(chance.randint(0, 3)):
            line(canvas, 700 + 20 * at, 200 + 140 * at, chance.choice([1.5, -8, 45, 90, 180]))

    contents = drawn(*[page] * chance.randint(1, 3), size=(900, 900))
    said = " ".join([*texts_of(contents), *contents.omissions])
    assert [token for token in written if token not in said] == []


def test_a_small_file_that_unpacks_past_the_limit(monkeypatch):
    monkeypatch.setattr("reportlab.rl_config.useA85", 0)
    monkeypatch.setattr("voicerag.documents.unpacking.MAX_BYTES", 1_000_000)
    with pytest.raises(Unreadable, match="over 1 MB"):
        drawn(lambda canvas: canvas.addLiteral(" " * 1_000_001))


def test_a_small_file_whose_drawings_multiply(monkeypatch):
    monkeypatch.setattr(ink, "MAX_DRAWN", 500)
    canvas = Canvas(saved := BytesIO())
    for depth in range(10):
        canvas.beginForm(f"form{depth}")
        for _ in range(10 * bool(depth)):
            canvas.doForm(f"form{depth - 1}")
        canvas.endForm()
    canvas.doForm("form9")
    canvas.save()
    with pytest.raises(Unreadable, match="draws over 500"):
        read_contents(saved.getvalue(), ".pdf")


@pytest.mark.parametrize(("module", "limit"), [(reader, "MAX_PAGES"), (ink, "MAX_DRAWN_IN_FILE")])
def test_a_file_that_is_too_long(monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 2)
    with pytest.raises(Unreadable, match=r"over 2 .*split it"):
        drawn(*[[(72, 600, "No diving.")]] * 3)


def test_graph_paper_is_no_table():
    def page(canvas):
        canvas.grid(range(0, 612, 4), range(0, 600, 4))
        canvas.drawString(72, 700, "No diving.")

    assert texts_of(drawn(page)) == ["No diving."]


def test_encryption():
    blocks = (Paragraph("No diving."),)
    with pytest.raises(Unreadable, match="encrypted"):
        read_contents(as_pdf(blocks, encrypt="secret"), ".pdf")
