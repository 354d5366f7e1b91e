from io import BytesIO

import pytest
from reportlab import platypus
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName, PDFString

from tests.documents.pdf.drawing import column, drawn, texts_of, write
from voicerag.documents.document import ItemList
from voicerag.documents.readers import read_contents

PAYMENT = [(72, 700, "We accept:"), (92, 680, "Cash"), (92, 660, "Checks")]
CASH_ONLY = ["We accept:", "Cash", "Checks: no."]


def typeset(markup):
    platypus.SimpleDocTemplate(saved := BytesIO()).build([platypus.Paragraph(markup)])
    return texts_of(read_contents(saved.getvalue(), ".pdf"))


def annotate(canvas, kind, box, **entries):
    note = PDFDictionary({"Subtype": PDFName(kind), "Rect": PDFArray(box), **entries})
    canvas._addAnnotation(note)


@pytest.mark.parametrize(
    ("markup", "read"),
    [
        ("A locker costs $15<super>1</super> a month.", "A locker costs $15 a month."),
        ("A locker costs $15.<super>2</super> Ask us.", "A locker costs $15. Ask us."),
        ('It costs $15<super size="10" rise="4">1</super> a month.', "It costs $15 a month."),
        ("Coffee is $3<super>50</super> a cup.", "Coffee is $3.50 a cup."),
        ("The hall has 200 m<super>2</super> of floor.", "The hall has 200 m² of floor."),
        ("We open on the 1<super>st</super> of May.", "We open on the 1st of May."),
        ("We measure CO<sub>2</sub> all day.", "We measure CO2 all day."),
        ("Take 1<super>1</super>/<sub>2</sub> tablets.", "Take 1 ½ tablets."),
        ('It is $<font size="7">15</font> a month.', "It is $15 a month."),
        ("A swim is <strike>$9</strike> $7 today.", "A swim is $7 today."),
        ("A swim is <strike>$9</strike>$7 today.", "A swim is $7 today."),
        (f"Swim. <strike>{'It is free. ' * 20}</strike> Pay.", "Swim. Pay."),
        ("A swim is <u>$7 today</u>.", "A swim is $7 today."),
    ],
)
def test_raised_lowered_and_struck_text(markup, read):
    assert " ".join(typeset(markup)) == read


@pytest.mark.parametrize(
    "strike",
    [
        lambda canvas: canvas.rect(199, 702.5, 16, 0.8, stroke=0, fill=1),
        lambda canvas: canvas.line(198, 698, 215, 709),
        lambda canvas: annotate(canvas, "StrikeOut", [199, 697, 214, 710]),
        lambda canvas: annotate(
            canvas,
            "StrikeOut",
            [0, 0, 600, 720],
            QuadPoints=PDFArray([199, 710, 214, 710, 199, 697, 214, 697]),
        ),
    ],
)
def test_other_ways_to_strike(strike):
    def page(canvas):
        write(canvas, [(145, 700, "A swim is"), (200, 700, "$9"), (218, 700, "$7 today.")])
        strike(canvas)

    assert texts_of(drawn(page)) == ["A swim is $7 today."]


def test_a_price_painted_over_and_typed_anew():
    def page(canvas):
        write(canvas, [(150, 700, "A swim is"), (200, 700, "$9")])
        canvas.setFillGray(1)
        canvas.rect(199, 697, 20, 13, stroke=0, fill=1)
        canvas.setFillGray(0)
        write(canvas, [(200, 700, "$7")])

    assert texts_of(drawn(page)) == ["A swim is $7"]


def test_a_highlight_and_a_rule_behind_a_title_strike_nothing():
    def page(canvas):
        canvas.line(72, 703, 540, 703)
        canvas.setFillColor("yellow")
        canvas.rect(70, 647, 100, 13, stroke=0, fill=1)
        canvas.setFillGray(0)
        write(canvas, [(290, 700, "#Rules"), (72, 650, "No diving.")])

    assert texts_of(drawn(page)) == ["Rules", "No diving."]


def test_spaced_out_and_overprinted_letters():
    def page(canvas):
        canvas.drawString(72, 700, "OPENING HOURS", charSpace=3)
        write(canvas, [(72, 670, "We open at 11."), (72.4, 670.4, "We open at 11.")])

    assert texts_of(drawn(page)) == ["OPENING HOURS", "We open at 11."]


def test_drawn_bullets():
    def page(canvas):
        for y in (700, 686):
            canvas.circle(80, y + 4, 2, fill=1)
        write(canvas, column(90, ["Caps", "Fins"]))

    assert drawn(page).blocks == (ItemList(("Caps", "Fins")),)


def dingbats(canvas):
    canvas.setFont("ZapfDingbats", 11)
    canvas.drawString(74, 680, "✔")
    canvas.drawString(74, 660, "❑")


def squares(canvas):
    for y in (679, 659):
        canvas.rect(74, y, 10, 10)


def squares_and_a_drawn_tick(canvas):
    squares(canvas)
    canvas.lines([(76, 684, 78, 681), (78, 681, 83, 688)])


def squares_and_a_typed_cross(canvas):
    squares(canvas)
    write(canvas, [(75.5, 680, "X")])


def circles_and_a_dot(canvas):
    for y in (684, 664):
        canvas.circle(79, y, 5)
    canvas.circle(79, 684, 2.5, fill=1)


def form_boxes(canvas):
    canvas.acroForm.checkbox(name="cash", x=74, y=678, size=12, checked=True)
    canvas.acroForm.checkbox(name="checks", x=74, y=658, size=12)


def form_boxes_over_squares(canvas):
    squares(canvas)
    form_boxes(canvas)


def radio_buttons(canvas):
    canvas.acroForm.radio(name="pay", value="cash", x=74, y=678, size=12, selected=True)
    canvas.acroForm.radio(name="pay", value="checks", x=74, y=658, size=12)


@pytest.mark.parametrize(
    "boxes",
    [
        dingbats,
        squares_and_a_drawn_tick,
        squares_and_a_typed_cross,
        circles_and_a_dot,
        form_boxes,
        form_boxes_over_squares,
        radio_buttons,
    ],
)
def test_tick_boxes(boxes):
    def page(canvas):
        write(canvas, PAYMENT)
        boxes(canvas)

    assert texts_of(drawn(page)) == CASH_ONLY


def test_filled_fields_and_typed_notes():
    def page(canvas):
        write(canvas, column(72, ["Fee: ____________", "Closed on:", "Code:"], leading=30))
        form, place = canvas.acroForm, {"width": 90, "height": 18}
        form.textfield(name="fee", value="$25", x=100, y=695, **place)
        form.choice(name="day", value="7", options=[("Sunday", "7")], x=130, y=665, **place)
        form.textfield(name="code", value="1234", fieldFlags="password", x=130, y=635, **place)
        note = PDFString("The sauna is shut until the first of May.")
        annotate(canvas, "FreeText", [72, 500, 200, 540], Contents=note)
        annotate(canvas, "Text", [72, 400, 90, 420], Contents=PDFString("Is this right?"))

    assert texts_of(drawn(page)) == [
        "Fee: $25",
        "Closed on: Sunday",
        "Code:",
        "The sauna is shut until the first of May.",
    ]


@pytest.mark.parametrize("mark", ["<super>1</super>", " <strike>$30 or more</strike>"])
def test_a_mark_leaves_no_gutter_in_a_short_paragraph(mark):
    rest = (
        "for each visit that is made to the clinic on a weekday, and it must be paid at the desk."
    )
    assert typeset(f"The fee for members is $15{mark} {rest}") == [
        f"The fee for members is $15 {rest}"
    ]


def test_a_struck_name_takes_its_values_along():
    rows = [["Class", "Fee"], [platypus.Paragraph("<strike>Yoga</strike>"), "$5"], ["Swim", "$6"]]
    platypus.SimpleDocTemplate(saved := BytesIO()).build([platypus.Table(rows, colWidths=100)])
    assert texts_of(read_contents(saved.getvalue(), ".pdf")) == ["Class | Fee", "Swim | $6"]


@pytest.mark.parametrize(
    ("struck", "gone"),
    [("Club guide", []), ("Sauna", ["It costs $9 a visit."]), ("Gym", ["It is shut on Sundays."])],
)
def test_a_struck_heading_takes_its_section_along_but_a_title_does_not(struck, gone):
    lines = [("Club guide", 24), ("Pool", 16), ("It opens at 7 every day.", 11), ("Sauna", 16)]
    lines += [("It costs $9 a visit.", 11), ("Gym", 16), ("It is shut on Sundays.", 11)]

    def page(canvas):
        for at, (text, size) in enumerate(lines):
            write(canvas, [(72, y := 680 - 32 * at, text)], size)
            if text == struck:
                canvas.line(72, y + 0.3 * size, 72 + canvas.stringWidth(text), y + 0.3 * size)

    assert texts_of(drawn(page)) == [text for text, _ in lines if text not in (struck, *gone)]


def test_transparent_text_is_left_out_with_a_warning():
    def page(canvas):
        canvas.saveState()
        canvas.setFillAlpha(0)
        write(canvas, [(72, 700, "The fee is $1.")])
        canvas.restoreState()
        write(canvas, [(72, 650, "The fee is $5.")])

    contents = drawn(page)
    assert texts_of(contents) == ["The fee is $5."]
    assert "The fee is $1." in contents.omissions[0]
